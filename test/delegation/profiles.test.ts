import { expect, test } from "vitest";
import { call } from "../support/pi.ts";
import { resultsIn, SECRET, textOf, toolsOf } from "./family.ts";
import { BACKENDS, block, catalogue, createForge, detailsIn, ON, run, scope, UNATTENDED } from "./forge.ts";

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
