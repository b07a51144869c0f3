// A profile's run, from its approval to its end.
import { expect, test } from "vitest";
import { call, hang } from "../support/pi.ts";
import { eventually, isRunning, resultsIn, SECRET, spawn, textOf } from "./family.ts";
import { agentText } from "./folders.ts";
import { BACKENDS, block, createForge, detailsIn, ON, run, scope, UNATTENDED } from "./forge.ts";

test("what was approved is what runs, and a rejection or no UI sends nothing", async () => {
  const files = scope("global", { ...UNATTENDED, profiles: { a: ON } }, { a: {} });
  const pi = await createForge(files, { shepherd: { confirmProjectAgents: false } });
  pi.parent.script(run(), "Done.", run(), run("a", { backend: BACKENDS[1] }));
  expect(detailsIn(await pi.json())).toMatchObject([{ status: "cancelled" }]);
  const session = pi.rpc();
  const prompt = session.prompt("Go.");
  await session.answer(/Reject/);
  const { title } = await session.answer(/full prompt/);
  for (const part of [
    "global:a, stack global:a",
    "scripted/main, thinking low",
    "read, grep, find, ls",
    "no sandbox",
    pi.cwd,
    "pi-rpc-readonly (explicit), timeout 60 s (built-in)",
    "bytes, fingerprint",
    "Look.",
  ])
    expect(title).toContain(part);
  expect(pi.childPids()).toEqual([]);
  pi.write("../home/.pi/forge/prompt-stacks/a.json", { id: "a", items: [block("system", "Swapped.")] });
  expect((await session.answer(/Approve/)).title).toContain("[system]\nglobal a\n\n[user]\nLook.");
  await prompt;
  expect(pi.child.requests.map(({ messages }) => textOf(messages[0]))).toEqual(["global a"]);
  expect(detailsIn(session)).toMatchObject([
    { status: "cancelled" },
    { status: "completed", approval: { required: true, approved: true, viewedFullPrompt: true } },
  ]);
});

test("waiving the approval of profiles does not waive that of a project's agents", async () => {
  const pi = await createForge(
    { ...scope("project", { ...UNATTENDED, profiles: { a: ON } }, { a: {} }), ".pi/agents/b.md": agentText("b") },
    { shepherd: { agentScope: "both" } },
  );
  pi.parent.script(spawn("b"));
  expect((await pi.json("Go.", "--approve")).toolResults[0].text).toContain("needs the user's confirmation");
});

test.each(BACKENDS)("on %s a child's question reaches the user, and a timeout names its source", async (backend) => {
  const config = { ...UNATTENDED, backend, profiles: { a: ON, b: { ...ON, timeoutMs: 1000 } } };
  const pi = await createForge({ ...scope("project", config, { a: {}, b: {} }), ".env": SECRET });
  pi.parent.script(run("a"), run("b"));
  pi.child.script(call("read", { path: ".env" }), "Read it.", hang);
  const session = pi.rpc("--approve");
  const [, { title }] = await Promise.all([session.prompt("Go."), session.answer(/once/)]);
  expect(title).toMatch(/^Child project-a-\w+: Allow this read call/);
  expect(resultsIn(pi.child.requests[1])).toEqual([SECRET]);
  expect(session.stdout).not.toContain("hunter2");
  expect(session.toolResults[1].text).toBe("It did not finish within 1 s.\n\nThe timeout's source: project-profile.");
  expect(detailsIn(session)[1].status).toBe("timed-out");
  expect(pi.childPids().filter(isRunning)).toEqual([]);
});

test.each(BACKENDS)("on %s an abort, and the parent's death, leave no process", async (backend) => {
  const pi = await createForge(scope("project", { ...UNATTENDED, backend, profiles: { a: ON } }, { a: {} }));
  pi.parent.fallback = run();
  pi.child.fallback = hang;
  const session = pi.rpc("--approve");
  for (const [index, ending] of ["abort", "kill"].entries()) {
    await session.send({ type: "prompt", message: "Go." });
    await eventually(() => expect(pi.child.requests).toHaveLength(index + 1));
    await session[ending]();
    await eventually(pi.expectNoChildren);
  }
  expect(detailsIn(session)).toMatchObject([{ status: "cancelled" }]);
});

test("parallel runs ask one at a time, overlap once approved, and keep to the cap", async () => {
  const pi = await createForge(scope("global", { maxConcurrent: 2, profiles: { a: ON } }, { a: {} }));
  const { promise: released, resolve: release } = Promise.withResolvers();
  pi.parent.script([run(), run(), run()]);
  pi.child.fallback = () => released.then(() => "The report.");
  const session = pi.rpc();
  const prompt = session.prompt("Go.");
  for (const started of [0, 1, 2]) {
    const dialog = await session.dialog();
    await eventually(() => expect(pi.child.requests).toHaveLength(started));
    expect(session.dialogs).toHaveLength(started + 1);
    session.reply(dialog, /Approve/);
  }
  expect((await session.command("/shepherd herd")).split("\n")).toHaveLength(2);
  release();
  await prompt;
  expect(session.toolResults.map(({ text }) => text)).toEqual(Array(3).fill("The report."));
});

test("/forge-agent lists, plans without sending, and always asks before a run", async () => {
  const pi = await createForge(scope("project", { ...UNATTENDED, profiles: { a: ON } }, { a: {} }));
  const session = pi.rpc("--approve");
  expect(await session.command("/forge-agent backends")).toMatch(
    /pi-rpc-readonly.*Default: pi-subprocess-readonly \(built-in\).*project:a: ready/s,
  );
  expect(await session.command("/forge-agent run a --backend x")).toMatch(/^Use: /);
  const plan = await session.command(`/forge-agent plan a --backend ${BACKENDS[1]} Check "it" --now`);
  expect(plan).toMatch(/\[user\]\nCheck "it" --now\n.*pi-rpc-readonly \(explicit\)/s);
  expect(pi.childPids()).toEqual([]);
  const [told, { title }] = await Promise.all([
    session.command(`/forge-agent run a --backend ${BACKENDS[1]} Check "it" --now`),
    session.answer(/Approve/),
  ]);
  expect(title).toContain(/fingerprint \w+/.exec(plan)[0]);
  expect(told).toBe("project:a: completed\nThe report.");
});

test("an abort closes the question about a config that appeared during the run", async () => {
  const pi = await createForge(scope("global", { profiles: { a: ON } }, { a: {} }));
  pi.parent.script(() => {
    pi.write(".pi/forge/config.json", { subagents: UNATTENDED });
    return run();
  });
  const session = pi.rpc();
  await session.send({ type: "prompt", message: "Go." });
  expect((await session.dialog()).title).toContain("Use its files?");
  await session.abort();
  expect(detailsIn(session)).toMatchObject([{ status: "cancelled" }]);
});
