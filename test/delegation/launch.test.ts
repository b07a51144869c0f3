import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, createPi } from "../support/pi.ts";
import { CLI, ROOT } from "../support/setup.mjs";
import { createFamily, spawn, textOf, toolsOf } from "./family.ts";
import { agentText } from "./folders.ts";

const USER_AGENTS = "../home/.pi/agent/agents";
const PROJECT = {
  ".shepherd/config.json": { projectScope: true, agentScope: "project", confirmProjectAgents: false },
  ".pi/agents/local.md": agentText("local"),
};
const list = call("shepherd", { action: "agents" });

test("with no agent and no settings there is no tool and no code, until /shepherd is run", async () => {
  const pi = await createPi();
  const loaded = pi.write("../loaded", "");
  const recorder = `const fs = require("node:fs"); require("node:module").registerHooks({ load(url, context, next) { fs.appendFileSync(${JSON.stringify(loaded)}, url + "\\n"); return next(url, context); } });`;
  pi.env.NODE_OPTIONS = `--require ${pi.write("../record.cjs", recorder)}`;
  const chunks = readdirSync(join(ROOT, "dist")).filter(
    (name) => name.endsWith(".js") && /shepherd_spawn|stayOpen/.test(pi.read(join(ROOT, "dist", name))),
  );
  const isLoaded = () => chunks.some((name) => pi.read(loaded).includes(name));
  const session = pi.rpc();
  await session.prompt("Go.");
  expect([isLoaded(), toolsOf(pi.main.requests[0]).length]).toEqual([false, 7]);
  expect(await session.command("/shepherd agents")).toMatch(/^planner \(bundled\): .*\nreviewer.*\nscout.*\nworker/);
  await session.prompt("Go.");
  expect(isLoaded()).toBe(true);
  expect(toolsOf(pi.main.requests[1]).slice(7)).toEqual(
    ["", "_spawn", "_delegate", "_message", "_wait", "_watch", "_status", "_read", "_close"].map(
      (name) => `shepherd${name}`,
    ),
  );
});

test("an agent file that appears brings the tools with the next message, and a broken one is reported once", async () => {
  const pi = await createFamily({ shepherd: null });
  const session = pi.rpc();
  await session.command("/perm");
  pi.write(`${USER_AGENTS}/mine.md`, agentText("mine"));
  pi.write(`${USER_AGENTS}/bad.md`, "---\nname: bad\n---\n");
  pi.parent.script(list, list);
  await session.prompt("Go.");
  expect(session.toolResults[0].text).toMatch(/^mine \(user\): Does what mine does\nplanner/);
  expect(
    session.notifications.filter((text) => text.includes("bad.md:1:1: error: description is missing")),
  ).toHaveLength(1);
});

test("which agents there are follows the settings of the directory that one starts in", async () => {
  const pi = await createFamily({
    files: {
      "sub/.shepherd/config.json": { projectScope: true, includeBundledAgents: false, agentScope: "project" },
      [`${USER_AGENTS}/mine.md`]: agentText("mine"),
    },
  });
  pi.parent.script(spawn("scout", { cwd: "sub" }), spawn("mine", { cwd: "sub" }), spawn("scuot"));
  expect((await pi.json()).toolResults.map(({ text }) => text)).toEqual([
    expect.stringContaining("There are: none."),
    expect.stringContaining("There are: none."),
    expect.stringContaining('Did you mean "scout"?'),
  ]);
});

test("an agent's file shapes its prompt and picks its model", async () => {
  const pi = await createFamily({
    files: {
      "AGENTS.md": "House rules.",
      [`${USER_AGENTS}/a.md`]: agentText("plain"),
      [`${USER_AGENTS}/b.md`]: agentText("lean", "omit-pi-documentation: true\nomit-context-files: true"),
      [`${USER_AGENTS}/c.md`]: agentText("own", "omit-system-prompt: true\nmodel: scripted/reviewer"),
      [`${USER_AGENTS}/d.md`]: agentText("lost", "model: scripted/mai"),
    },
  });
  pi.reviewer.fallback = pi.child.fallback;
  for (const name of ["plain", "lean", "own"]) pi.handOver(name);
  pi.parent.script(spawn("lost"));
  const { toolResults } = await pi.json();
  const prompts = [...pi.child.requests, ...pi.reviewer.requests].map(({ messages }) => textOf(messages[0]));
  expect(
    prompts.map((text) => [
      text.split("\n")[0],
      ...["<rules>", "<docs>", "House rules."].map((part) => text.includes(part)),
    ]),
  ).toEqual([
    ["You are plain.", true, true, true],
    ["You are lean.", true, false, false],
    ["You are own.", false, false, true],
  ]);
  expect(toolsOf(pi.child.requests[0]).slice(0, 4)).toEqual(["read", "bash", "edit", "write"]);
  expect(toolResults.at(-1).text).toContain("Pi has no model scripted/mai");
});

