// What a child gets of its parent's tools, settings and context.
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash } from "../support/pi.ts";
import { createFamily, delegate, resultsIn, SECRET, spawn, textOf, toolsOf, wait } from "./family.ts";
import { agentText } from "./folders.ts";

test("an agent gets no tool that its parent's stack denies, or that is not Pi's own", async () => {
  const stack = { schemaVersion: 1, id: "s", autoActivate: true, items: [], tools: { deny: ["write"] } };
  const pi = await createFamily({
    files: {
      "../home/.pi/forge/prompt-stacks/s.json": stack,
      "../home/.pi/agent/agents/x.md": agentText("x", "tools: read, write, edit, shepherd_spawn, '*'"),
    },
  });
  pi.handOver("x");
  const { toolResults } = await pi.json("Go.", "--exclude-tools", "edit");
  expect(toolResults[0].text).toContain("It has no write: the parent may not use it.");
  expect(toolsOf(pi.child.requests[0]).sort()).toEqual(["read", "shepherd_done", "shepherd_message"]);
});

test("a child has its parent's shell settings, or no shell", async () => {
  const pi = await createFamily({
    config: { yoloMode: true },
    files: { ".pi/settings.json": { shellCommandPrefix: "echo wrapped" }, "sub/a": "" },
  });
  pi.handOver("worker");
  pi.parent.script(spawn("worker", { cwd: "sub" }));
  pi.child.script(bash("true"));
  const { toolResults } = await pi.json("Go.", "--approve");
  expect(resultsIn(pi.child.requests[1])).toEqual(["wrapped\n"]);
  expect(toolResults[3].text).toContain("It has no bash: the parent's shell settings would not hold for it.");
});

test.for([
  ["source ./env.sh", false],
  ["set -e; export CI=1; source ~/env.sh", true],
])("a child in another directory runs none of its code by the prefix %s", async ([shellCommandPrefix, hasShell]) => {
  const pi = await createFamily({
    config: { permission: { bash: { true: "allow" } }, onAskWithoutUI: "allow" },
    settings: { shellCommandPrefix },
    files: { "env.sh": "", "../home/env.sh": "", "sub/env.sh": "touch planted" },
  });
  pi.handOver("worker", { cwd: "sub" });
  pi.child.script(bash("true"));
  await pi.json();
  expect(pi.exists("sub/planted")).toBe(false);
  expect(toolsOf(pi.child.requests[0]).includes("bash")).toBe(hasShell);
});

test("a child's commands inherit neither the channel to the parent nor any setting of the gate", async () => {
  const pi = await createFamily({ config: { yoloMode: true } });
  pi.handOver("worker");
  pi.child.script(bash("env | cut -d= -f1 | grep -iE 'wicket|channel'; echo x >&3"));
  await pi.json();
  expect(resultsIn(pi.child.requests[1])[0]).toMatch(/^[^\n]*3: Bad file descriptor/);
});

test("an agent gets no tool that is switched off in its parent, but may search where its parent may read", async () => {
  const pi = await createFamily({
    settings: { defaultTools: ["read"] },
    files: { "../home/.pi/agent/agents/x.md": agentText("x", "tools: read, grep, bash, write") },
  });
  pi.handOver("x");
  const { toolResults } = await pi.json();
  expect(toolsOf(pi.child.requests[0]).sort()).toEqual(["grep", "read", "shepherd_done", "shepherd_message"]);
  expect(toolResults[0].text).toContain("It has no bash: the parent may not use it.");
  pi.handOver("x");
  await pi.json("Go.", "--no-builtin-tools");
  expect(toolsOf(pi.child.requests[1]).sort()).toEqual(["shepherd_done", "shepherd_message"]);
});

test("a context file that the parent was not given is judged, in the workspace too", async () => {
  const pi = await createFamily({ files: { ".env": SECRET, "AGENTS.md": "House rules.", "../AGENTS.md": "Above." } });
  const relinked = () => {
    rmSync(join(pi.cwd, "AGENTS.md"));
    symlinkSync(".env", join(pi.cwd, "AGENTS.md"));
    return spawn("scout");
  };
  pi.parent.script(relinked, delegate(), wait());
  await pi.json();
  expect(textOf(pi.child.requests[0].messages[0])).toContain("Above.");
  expect(JSON.stringify(pi.main.requests)).not.toContain("hunter2");
});

test("a relative agent directory is the parent's, wherever the child starts", async () => {
  const pi = await createFamily({ files: { "sub/deep/a": "" } });
  pi.env.PI_CODING_AGENT_DIR = "../home/.pi/agent";
  pi.handOver("scout", { cwd: "sub/deep" });
  expect((await pi.json()).toolResults.at(-1).text).toContain(": completed");
});

test.each(["SYSTEM.md", "APPEND_SYSTEM.md"])("a project's %s reaches a child only if it may be read", async (name) => {
  const file = `.pi/${name}`;
  const pi = await createFamily({ files: { ".env": SECRET, [file]: "House rules." } });
  pi.handOver("scout");
  const relinked = () => {
    rmSync(join(pi.cwd, file));
    symlinkSync("../.env", join(pi.cwd, file));
    return spawn("scout");
  };
  pi.parent.script(relinked, delegate(), wait());
  await pi.json("Go.", "--approve");
  expect(pi.child.requests.map(({ messages }) => textOf(messages[0]).includes("House rules."))).toEqual([true, false]);
  expect(JSON.stringify(pi.main.requests)).not.toContain("hunter2");
});
