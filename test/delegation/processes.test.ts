// However a child ends, nothing that it started is left.
import { expect, test } from "vitest";
import { bash } from "../support/pi.ts";
import { createFamily, eventually, isRunning, LONG_COMMAND } from "./family.ts";

/** A child that has said something, and then runs a command that does not end. */
async function busyChild() {
  const pi = await createFamily({ config: { yoloMode: true } });
  pi.handOver("worker");
  pi.child.script("Half way there.", LONG_COMMAND);
  const session = pi.rpc();
  await session.send({ type: "prompt", message: "Go." });
  await eventually(() => expect(pi.exists("pids")).toBe(true));
  const pids = [...pi.childPids(), ...pi.read("pids").trim().split(" ")];
  expect(pids.filter(isRunning)).toHaveLength(3);
  return { pi, session, left: () => pids.filter(isRunning) };
}

test("an abort ends the child and its commands, and returns the partial report", async () => {
  const { session, left } = await busyChild();
  await session.abort();
  expect(session.toolResults[2].text).toMatch(/: cancelled\n.*aborted\.\n\nPartial report:\nHalf way there\.$/);
  await eventually(() => expect(left()).toEqual([]));
});

test("a child's crash ends its commands, and returns the partial report", async () => {
  const { pi, session, left } = await busyChild();
  process.kill(pi.childPids()[0], "SIGKILL");
  await session.settled();
  expect(session.toolResults[2].text).toMatch(
    /: failed\nIts process was killed by SIGKILL\.\n\nPartial report:\nHalf way there\.$/,
  );
  await eventually(() => expect(left()).toEqual([]));
});

test("a child that does not respond is killed with its commands", async () => {
  const { pi, session, left } = await busyChild();
  process.kill(pi.childPids()[0], "SIGSTOP");
  await session.abort();
  await eventually(() => expect(left()).toEqual([]));
});

test.each(["kill", "close"])("a parent that ends by %s leaves no process behind", async (ending) => {
  const { session, left } = await busyChild();
  await session[ending]();
  await eventually(() => expect(left()).toEqual([]));
});

test("a new session ends the children of the old one", async () => {
  const pi = await createFamily();
  const session = pi.rpc();
  await session.command("/shepherd spawn scout");
  await session.send({ type: "new_session" });
  pi.expectNoChildren();
  expect(await session.command("/shepherd herd")).toBe("No child agent is running.");
});

test("a background job ends with the child that started it", async () => {
  const pi = await createFamily({ config: { yoloMode: true } });
  pi.handOver("worker");
  pi.child.script(bash("sleep 600 > /dev/null 2>&1 & echo $! > pid"));
  await pi.json();
  await eventually(() => expect(isRunning(pi.read("pid").trim())).toBe(false));
});

test.runIf(process.platform === "linux")("a job in a process group of its own ends with the child too", async () => {
  const pi = await createFamily({ config: { yoloMode: true } });
  pi.handOver("worker");
  // The pause outlasts the group of the first command's shell.
  pi.child.script(bash("timeout 60 sleep 60 > /dev/null 2>&1 & echo $! > pid"), bash("sleep 1"));
  await pi.json();
  await eventually(() => expect(isRunning(pi.read("pid").trim())).toBe(false));
});