test("a model that only an extension of the parent knows is never swapped for another", async () => {
  const extension = `export default (pi) => pi.registerProvider("extra", { baseUrl: "http://127.0.0.1:1", apiKey: "x", api: "openai-completions",
    models: [{ id: "main", name: "main", reasoning: false, input: ["text"], contextWindow: 9000, maxTokens: 900, cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 } }] });`;
  const pi = await createFamily({
    extensions: [extension],
    files: { [`${USER_AGENTS}/a.md`]: agentText("a", "model: extra/main") },
  });
  pi.parent.script(spawn("a"));
  expect((await pi.json()).toolResults[0].text).toMatch(/^a did not start\..*extra\/main/s);
  pi.expectNoChildren();
});

test("a project cannot waive the confirmation of its agents, which is asked each time and refused with no UI", async () => {
  const pi = await createFamily({ files: PROJECT });
  pi.parent.script(spawn("local"), spawn("local"), "Done.", spawn("local"));
  const session = pi.rpc();
  const prompt = session.prompt("Go.");
  expect((await session.answer(/^No/)).title).toMatch(
    /agent local\?\nFile +\S+\.pi\/agents\/local\.md\n.*You are local\./s,
  );
  await session.answer(/^Yes/);
  await prompt;
  expect(session.toolResults.map(({ text }) => text)).toEqual([
    expect.stringContaining("did not agree"),
    expect.stringMatching(/^Started/),
  ]);
  expect(session.dialogs).toHaveLength(2);
  expect((await pi.json("Go.", "--approve")).toolResults[0].text).toContain("there is nobody to ask");
  expect(pi.childPids()).toHaveLength(1);
});

test("the user's own waiver holds, once they have agreed to the project", async () => {
  const pi = await createFamily({ shepherd: { confirmProjectAgents: false }, files: PROJECT });
  pi.parent.script(list, spawn("local"), "Done.", spawn("local"), spawn("local"), "Done.", spawn("local"));
  const unasked = await pi.json();
  expect(unasked.toolResults.map(({ text }) => text)).toEqual([
    expect.stringMatching(/^planner.*not trusted\.$/s),
    expect.stringContaining("There is no agent"),
  ]);
  const session = pi.rpc();
  await Promise.all([session.prompt("Go."), session.answer(/^Yes, trust/)]);
  expect(session.dialogs).toHaveLength(1);
  await pi.json();
  expect(pi.childPids()).toHaveLength(3);
});

test("trust in the parent's project does not reach another project's agents", async () => {
  const files = Object.fromEntries(Object.entries(PROJECT).map(([path, content]) => [`../other/${path}`, content]));
  const pi = await createFamily({ shepherd: { confirmProjectAgents: false }, files });
  pi.parent.script(spawn("local", { cwd: "../other" }));
  expect((await pi.json("Go.", "--approve")).toolResults[0].text).toContain("There is no agent");
});

test("wicket validate covers the settings and the agents", async () => {
  const pi = await createFamily({
    shepherd: '{\n  "timeout": "5",\n  "keepopen": true\n}',
    files: {
      ...PROJECT,
      ".pi/agents/bad.md": "---\nname: [a\n---\n",
      ".pi/forge/config.json": { subagents: { backend: "rpc" } },
    },
  });
  const { status, stdout } = spawnSync(process.execPath, [CLI, "validate", "--trust-project"], {
    cwd: pi.cwd,
    env: pi.env,
    encoding: "utf8",
  });
  expect(status).toBe(1);
  for (const line of [
    "config.json:2:3: warning: timeout must be a number.",
    'config.json:3:3: warning: keepopen is not a setting. Did you mean "keepOpen"?',
    ".shepherd/config.json:4:3: warning: confirmProjectAgents is ignored",
    "forge/config.json:3:5: warning: subagents.backend stops every run",
    "bad.md:3:1: error: The front matter is not valid YAML",
    "local.md: agent local, valid.",
    "active project settings, valid.",
  ])
    expect(stdout).toContain(line);
});

test("an RPC client gets the settings menu as lists, and the widget as plain lines", async () => {
  const pi = await createFamily();
  const session = pi.rpc();
  const menu = session.command("/shepherd settings");
  for (const choice of [/^staleWait/, /^off/, /^projectScope: user$/, /^project/, undefined])
    await session.answer(choice);
  expect(await menu).toContain("Created .shepherd/config.json");
  expect(JSON.parse(pi.read(join(pi.agentDir, "pi-shepherd/config.json"))).staleWaitThreshold).toBe(0);
  await session.command("/shepherd spawn scout");
  expect(session.events.findLast(({ method }) => method === "setWidget")).toMatchObject({
    widgetPlacement: "belowEditor",
    widgetLines: [/^╭─ Agents: 1 active ─+╮$/, /^│ ○ 00:\d\d scout-\w+ +idle │$/, /^╰─+╯$/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  });
});
