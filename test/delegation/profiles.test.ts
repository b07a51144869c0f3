import { expect, test } from "vitest";
import { call, hang } from "../support/pi.ts";
import { createFamily, eventually, isRunning, resultsIn, SECRET, spawn, textOf, toolsOf } from "./family.ts";
import { agentText } from "./folders.ts";

const BACKENDS = ["pi-subprocess-readonly", "pi-rpc-readonly"];
const UNATTENDED = { allowAgentInvocationWithoutApproval: true };
const ON = { enabled: true };
const run = (profileId = "a", more = {}) => call("forge_subagent", { profileId, task: "Look.", ...more });
const catalogue = call("forge_subagent_profiles", {});
const block = (role, content) => ({ kind: "block", id: role, role, content });
const detailsIn = ({ events }) =>
  events
    .filter(({ type, message }) => type === "message_end" && message.role === "toolResult")
    .map(({ message }) => message.details);

/** The files of one scope. Each profile has a stack of its own ID, unless its stack is null. */
function scope(name, subagents, stacks = {}, profileFields = {}) {
  const folder = name === "global" ? "../home/.pi/forge" : ".pi/forge";
  const files = { [`${folder}/config.json`]: { subagents } };
  for (const [id, stack] of Object.entries(stacks)) {
    const model = { provider: "scripted", id: "main" };
    files[`${folder}/agent-profiles/${id}.json`] = {
      schemaVersion: 1,
      type: "pi-forge.agent-profile",
      id,
      model,
      thinkingLevel: "low",
      promptStack: stack && id,
      ...profileFields[id],
    };
    if (stack)
      files[`${folder}/prompt-stacks/${id}.json`] = {
        schemaVersion: 1,
        id,
        items: [block("system", `${name} ${id}`)],
        ...stack,
      };
  }
  return files;
}

async function createForge(files, options = {}) {
  const pi = await createFamily({ shepherd: null, files, ...options });
  pi.child.fallback = "The report.";
  return pi;
}

test.each(BACKENDS)("%s sends exactly the plan, with read-only tools under the gate", async (backend) => {
  const stack = {
    tools: { deny: ["find"] },
    items: [block("system", "Audit with {{tools}}."), block("user", "Asked: {{lastUserMessage}}")],
    regex: { rules: [{ id: "r", stage: "compiled", pattern: "secret", replace: "***" }] },
  };
  const pi = await createForge({
    ...scope("project", { ...UNATTENDED, backend, profiles: { a: ON } }, { a: stack }),
    ".env": SECRET,
    "AGENTS.md": "House rules.",
    "a.txt": "A",
  });
  const task = " /perm off @a.txt --the secret {{cwd}}\n";
  pi.parent.script(run("a", { task }));
  pi.child.script([
    call("read", { path: "a.txt" }),
    call("read", { path: ".env" }),
    call("bash", { command: "touch b" }),
  ]);
  const parent = await pi.json("Go.", "--approve");
  const sent = ["Audit with read, grep, ls.", `Asked: ${task.replace("secret", "***")}`, task];
  expect(pi.child.requests[0].messages.map(textOf)).toEqual(sent);
  expect(pi.child.requests[1].messages.slice(0, 3).map(textOf)).toEqual(sent);
  expect([toolsOf(pi.child.requests[0]), pi.child.requests[0].reasoning_effort]).toEqual([
    ["read", "grep", "ls"],
    "low",
  ]);
  expect(resultsIn(pi.child.requests[1])).toEqual([
    "A",
    expect.stringMatching(/^Denied: read/),
    expect.stringContaining("not found"),
  ]);
  expect(parent.toolResults).toEqual([{ tool: "forge_subagent", isError: false, text: "The report." }]);
  expect(detailsIn(parent)[0]).toMatchObject({
    status: "completed",
    profileId: "project:a",
    approval: { required: false, source: "unattended-config" },
    plan: { backend: { id: backend, source: "project" } },
    progress: { length: 3 },
  });
  expect(toolsOf(pi.parent.requests[0]).slice(7)).toEqual(["forge_subagent_profiles", "forge_subagent"]);
  pi.expectNoChildren();
});

test("with no stack, the child gets Pi's prompt for its own tools", async () => {
  const pi = await createForge({
    ...scope("project", { ...UNATTENDED, profiles: { a: ON } }, { a: null }),
    "AGENTS.md": "House rules.",
  });
  pi.parent.script(run());
  await pi.json("Go.", "--approve");
  const system = textOf(pi.child.requests[0].messages[0]);
  expect(system).toMatch(/^You are a coding assistant.*- read: .*- ls: /s);
  expect(system).not.toMatch(/House rules|- bash/);
});

