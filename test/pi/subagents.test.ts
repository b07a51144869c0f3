import { expect, test } from "vitest";
import { delegate, done, spawn, wait } from "../delegation/family.ts";
import { bash, CONFIG, call, createPi, REVIEWER_MODEL, verdict } from "../support/pi.ts";
import { ScriptedModel } from "../support/scripted-model.ts";

/** Starts a child session in the same process, and announces it as @gotgenes/pi-subagents does. */
const spawner = (noExtensions, sharesUi = false) => `
  import { createAgentSession, DefaultResourceLoader, getAgentDir, SessionManager } from "@earendil-works/pi-coding-agent";
  export default (pi) => pi.registerTool({
    name: "spawn", label: "spawn", description: "Spawns", parameters: { type: "object", properties: {} },
    async execute(_id, input, _signal, _update, { cwd: own, sessionManager, ui }) {
      const cwd = input.cwd ?? own;
      const resourceLoader = new DefaultResourceLoader({ cwd, agentDir: getAgentDir(), noExtensions: ${noExtensions} });
      await resourceLoader.reload();
      const { session } = await createAgentSession({ cwd, resourceLoader, sessionManager: SessionManager.inMemory(cwd) });
      const ids = { sessionId: session.sessionId, parentSessionId: sessionManager.getSessionId() };
      pi.events.emit("subagents:child:session-created", ids);
      await session.bindExtensions(${sharesUi} ? { uiContext: ui, mode: "rpc" } : {});
      pi.events.emit("subagents:child:bound", ids);
      await session.prompt("The child's task.");
      pi.events.emit("subagents:child:disposed", { sessionId: ids.sessionId });
      return { content: [{ type: "text", text: "ok" }] };
    },
  });`;

test("a child gets the stricter default, but keeps rules and the read-only exemption", async () => {
  const config = { subagentPolicy: { defaultAction: "deny" }, permission: { bash: { "touch *": "allow" } } };
  const pi = await createPi({ config, files: { a: "x" }, extensions: [spawner(false)] });
  const read = call("read", { path: "a" });
  pi.main.script(call("spawn", {}), [read, bash("ls"), bash("touch b")], "Child done.", read);
  const session = pi.rpc();
  await session.prompt("Go.");
  expect(pi.audit().map(({ action }) => action)).toEqual(["deny", "allow", "allow", "allow"]);
  expect(await session.command("/perm status")).toContain("1 guarded so far");
});

test("the reviewer sees a child's task as written by an agent", async () => {
  const pi = await createPi({ config: { reviewer: { model: REVIEWER_MODEL } }, extensions: [spawner(false)] });
  pi.main.script(call("spawn", {}), bash("touch a"));
  pi.reviewer.script(verdict("allow"));
  await pi.json();
  const { content } = pi.reviewer.requests[0].messages[1];
  expect(content).toContain(`{"from":"agent-task","text":"The child's task."}`);
  expect(content).not.toContain('{"from":"user"');
});

test("children without the gate are each recorded, and reported once", async () => {
  const pi = await createPi({ extensions: [spawner(true)] });
  pi.main.script(call("spawn", {}), "Child done.", call("spawn", {}));
  const session = pi.rpc();
  await session.prompt("Go.");
  expect(session.notifications).toEqual([expect.stringContaining("started without Wicket")]);
  expect(await session.command("/perm status")).toContain("unguarded: 2 of 2");
  const { data } = await session.send({ type: "get_entries" });
  expect(
    data.entries.filter(({ customType }) => customType === "pi-permission-guardian.subagent-warning.v1"),
  ).toHaveLength(2);
});

test("a child does not use the config of a project that its parent does not trust", async () => {
  const projectConfig = { permission: { bash: { "touch *": "allow" } } };
  const pi = await createPi({ projectConfig, extensions: [spawner(false)] });
  pi.main.script(call("spawn", {}), bash("touch a"), "Child done.", "Done.", call("spawn", {}), bash("touch b"));
  await pi.json();
  await pi.json("Go.", "--approve");
  expect(["a", "b"].map(pi.exists)).toEqual([false, true]);
});

