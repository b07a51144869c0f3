import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ALL_TOOLS, createRolesPi, PI_PROMPT } from "./pi-support.ts";
import { GLOBAL_STACKS, PROJECT_STACKS, profile, stack } from "./support.ts";

const STATE = "pi-forge-prompt-stack-state";
const READ_ONLY = { tools: { allow: ["read"] } };
const PI = expect.stringContaining(PI_PROMPT);
const auto = (id, more = {}) => stack(id, { autoActivate: true, ...more });

test("/preset use picks the project's stack, an exact one, or none, and refuses a broken shadow", async () => {
  const pi = await createRolesPi({
    project: [stack("a", { says: "project" }), stack("b", { mode: 1 })],
    global: [stack("a", { says: "global" }), stack("b")],
  });
  const session = pi.open("--approve");
  const use = async (selector) => [await session.command(`/preset use ${selector}`), (await session.ask()).system];
  expect(await use("a")).toEqual(["Active stack: project:a.", "project"]);
  expect(await use("global:a")).toEqual(["Active stack: global:a.", "global"]);
  expect(await use("b")).toEqual([expect.stringContaining("project:b cannot be used"), "global"]);
  expect(await session.command("/preset")).toMatch(
    /project:a +2 items, shadows global:a\n.*project:b .*1 error\n {4}\.pi.*b\.json:\d+:\d+: error: mode.*\n\* global:a .*shadowed by project:a/,
  );
  expect(await use("off")).toEqual(["No stack is active.", PI]);
  expect((await session.stored(STATE)).map(({ activeStackId }) => activeStackId)).toEqual([
    "project:a",
    "global:a",
    "none",
  ]);
});

test("a global selection outlasts a new shadow, through reload, tree navigation and resume", async () => {
  const pi = await createRolesPi({ global: [stack("a", { says: "global", ...READ_ONLY })] });
  const session = pi.open("--approve");
  await session.ask();
  const before = await session.leaf();
  await session.command("/preset use a");
  await session.ask();
  const after = await session.leaf();
  pi.write(`${PROJECT_STACKS}/a.json`, stack("a", { says: "project" }));
  const selected = { system: "global", tools: ["read"] };

  await session.command("/preset reload");
  expect(await session.ask()).toMatchObject(selected);
  await session.prompt("/again");
  expect(await session.ask()).toMatchObject(selected);
  await session.prompt(`/goto ${before}`);
  expect(await session.ask()).toMatchObject({ system: PI, tools: ALL_TOOLS });
  await session.prompt(`/goto ${after}`);
  expect(await session.ask()).toMatchObject(selected);
  await session.close();

  const resumed = pi.open("--approve", "--continue");
  expect(await resumed.ask()).toMatchObject(selected);
  await resumed.command("/preset use none");
  await resumed.close();
  expect(await pi.once("--approve", "--continue")).toMatchObject({ system: PI, tools: ALL_TOOLS });
});

test("an old entry with a bare ID is looked up project first, and stored with its scope", async () => {
  const pi = await createRolesPi({ project: [stack("a", { says: "project" })], global: [stack("a")] });
  const session = pi.open("--approve");
  await session.prompt(`/seed ${JSON.stringify([STATE, { activeStackId: "a" }])}`);
  await session.prompt("/again");
  expect((await session.ask()).system).toBe("project");
  expect((await session.stored(STATE)).at(-1)).toEqual({ activeStackId: "project:a" });
});

test.each([
  ["is gone", (file) => rmSync(file)],
  ["is broken", (file, pi) => pi.write(file, "{")],
])("a restored stack that %s gets no stand-in, and its tool policy holds", async (_, spoil) => {
  const pi = await createRolesPi({ project: [stack("a", READ_ONLY)], global: [auto("a")] });
  const session = pi.open("--approve");
  await session.command("/preset use a");
  await session.ask();
  await session.close();
  spoil(join(pi.cwd, PROJECT_STACKS, "a.json"), pi);
  pi.write(`${GLOBAL_STACKS}/a.json`, stack("a"));
  pi.write(`${GLOBAL_STACKS}/other.json`, auto("other"));
  expect(await pi.once("--approve", "--continue")).toMatchObject({
    system: PI,
    tools: ["read"],
    stderr: expect.stringContaining("project:a is out of use"),
  });
});

test.each([
  ["none", PI],
  ["other", "other"],
])("the choice of %s comes before auto-activation, until a new session", async (selector, system) => {
  const pi = await createRolesPi({ global: [auto("a"), stack("other")] });
  const session = pi.open();
  await session.command(`/preset use ${selector}`);
  await session.ask();
  await session.close();
  const resumed = pi.open("--continue");
  expect((await resumed.ask()).system).toEqual(system);
  await resumed.send({ type: "new_session" });
  expect((await resumed.ask()).system).toBe("a");
});

const autoProfile = (id, more = {}) => profile(id, { autoActivate: true, ...more });

test.each([
  ["the project's stack first", { project: [auto("p")], global: [auto("g")] }, { system: "p" }],
  ["else the global one", { project: [stack("p")], global: [auto("g")] }, { system: "g" }],
  [
    "neither of two",
    { project: [auto("p"), auto("q")], global: [auto("g")] },
    { system: PI, stderr: expect.stringContaining("More than one") },
  ],
  [
    "not default.json",
    { project: [stack("default")] },
    { system: PI, stderr: expect.stringContaining("no longer activated") },
  ],
  [
    "the project's profile first",
    { project: [autoProfile("p", { promptStack: "s" }), stack("s")], global: [autoProfile("g"), auto("a")] },
    { system: "s", model: "reviewer", effort: "high" },
  ],
  [
    "a profile with no stack before a stack",
    { project: [auto("a")], global: [autoProfile("g")] },
    { system: PI, model: "reviewer" },
  ],
  [
    "nothing after a profile that fails",
    { project: [autoProfile("p", { promptStack: "gone" }), auto("a")], global: [autoProfile("g")] },
    { system: PI, model: "main", stderr: expect.stringContaining('no stack "project:gone"') },
  ],
])("a fresh session activates %s, and a resumed one keeps that", async (_, layout, expected) => {
  const pi = await createRolesPi(layout);
  const first = await pi.once("--approve");
  expect(first).toMatchObject(expected);
  expect(await pi.once("--approve", "--continue")).toMatchObject({ system: first.system, model: first.model });
});

test("PI_FORGE_GLOBAL_DIR replaces the user's folder", async () => {
  const files = { "../elsewhere/prompt-stacks/b.json": auto("b") };
  const pi = await createRolesPi({ global: [auto("a")], files, env: { PI_FORGE_GLOBAL_DIR: "../elsewhere" } });
  expect((await pi.once()).system).toBe("b");
});

test("the selection and session variables outlast a compaction", async () => {
  const says = "{{setsessionvar::n::{{getvar::n}}x}}{{n}}";
  const pi = await createRolesPi({
    global: [stack("a", { says, ...READ_ONLY })],
    settings: { compaction: { keepRecentTokens: 1 } },
  });
  const session = pi.open();
  await session.command("/preset use a");
  await session.ask();
  await session.ask();
  expect((await session.send({ type: "compact" })).success).toBe(true);
  await session.close();
  expect(await pi.once("--continue")).toMatchObject({ system: "xxx", tools: ["read"] });
});
