// Which folder may import which, and which packages are needed.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { BUILD_PACKAGES, BUNDLED } from "../bindings/build/inputs.mjs";
import { ROOT } from "./support/setup.mjs";

const CORE = ["kernel", "shell", "policy"];
const FEATURES = [...CORE, "scope", "gate", "lint", "history", "host", "roles", "delegation", "node:"];
/** By folder of `bindings/`. `wasm` is the kernel's own source. */
const MAY_IMPORT = {
  wasm: [],
  kernel: ["wasm"],
  shell: ["kernel"],
  policy: ["kernel", "shell"],
  scope: ["node:"],
  gate: [...CORE, "scope", "node:"],
  lint: [...CORE, "gate"],
  history: [...CORE, "gate"],
  host: [...CORE, "scope", "history", "node:"],
  roles: [...CORE, "scope", "node:"],
  delegation: [...CORE, "scope", "gate", "roles", "node:"],
  editor: FEATURES,
  pi: [...FEATURES, "editor"],
  cli: [...FEATURES, "editor"],
  "library.ts": [...CORE, "lint"],
  "browser.ts": [...CORE, "library.ts"],
  "node.ts": ["host", "library.ts"],
  build: ["node:"],
};
const IMPORT = /(?:^(?:import|export) [^;"]*?\bfrom |^import |\bimport\()"([^"]+)"/gm;

const read = (file) => readFileSync(join(ROOT, file), "utf8");
const manifest = JSON.parse(read("package.json"));

function codeIn(...folders) {
  return folders
    .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((name) => `${folder}/${name}`))
    .filter((file) => /\.(?:tsx?|mjs)$/.test(file))
    .map((file) => file.replaceAll("\\", "/"));
}

const importsIn = (...folders) =>
  codeIn(...folders).flatMap((file) => [...read(file).matchAll(IMPORT)].map(([, name]) => ({ file, name })));

function partOf(path) {
  const [top, folder] = path.split("/");
  return top === "kernel" ? "wasm" : top === "bindings" ? folder : top;
}

/** Undefined for a package, and for data such as a schema. */
function partImported({ file, name }) {
  if (name.startsWith("node:")) return "node:";
  return name.startsWith(".") && !name.endsWith(".json") ? partOf(posix.join(file, "..", name)) : undefined;
}

test("imports go one way", () => {
  const imports = importsIn("kernel", "bindings");
  const astray = imports.filter((one) => {
    const [from, to] = [partOf(one.file), partImported(one)];
    return to !== undefined && to !== from && !MAY_IMPORT[from]?.includes(to);
  });
  expect(imports).toContainEqual({ file: "bindings/policy/policy.ts", name: "../kernel/kernel.ts" });
  expect(astray).toEqual([]);
});

test("the shipped code imports only packages that are bundled, or that Pi provides", () => {
  const packages = importsIn("bindings")
    .filter(({ file, name }) => partOf(file) !== "build" && !/^\.|^node:/.test(name))
    .map(({ name }) => /^(?:@[^/]+\/)?[^/]+/.exec(name)[0]);
  // The grammar is copied, not imported.
  expect(new Set([...packages, "tree-sitter-bash"])).toEqual(
    new Set([...BUNDLED, ...Object.keys(manifest.peerDependencies)]),
  );
});

test("users install only the packages that the library's types name", () => {
  const reached = new Set(["dist/types/bindings/node.d.ts", "dist/types/bindings/browser.d.ts"]);
  const packages = new Set();
  for (const file of reached) {
    for (const [, name] of read(file).matchAll(IMPORT)) {
      if (name.startsWith(".")) reached.add(posix.join(file, "..", name.replace(/\.[jt]s$/, ".d.ts")));
      else packages.add(name.split("/")[0]);
    }
  }
  expect(packages).toEqual(new Set(Object.keys(manifest.dependencies)));
});

test("each development dependency is used", () => {
  const code = [...codeIn("test", "bench"), "biome.json"].map(read).join("\n");
  const unused = Object.keys(manifest.devDependencies).filter(
    (name) => !BUILD_PACKAGES.includes(name) && !code.includes(name),
  );
  expect(unused).toEqual([]);
});
