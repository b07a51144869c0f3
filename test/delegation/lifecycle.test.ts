import { expect, test } from "vitest";
import { bash, call, hang, httpError } from "../support/pi.ts";
import {
  ask,
  createFamily,
  delegate,
  done,
  eventually,
  LONG_COMMAND,
  resultsIn,
  spawn,
  textOf,
  wait,
} from "./family.ts";

/** Settings are in minutes. */
const SECOND = 1 / 60;
const customMessages = (run, type) =>
  run.events
    .filter((event) => event.type === "message_end" && event.message.customType === type)
    .map(({ message }) => message);

test("a task times out by the settings of its own directory, even with a dialog open, unless the call says otherwise", async () => {
  const pi = await createFamily({
    shepherd: { timeout: 60, stayOpen: true },
    files: { "sub/.shepherd/config.json": { projectScope: true, stayOpen: true, timeout: 4 * SECOND } },
  });
  pi.handOver("worker", { cwd: "sub" });
  pi.parent.script(spawn("scout"), delegate("Do it.", { timeout: SECOND }), wait(), bash("touch mine"));
  pi.child.script("Half way there.", bash("touch a"), hang);
  const session = pi.rpc();
  const prompt = session.prompt("Go.");
  expect((await session.dialog()).title).toContain(`In ${pi.cwd}/sub\ntouch a`);
  expect((await session.answer(/once/)).title).toContain("touch mine");
  await prompt;
  expect(session.toolResults[2].text).toMatch(
    /: timed_out\nIt did not finish within 4 s\.\n\nPartial report:\nHalf way there\.$/,
  );
  expect(session.toolResults[5].text).toMatch(/: timed_out\nIt did not finish within 1 s\.$/);
  expect(pi.exists("sub/a")).toBe(false);
  pi.expectNoChildren();
});

test("a child's question ends the parent's wait, and the answer resumes the task", async () => {
  const pi = await createFamily();
  pi.handOver("planner");
  pi.parent.script(call("shepherd_message", { target: "a", message: "Use tabs." }), wait());
  pi.child.script(ask("Tabs or spaces?"), done("Planned with tabs."));
  const run = await pi.json();
  const [, id] = /: waiting for your reply to (message-\w+)\nTabs or spaces\?$/.exec(run.toolResults[2].text);
  expect(customMessages(run, "shepherd.message")).toMatchObject([{ details: { messageId: id, expectsReply: true } }]);
  expect(textOf(pi.child.requests[1].messages.at(-1))).toMatch(new RegExp(`in reply to ${id}:\n\nUse tabs.$`));
  expect(run.toolResults[4].text).toContain("completed\nPlanned with tabs.");
});

test("an unanswered question gets one reminder and then blocks its task, by the settings of the task's directory", async () => {
  const own = { projectScope: true, staleWaitThreshold: SECOND / 2, timeout: 3 * SECOND };
  const pi = await createFamily({
    shepherd: { staleWaitThreshold: 0, timeout: 60 },
    files: { "sub/.shepherd/config.json": own },
  });
  pi.parent.script(
    [spawn("scout", { cwd: "sub" }), spawn("scout", { label: "b" })],
    [delegate("Do it.", { timeout: 5 }), delegate("Do it.", { target: "b" })],
  );
  pi.child.fallback = ask("Which one?");
  const session = pi.rpc();
  await session.prompt("Go.");
  await eventually(async () =>
    expect(await session.command("/shepherd status a")).toMatch(
      /blocked\nIts question got no reply within 3 s: Which one\?/,
    ),
  );
  expect(await session.command("/shepherd status b")).toContain("waiting for your reply");
  expect(customMessages(session, "shepherd.stale.wait")).toMatchObject([
    {
      content: expect.stringMatching(
        /^task-\w+ of scout-\w+ has waited [\d.]+ s for parent to answer message-\w+: Which one\?$/,
      ),
    },
  ]);
  expect(
    pi.parent.requests.filter((request) => JSON.stringify(request.messages.at(-1)).includes("has waited")),
  ).toEqual([]);
});

