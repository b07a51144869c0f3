import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/setup.mjs";
import { createCommandLine } from "../support/system-node.ts";

const { cwd, node, put, link, configure } = createCommandLine();

// Installed as npm would, so that no development dependency is in reach.
put("package.json", {});
for (const name of ["package.json", "dist"])
  cpSync(join(ROOT, name), join(cwd, "node_modules/pi-wicket", name), { recursive: true });
const { dependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
for (const name of Object.keys(dependencies)) link(`node_modules/${name}`, join(ROOT, "node_modules", name));

/** The value of an async function's body, in a program that depends on the package. */
function evaluate(body) {
  put(
    "program.mjs",
    `import { explain, loadPolicy } from "pi-wicket";
     const bash = (command) => ({ tool: "bash", input: { command } });
     console.log(JSON.stringify(await (async () => { ${body} })().catch(String)));`,
  );
  const { stdout, stderr } = node(["program.mjs"]);
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

test("a config is an object, text or a named file, and decisions explain themselves", () => {
  const explanations = evaluate(`
    const config = { permission: { bash: { "rm *": "deny" } } };
    const text = "// mine\\n" + JSON.stringify(config);
    const policies = await Promise.all([config, text, { file: "/a/team.jsonc", text }].map((global) => loadPolicy({ global })));
    return policies.map((policy) => explain(policy.decideNow(bash("rm x"))));`);
  expect(explanations).toEqual(
    ["config:4", "config:2", "team.jsonc:2"].map((place) => `rm x: bash rule "rm *" (global ${place})`),
  );
});

test("it sees the working directory's disk, and reads no config file", () => {
  configure({ global: { yoloMode: true } });
  const body = `return (await loadPolicy({}, { cwd: undefined, home: undefined })).decideNow(bash("cat notes.txt")).action;`;
  expect(evaluate(body)).toBe("ask");
});

test("decideNow waits for decide to load the grammar", () => {
  const actions = evaluate(`
    const policy = await loadPolicy();
    const call = bash("for f in a b; do echo $f; done");
    const first = policy.decideNow(call) ?? "not yet";
    const together = await Promise.all([policy.decide(call), policy.decide(call)]);
    return [first, ...[...together, policy.decideNow(call)].map(({ action }) => action)];`);
  expect(actions).toEqual(["not yet", "allow", "allow", "allow"]);
});

test.each([
  ['{ permission: { bash: "deny" } }', 'TypeError: Give the configs as { global, project }; "permission" is neither.'],
  ['{}, { cwd: "app" }', 'TypeError: cwd must be an absolute path, not "app".'],
])("loadPolicy(%s) is refused", (args, message) => {
  expect(evaluate(`await loadPolicy(${args}); return "loaded";`)).toBe(message);
});

test.each([
  ["Node", ["--module", "nodenext"]],
  ["a bundler for browsers", ["--module", "preserve", "--customConditions", "browser"]],
])("its types hold for %s", (_, flags) => {
  put(
    "typed.mts",
    `import { type Action, type Config, explain, loadPolicy } from "pi-wicket";
     const global: Config = { gate: "all", permission: { bash: { "rm *": { action: "deny", reason: "no" } }, mine: "ask" } };
     const policy = await loadPolicy({ global }, { isSubagent: true });
     const decision = await policy.decide({ tool: "mine", input: { to: "x" }, declared: { to: "write" } });
     export const results: [Action, string, number] = [decision.action, explain(decision), policy.settings.cache.ttlMs];
     // @ts-expect-error
     loadPolicy({ global: { permission: { bash: "maybe" } } });
     // @ts-expect-error
     loadPolicy({ global: { yolo: true } });
     // @ts-expect-error
     export const wrong: number = decision.action;`,
  );
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  expect(node([tsc, "--strict", "--noEmit", "--target", "es2022", ...flags, "typed.mts"])).toEqual({
    status: 0,
    stdout: "",
    stderr: "",
  });
});
