import { expect, test } from "vitest";
import { Modules } from "../../bindings/roles/files/modules.ts";
import { createForge, GLOBAL, newToolkit, said } from "./support.ts";

const never = () => new Promise(() => {});
const register = (api, name) => void api.registerMacro({ name, render: () => name });

test("a module that never finishes loading, registering or cleaning up is given up on", async () => {
  let late = () => {};
  const exported = {
    a: never(),
    b(api) {
      register(api, "early");
      late = () => register(api, "late");
      return never();
    },
    c(api) {
      register(api, "fine");
      return never;
    },
  };
  const files = Object.fromEntries(Object.keys(exported).map((name) => [`${GLOBAL}/extensions/${name}.ts`, name]));
  const [modules, toolkit] = [new Modules(20), newToolkit()];
  const registered = () => ["early", "late", "fine"].filter((name) => toolkit.registry.macros.get(name));
  await modules.load(createForge({ files }).place, toolkit, async (source) => exported[source]);
  late();
  expect(registered()).toEqual(["fine"]);
  await modules.unload();
  expect(registered()).toEqual([]);
  expect(said(modules.diagnostics)).toEqual(Array(3).fill("warning: The module failed: it took more than 20 ms"));
});
