import { expect, test, vi } from "vitest";
import { bash, call, createPi } from "../support/pi.ts";
import { answering, GRANT, sources } from "./dialog-support.ts";

const script = (code) => call("codemode", { code });
const WITH_SCRIPTS = { settings: { defaultTools: ["bash", "codemode"] } };
const allAborted = (pi, count) =>
  vi.waitFor(
    () => expect(pi.audit().filter(({ circumstance }) => circumstance === "aborted")).toHaveLength(count),
    30_000,
  );

test("an abort closes the dialog, and the call does not run", async () => {
  const pi = await createPi();
  pi.main.script(bash("touch a"));
  const session = pi.rpc();
  const done = session.prompt("Go.");
  await session.dialog();
  await session.abort();
  await done;
  expect(pi.exists("a")).toBe(false);
  expect(pi.audit()).toMatchObject([{ action: "deny", circumstance: "aborted" }]);
});

test("concurrent nested calls ask one at a time, and a fresh grant settles those that wait", async () => {
  const pi = await createPi({ settings: { defaultTools: ["bash", "codemode"] } });
  const commands = ["touch a", "touch b", "mkdir c", "touch d", "for x in 1; do ls; done"];
  const code = `await Promise.allSettled(${JSON.stringify(commands)}.map((command) => tools.bash({ command })));`;
  pi.main.script(call("codemode", { code }));
  const session = pi.rpc();
  await answering(session, GRANT, "Allow once");
  expect(session.dialogs).toHaveLength(2);
  expect(["a", "b", "c", "d"].map(pi.exists)).toEqual([true, true, true, true]);
  expect(sources(pi).sort()).toEqual([
    "human allow",
    "human allow",
    "policy allow",
    "session-grant allow",
    "session-grant allow",
  ]);
});

test("no dialog opens after an abort, for a call that was waiting or still being read", async () => {
  const pi = await createPi(WITH_SCRIPTS);
  const commands = ["touch a", "mkdir b", "for x in 1; do touch c; done"];
  pi.main.script(script(`await Promise.all(${JSON.stringify(commands)}.map((command) => tools.bash({ command })));`));
  const session = pi.rpc();
  await session.send({ type: "prompt", message: "Go." });
  await session.dialog();
  await session.abort();
  await allAborted(pi, 3);
  expect(session.dialogs).toHaveLength(1);
});

test("the dialogs of calls that a script did not wait for close with it, and hold up no later one", async () => {
  const pi = await createPi(WITH_SCRIPTS);
  const code =
    'tools.bash({ command: "touch a" }); tools.bash({ command: "mkdir b" }); await tools.bash({ command: "ls" });';
  pi.main.script(script(code), bash("touch c"));
  const session = pi.rpc();
  const done = session.prompt("Go.");
  await session.dialog();
  expect((await session.answer("Allow once")).title).toContain("touch c");
  await done;
  await allAborted(pi, 2);
  expect(["a", "b", "c"].map(pi.exists)).toEqual([false, false, true]);
});

test("a new session closes the dialog of a !command", async () => {
  const pi = await createPi();
  const session = pi.rpc();
  const response = session.send({ type: "bash", command: "touch a" });
  await session.dialog();
  await session.send({ type: "new_session" });
  expect((await response).data).toMatchObject({ exitCode: 1, output: expect.stringContaining("aborted") });
  expect(pi.audit()).toMatchObject([{ action: "deny", circumstance: "aborted" }]);
});