test("a reply that the parent asks for has the deadline of the task's directory", async () => {
  const pi = await createFamily({ files: { "sub/.shepherd/config.json": { projectScope: true, timeout: SECOND } } });
  const question = call("shepherd_message", { target: "a", message: "How far?", expectsReply: true });
  pi.parent.script(spawn("scout", { cwd: "sub" }), delegate("Do it.", { timeout: 5 }), question, question, wait());
  pi.child.fallback = hang;
  const { toolResults } = await pi.json();
  expect(toolResults[3].text).toContain("still waits for a reply");
  expect(toolResults[4].text).toMatch(/: blocked\nIts parent's question got no reply within 1 s/);
});

test("a watched task's result wakes the parent", async () => {
  const pi = await createFamily();
  const { promise: idle, resolve } = Promise.withResolvers();
  pi.parent.script(spawn("scout"), delegate(), call("shepherd_watch", { id: ["a", "a"] }));
  pi.child.script(() => idle.then(() => done("Cannot reach it.", "blocked")));
  const session = pi.rpc();
  await session.prompt("Go.");
  resolve();
  await session.settled();
  expect(textOf(pi.parent.requests.at(-1).messages.at(-1))).toMatch(/: blocked\nCannot reach it\.$/);
  expect(customMessages(session, "shepherd.task.result")).toHaveLength(1);
});

test("ending a turn does not complete a task, and a model's error fails it", async () => {
  const pi = await createFamily();
  pi.handOver("scout");
  pi.handOver("scout");
  pi.child.script("All done.", "Really.", httpError(400));
  const { toolResults } = await pi.json();
  expect(toolResults[2].text).toMatch(/: failed\n.*without calling shepherd_done\.\n\nPartial report:\nReally\.$/);
  expect(toolResults[5].text).toMatch(/: failed\nIts model failed: .*scripted failure/);
});

test("calls beside shepherd_done finish before the child is ended", async () => {
  const pi = await createFamily({ config: { yoloMode: true } });
  pi.handOver("worker");
  pi.child.script([done(), bash("sleep 0.5; touch a")]);
  await pi.json();
  expect([pi.exists("a"), pi.child.requests.length]).toEqual([true, 1]);
});

test.each([
  [{}, /: completed; task/, /^\[tool-output\] task-\w+ is completed\.$/, /has ended/],
  [{ stayOpen: true }, /: idle; task/, /is completed\.$/, /^Gave task/],
  [{ keepOpen: false, stayOpen: true }, /^No child agent/, /^No agent is called/, /^No agent is called/],
])("what is left of a finished agent follows its directory's %j", async (settings, row, transcript, nextTask) => {
  const pi = await createFamily({
    shepherd: { keepOpen: false },
    files: { "sub/.shepherd/config.json": { projectScope: true, ...settings } },
  });
  pi.handOver("scout", { cwd: "sub" });
  const status = (request) => call("shepherd_status", { id: /task-\w+/.exec(resultsIn(request)[1])[0] });
  pi.parent.script(
    status,
    call("shepherd", { action: "herd" }),
    call("shepherd_read", { name: "a", lines: 1 }),
    delegate(),
  );
  const { toolResults } = await pi.json();
  expect(toolResults.slice(3).map(({ text }) => text)).toEqual(
    [/completed\nDid it\.$/, row, transcript, nextTask].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("a busy agent takes no second task, a wait can give up, and closing cancels the task", async () => {
  const pi = await createFamily();
  pi.parent.script(
    spawn("scout"),
    delegate(),
    delegate(),
    wait({ timeout: SECOND / 10 }),
    call("shepherd_close", { id: "a" }),
    call("shepherd", { action: "herd" }),
  );
  pi.child.fallback = hang;
  const texts = (await pi.json()).toolResults.map(({ text }) => text);
  expect(texts.slice(2)).toEqual(
    [/is still on task-/, /: running$/, /^Closed .*: cancelled/s, /^No child agent/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  );
  pi.expectNoChildren();
});

test("eight children work at once, and a ninth is refused", async () => {
  const pi = await createFamily();
  const labels = [..."abcdefgh"];
  const { promise: allAsking, resolve } = Promise.withResolvers();
  pi.parent.script(
    labels.map((label) => spawn("scout", { label })),
    spawn("scout"),
    labels.map((target) => delegate(`Find ${target}!`, { target })),
    wait({ id: labels }),
  );
  pi.child.fallback = async (request) => {
    if (pi.child.requests.length === 8) resolve();
    await allAsking;
    return done(`Found ${/Find (\w)!/.exec(textOf(request.messages[1]))[1]}`);
  };
  const { toolResults } = await pi.json();
  expect(toolResults[8].text).toContain("subagents.maxConcurrent");
  expect(toolResults.at(-1).text.match(/(?<=completed\nFound )\w/g)).toEqual(labels);
  expect(pi.childPids()).toHaveLength(8);
  pi.expectNoChildren();
}, 120_000);

test("work that a message starts, with no task, has the time limit too", async () => {
  const pi = await createFamily({ shepherd: { timeout: SECOND } });
  pi.parent.script(spawn("scout"), call("shepherd_message", { target: "a", message: "Hello?", expectsReply: true }));
  pi.child.fallback = hang;
  const session = pi.rpc();
  await session.prompt("Go.");
  expect(session.toolResults[1].text).toMatch(/^Sent message-/);
  await eventually(pi.expectNoChildren);
});

test("a child cannot fill its parent's conversation with messages", async () => {
  const pi = await createFamily();
  pi.handOver("scout");
  pi.child.script(Array(25).fill(call("shepherd_message", { message: "Still here." })));
  expect(customMessages(await pi.json(), "shepherd.message")).toHaveLength(20);
  expect(resultsIn(pi.child.requests[1]).at(-1)).toContain("too many messages");
});

test("the user can steer a parent that waits, and the task goes on", async () => {
  const pi = await createFamily();
  pi.handOver("scout");
  pi.child.fallback = hang;
  const session = pi.rpc();
  const prompt = session.prompt("Go.");
  await session.next(({ type, toolName }) => type === "tool_execution_start" && toolName === "shepherd_wait");
  await eventually(() => expect(pi.child.requests).toHaveLength(1));
  await session.send({ type: "prompt", message: "One more thing.", streamingBehavior: "steer" });
  await prompt;
  expect(textOf(pi.parent.requests[3].messages.at(-1))).toBe("One more thing.");
  expect(await session.command("/shepherd herd")).toContain(": working");
});

test("a child reads a message that waits for it before it can end its task", async () => {
  const pi = await createFamily();
  const [working, sent] = [Promise.withResolvers(), Promise.withResolvers()];
  const message = call("shepherd_message", { target: "a", message: "Count the tests too." });
  pi.parent.script(
    spawn("scout"),
    delegate(),
    () => working.promise.then(() => message),
    () => {
      sent.resolve();
      return wait();
    },
  );
  pi.child.script(() => {
    working.resolve();
    return sent.promise.then(() => done("Without tests."));
  }, done("With tests."));
  expect((await pi.json()).toolResults.at(-1).text).toMatch(/: completed\nWith tests\.$/);
  expect(textOf(pi.child.requests[1].messages.at(-1))).toContain("Count the tests too.");
});

test("a report survives a crash that comes before its turn has ended", async () => {
  const pi = await createFamily({ config: { yoloMode: true } });
  pi.handOver("worker");
  pi.child.script([done("All found."), LONG_COMMAND]);
  const run = pi.json();
  await eventually(() => expect(pi.exists("pids")).toBe(true));
  process.kill(pi.childPids()[0], "SIGKILL");
  expect((await run).toolResults.at(-1).text).toMatch(/: failed\n.*Partial report:\nAll found\.$/s);
});