test("a child is judged when only the parent's session has switched the gate on", async () => {
  const pi = await createPi({ config: { enabled: false, permission: { bash: "deny" } }, extensions: [spawner(false)] });
  pi.main.script(call("spawn", {}), bash("touch a"));
  await pi.json("Go.", "--perm");
  expect(pi.audit()).toMatchObject([{ action: "deny" }]);
});

test("a child cannot call a tool that its parent's prompt stack excludes", async () => {
  const files = { "../home/.pi/forge/prompt-stacks/safe.json": { id: "safe", tools: { deny: ["bash"] }, items: [] } };
  const pi = await createPi({ config: { enabled: false }, files, extensions: [spawner(false)] });
  pi.main.script(call("spawn", {}), bash("touch a"));
  const session = pi.rpc();
  await session.command("/preset use safe");
  await session.prompt("Go.");
  expect(pi.exists("a")).toBe(false);
  expect(pi.audit()).toMatchObject([{ tool: "bash", action: "deny", basis: "stack" }]);
});

test("a child prints nothing over its parent's screen", async () => {
  const pi = await createPi({ config: { unknown: true }, extensions: [spawner(false)] });
  pi.main.script(call("spawn", {}), bash("$SHELL --version"));
  const session = pi.rpc();
  await session.prompt("Go.");
  expect(pi.audit()).toMatchObject([{ problem: "no reviewer.model is set" }]);
  expect(session.stderr).toBe("");
});

test.each([
  [false, ["human", "human", "human", "session-grant"]],
  [true, ["human", "human", "session-grant", "session-grant"]],
])(
  "a child never has its parent's grants, and has its own with allowSessionGrants: %s",
  async (allowSessionGrants, expected) => {
    const pi = await createPi({
      config: { subagentPolicy: { allowSessionGrants } },
      extensions: [spawner(false, true)],
    });
    pi.main.script(
      bash("touch a"),
      call("spawn", {}),
      bash("touch b"),
      bash("touch c"),
      "Child done.",
      bash("touch d"),
    );
    const session = pi.rpc();
    const done = session.prompt("Go.");
    await session.answer(/until/);
    const first = await session.answer(allowSessionGrants ? /until/ : "Allow once");
    if (!allowSessionGrants) await session.answer("Allow once");
    await done;
    expect(first.options.join().includes("until")).toBe(allowSessionGrants);
    expect(pi.audit().map(({ source }) => source)).toEqual(expected);
  },
);

test("a child in another directory keeps its parent's project rules, and gets none from there", async () => {
  const pi = await createPi({
    projectConfig: { permission: { bash: { "ls *": "deny" } } },
    files: { [`other/.pi/${CONFIG}`]: { permission: { bash: { "touch *": "allow" } } } },
    extensions: [spawner(false)],
  });
  pi.main.script(call("spawn", { cwd: `${pi.cwd}/other` }), [bash("ls"), bash("touch a")]);
  await pi.json("Go.", "--approve");
  expect(pi.audit().map(({ action }) => action)).toEqual(["deny", "deny"]);
});

test("a child cannot have an agent of its own read what it may not read itself", async () => {
  const files = { a: "hunter2", "../home/.pi/agent/pi-shepherd/config.json": {} };
  const config = { subagentPolicy: { defaultAction: "deny" } };
  const pi = await createPi({ config, files, extensions: [spawner(false)] });
  const isScout = ({ tools }) => tools.some((tool) => tool.function.name === "shepherd_done");
  const scout = new ScriptedModel(done());
  const others = new ScriptedModel("Done.");
  pi.main.fallback = (request) => (isScout(request) ? scout : others).answer(request);
  others.script(call("spawn", {}), spawn("scout"), delegate(), wait());
  scout.script(call("read", { path: "a" }));
  await pi.json();
  expect(pi.audit()).toMatchObject([{ tool: "read", action: "deny", child: expect.stringMatching(/^scout/) }]);
});
