import { expect, test } from "vitest";
import { bash, call, createPi, REVIEWER_MODEL, verdict } from "../support/pi.ts";

/** Starts a child session in the same process, and announces it as @gotgenes/pi-subagents does. */
const spawner = (noExtensions) => `
  import { createAgentSession, DefaultResourceLoader, getAgentDir, SessionManager } from "@earendil-works/pi-coding-agent";
  export default (pi) => pi.registerTool({
    name: "spawn", label: "spawn", description: "Spawns", parameters: { type: "object", properties: {} },
    async execute(_id, _input, _signal, _update, { cwd, sessionManager }) {
      const resourceLoader = new DefaultResourceLoader({ cwd, agentDir: getAgentDir(), noExtensions: ${noExtensions} });
      await resourceLoader.reload();
      const { session } = await createAgentSession({ cwd, resourceLoader, sessionManager: SessionManager.inMemory(cwd) });
      const ids = { sessionId: session.sessionId, parentSessionId: sessionManager.getSessionId() };
      pi.events.emit("subagents:child:session-created", ids);
      await session.bindExtensions({});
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
