import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { limitsOfStack } from "../../bindings/roles/stack/limits.ts";
import { call } from "../support/pi.ts";
import { ALL_TOOLS, createRolesPi, PI_PROMPT } from "./pi-support.ts";
import { GLOBAL_STACKS, profile, read, stack } from "./support.ts";

const safe = (more = {}) => stack("safe", { tools: { deny: ["write"] }, ...more });
const AUTO = { autoActivate: true };
const autoProfile = (more = {}) => profile("p", { ...AUTO, promptStack: "safe", ...more });
const CLONE = [stack("theirs", AUTO)];
const without = (...names) => ALL_TOOLS.filter((name) => !names.includes(name));
const HELD = { model: "main", system: expect.stringContaining(PI_PROMPT), tools: without("write") };

test.each([
  ["an untrusted clone stops a global stack", { project: CLONE, global: [safe(AUTO)] }],
  ["an untrusted clone stops a global profile", { project: CLONE, global: [safe(), autoProfile()] }],
  ["the stack has an error", { global: [safe({ ...AUTO, mode: "apend" })] }],
  ["the stack has a rival", { global: [stack("other", AUTO), safe(AUTO)] }],
  ["the profile's model is gone", { global: [safe(), autoProfile({ model: { provider: "a", id: "b" } })] }],
  ["the profile has an error", { global: [safe(), autoProfile({ thinkingLevel: "hihg" })] }],
])("when %s, the tool policy holds, also after a resume", async (_, layout) => {
  const pi = await createRolesPi({ ...layout, config: { enabled: false } });
  pi.main.script(call("write", { path: "a", content: "" }));
  const first = await pi.once();
  expect(first).toMatchObject({ ...HELD, stderr: expect.stringContaining("global:safe still holds") });
  expect(first.messages.at(-1)).toContain("prompt stack global:safe denies");
  expect(pi.exists("a")).toBe(false);
  expect(await pi.once("--continue")).toMatchObject(HELD);
});

test.each([
  ["stack", [safe(AUTO)]],
  ["profile", [safe(), autoProfile()]],
])("the policy of a %s that was not activated outlasts a reload, and ends when the user says so", async (_, global) => {
  const session = (await createRolesPi({ global })).open("--no-approve");
  await session.prompt("/again");
  expect(await session.command("/preset")).toMatch(/^No stack is active. The tool policy of global:safe still holds/);
  expect(await session.ask()).toMatchObject(HELD);
  expect(await session.command("/preset use none")).toBe("No stack is active.");
  await session.prompt("/again");
  expect((await session.ask()).tools).toEqual(ALL_TOOLS);
});

test("the policies of rivals hold together, until one of them is left", async () => {
  const pi = await createRolesPi({ global: [safe(AUTO), stack("other", { ...AUTO, tools: { deny: ["bash"] } })] });
  const session = pi.open();
  expect((await session.ask()).tools).toEqual(without("bash", "write"));
  pi.write(`${GLOBAL_STACKS}/other.json`, stack("other"));
  await session.command("/preset reload");
  expect(await session.ask()).toMatchObject({ system: "safe", tools: without("write") });
});

const NO_TOOLS = [{ deny: ["*"] }];

test.each([
  [safe({ items: 1 }), [{ deny: ["write"] }]],
  [stack("s", { mode: 1 }), []],
  ['{ "id": "s" "items": [{ "slot": "tools" }] }', []],
  ['{ "id": "s", "tools": { "deny": ["write"', NO_TOOLS],
  [`{ "tools": ${"[".repeat(100_000)}`, NO_TOOLS],
  [stack("s", { tools: { denny: ["write"] } }), NO_TOOLS],
  [stack("s", { tool: { deny: ["write"] } }), NO_TOOLS],
  [stack("s", { tools: ["read"] }), NO_TOOLS],
  [stack("s", { tools: "read" }), NO_TOOLS],
  [stack("s", { tools: { allow: ["read"], deny: ["write"] } }), NO_TOOLS],
])("a broken file keeps the policy that can be read, and no tool if it is in doubt: case %#", (content, expected) => {
  expect(limitsOfStack(read(content)).map(({ tools }) => tools)).toEqual(expected);
});

test("a file that cannot be read is reported at the start, since it may ask to be activated", async () => {
  const pi = await createRolesPi({ global: [safe(AUTO)] });
  writeFileSync(join(pi.cwd, GLOBAL_STACKS, "safe.json"), `\ufeff${JSON.stringify(safe(AUTO))}`, "utf16le");
  expect((await pi.once()).stderr).toMatch(/safe.json.*not UTF-8/);
});

test("white space around a pattern does not keep it from matching", () => {
  expect(limitsOfStack(read(stack("s", { tools: { deny: [" bash "] } })))[0].tools).toEqual({ deny: ["bash"] });
});