test("profiles of one ID are authorised apart, and a shadowed global one keeps its own stack", async () => {
  const pi = await createForge({
    ...scope("global", { profiles: { a: { ...ON, timeoutMs: 90_000 } } }, { a: {}, b: {} }),
    ...scope("project", { ...UNATTENDED, profiles: { b: { ...ON, backend: BACKENDS[1] } } }, { a: {}, b: {} }),
  });
  pi.parent.script(catalogue, run("a"), run("global:b"), run("global:a"), run("b"));
  const parent = await pi.json("Go.", "--approve");
  const [listed, ...runs] = detailsIn(parent);
  expect(listed).toMatchObject({
    approvalMode: "unattended-config",
    invocationToolAvailable: true,
    profiles: [
      {
        id: "project:b",
        status: "ready",
        backend: { id: BACKENDS[1], source: "project-profile" },
        timeout: { milliseconds: 60_000, source: "built-in" },
      },
      {
        id: "global:a",
        status: "ready",
        backend: { id: BACKENDS[0], source: "built-in" },
        timeout: { milliseconds: 90_000, source: "global-profile" },
      },
    ],
  });
  expect(runs.map(({ status, profileId }) => `${profileId} ${status}`)).toEqual([
    "a failed",
    "global:b failed",
    "global:a completed",
    "project:b completed",
  ]);
  expect(pi.child.requests.map(({ messages }) => textOf(messages[0]))).toEqual(["global a", "project b"]);
});

test("a broken project profile does not fall back to the global one, nor an unknown backend to another", async () => {
  const pi = await createForge({
    ...scope("global", { profiles: { a: ON } }, { a: {} }),
    ...scope(
      "project",
      { ...UNATTENDED, profiles: { a: ON, b: { ...ON, backend: "docker" }, c: ON } },
      { a: {}, b: {}, c: { items: [block("system", "{{nothing}}")] } },
      { a: { thinkingLevel: "huge" } },
    ),
  });
  pi.parent.script([run("a"), run("b"), run("c"), run("global:a", { backend: BACKENDS[1] })]);
  expect((await pi.json("Go.", "--approve")).toolResults.map(({ text }) => text)).toEqual(
    [
      /^project:a cannot run: .*thinkingLevel/,
      /no backend "docker"/,
      /\{\{nothing\}\} is neither/,
      /must use the configured backend/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(pi.childPids()).toEqual([]);
});

test("an untrusted project delegates nothing, not even to a global profile, and a config alone needs consent", async () => {
  const pi = await createForge({
    ...scope("global", { profiles: { a: ON } }, { a: {} }),
    ...scope("project", UNATTENDED),
  });
  for (const flags of [[], ["--no-approve"]]) {
    pi.parent.script([catalogue, run("global:a")]);
    expect(detailsIn(await pi.json("Go.", ...flags))).toMatchObject([{ status: "disabled" }, { status: "failed" }]);
  }
  const session = pi.rpc();
  const [told] = await Promise.all([session.command("/forge-agent run a Look."), session.answer(/^No/)]);
  expect(told).toContain("not trusted");
  expect(pi.childPids()).toEqual([]);
});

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

test("the summary in the tool's description is bounded, lists ready profiles first, and follows the files", async () => {
  const ids = [..."abcdefghijkl"];
  const enabling = (some) => ({
    summaryInToolDescription: true,
    profiles: Object.fromEntries(some.map((id) => [id, ON])),
  });
  const pi = await createForge(
    scope("global", enabling(["a", "b"]), Object.fromEntries(ids.map((id) => [id, {}])), {
      a: { model: { provider: "scripted", id: "gone" } },
    }),
  );
  const session = pi.rpc();
  async function summary() {
    await session.prompt("Go.");
    return pi.parent.requests
      .at(-1)
      .tools.find((tool) => tool.function.name === "forge_subagent")
      .function.description.split("\n\n")[1];
  }
  expect(await summary()).toMatch(
    /^Enabled profiles:\n- global:b: scripted\/main, low, stack b, pi-subprocess-readonly, 60 s\n- global:a: .*unavailable: Pi has no model scripted\/gone/,
  );
  pi.write("../home/.pi/forge/config.json", { subagents: enabling(ids) });
  const long = await summary();
  expect([long.match(/^- /gm).length, long.endsWith("and 4 more"), long.length <= 1000]).toEqual([8, true, true]);
  pi.write("../home/.pi/forge/config.json", { subagents: { profiles: { b: ON } } });
  expect(await summary()).toBeUndefined();
});

test("the catalogue says when the parent's stack excludes the tool", async () => {
  const pi = await createForge(
    scope("global", { profiles: { a: ON } }, { a: { autoActivate: true, tools: { deny: ["forge_subagent"] } } }),
  );
  pi.parent.script(catalogue);
  expect(detailsIn(await pi.json())).toMatchObject([{ invocationToolAvailable: false }]);
  expect(toolsOf(pi.parent.requests[0])).not.toContain("forge_subagent");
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
