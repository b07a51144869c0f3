import { expect, test } from "vitest";
import { createWorkspace, REFERENCE } from "../support/workspace.ts";

const { actionOf, placed } = createWorkspace();
const read = (path) => ({ tool: "read", input: { path } });
const launchedIn = (directory) => ({ launchedIn: placed(directory) });

test("a launch approves reading inside the roots, and nothing else", async () => {
  const global = { subagentPolicy: { defaultAction: "deny" } };
  const calls = [read("f.txt"), { tool: "ls", input: {} }, read(".env"), read("{outside}/data.txt"), "touch a"];
  const actions = await Promise.all(calls.map((call) => actionOf(call, { global }, launchedIn("{cwd}"))));
  expect(actions).toEqual(["allow", "allow", "ask", "deny", "deny"]);
  expect(await actionOf(read("f.txt"), { global: { permission: { "*": "ask" } } }, launchedIn("{cwd}"))).toBe("ask");
  expect(await actionOf(read("f.txt"), { global: "{" }, launchedIn("{cwd}"))).toBe("ask");
});

test("relative paths start in the child's directory, while rules and roots stay the workspace's", async () => {
  const project = {
    permission: { path: { "./src/main.ts": "deny" } },
    workingDirectory: { allowRoots: ["../outside"] },
  };
  const inSrc = (call) => actionOf(call, { project }, launchedIn("{cwd}/src"));
  expect(await Promise.all([read("main.ts"), "cat main.ts", "cat $PWD/m*"].map(inSrc))).toEqual([
    "deny",
    "deny",
    "deny",
  ]);
  expect(await Promise.all([read("../f.txt"), read("../../outside/data.txt")].map(inSrc))).toEqual(["allow", "allow"]);
});

test.each(["cat data.txt", "ls", "grep -r x", "npm test", "git status", "echo x > a", "cat id_rsa"])(
  "in another directory, %s is no looser than after a cd",
  async (command) => {
    const order = ["allow", "review", "ask", "deny"];
    for (const global of [{ permission: { bash: { "npm test": "allow" } } }, REFERENCE]) {
      for (const directory of ["{outside}", "{home}/.ssh", "{cwd}/out"]) {
        const child = await actionOf(command, { global }, launchedIn(directory));
        const parent = await actionOf(`cd ${directory} && ${command}`, { global });
        expect(order.indexOf(child), directory).toBeGreaterThanOrEqual(Math.max(1, order.indexOf(parent)));
      }
    }
  },
);

test.each([
  ".pi/agents/a.md",
  ".agents/agents/a.md",
  "{home}/.agents/agents/a.md",
  "{home}/.pi/agent/pi-shepherd/config.json",
])("writing %s takes a person's word", async (path) => {
  const write = { tool: "write", input: { path, content: "" } };
  expect(await actionOf(write, { global: { permission: { "*": "allow" } } })).toBe("ask");
});
