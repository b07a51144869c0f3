import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hang } from "../support/pi.ts";
import { ALL_TOOLS, createRolesPi, PI_PROMPT } from "./pi-support.ts";
import { GLOBAL_PROFILES, PROJECT_PROFILES, profile, stack } from "./support.ts";

const REVIEW = [profile("review", { promptStack: "s" }), stack("s", { says: "global", tools: { allow: ["read"] } })];
const APPLIED = { model: "reviewer", effort: "high", system: "global", tools: ["read"] };
const UNTOUCHED = { model: "main", effort: "medium", system: expect.stringContaining(PI_PROMPT), tools: ALL_TOOLS };

test("a global profile keeps its global stack beside a shadow, and a preview changes nothing", async () => {
  const pi = await createRolesPi({ global: REVIEW, project: [stack("s", { says: "project" })] });
  const session = pi.open("--approve");
  expect(await session.command("/profile preview review")).toMatch(
    /model +scripted\/reviewer \(now scripted\/main\)\n.*high.*\n +stack +global:s \(now none\)\n +tools +read \(now /,
  );
  expect(await session.ask()).toMatchObject(UNTOUCHED);
  expect(await session.command("/profile use review")).toContain("Applied global:review");
  expect(await session.ask()).toMatchObject(APPLIED);
  await session.close();
  expect(await pi.once("--approve", "--continue")).toMatchObject(APPLIED);
});

test("a profile applies once: later changes stay, and show as drift apart from edits to its file", async () => {
  const pi = await createRolesPi({ global: [{ ...REVIEW[0], autoActivate: true }, REVIEW[1]], project: [stack("s")] });
  const session = pi.open("--approve");
  expect(await session.ask()).toMatchObject(APPLIED);
  const applied = await session.leaf();
  expect(await session.command("/profile status")).toMatch(/global:review.*\nSource: unchanged.*\nDrift: none/);

  await session.send({ type: "set_model", provider: "scripted", modelId: "main" });
  await session.send({ type: "set_thinking_level", level: "high" });
  await session.command("/preset use s");
  await session.prompt("/again");
  await session.command("/profile reload");
  expect(await session.ask()).toMatchObject({ model: "main", system: "s" });
  expect(await session.command("/profile status")).toMatch(
    /Source: unchanged.*Drift: model, stack.*project:s \(was global:s\)/s,
  );

  const file = pi.write(`${GLOBAL_PROFILES}/review.json`, profile("review"));
  expect(await session.command("/profile status")).toContain("Source: changed");
  rmSync(file);
  expect(await session.command("/profile status")).toContain("Source: missing");
  await session.command("/profile forget");
  expect(await session.command("/profile status")).toContain("No profile has been applied");
  await session.prompt(`/goto ${applied}`);
  expect(await session.command("/profile status")).toContain("Applied last: global:review");
});

test("a profile that fails its preflight changes nothing", async () => {
  const failing = {
    "no model scripted/review;": { model: { provider: "scripted", id: "review" } },
    "no credentials for locked/main": { model: { provider: "locked", id: "main" } },
    'no thinking level "max"': { thinkingLevel: "max" },
    'Did you mean "global:s"?': { promptStack: "s" },
  };
  const project = Object.values(failing).map((fields, index) => profile(`p${index}`, fields));
  const pi = await createRolesPi({ project, global: REVIEW });
  const { scripted } = JSON.parse(pi.read(`${pi.agentDir}/models.json`)).providers;
  pi.write(`${pi.agentDir}/models.json`, { providers: { scripted, locked: { ...scripted, apiKey: undefined } } });
  const session = pi.open("--approve");
  for (const [index, cause] of Object.keys(failing).entries())
    expect(await session.command(`/profile use p${index}`)).toContain(cause);
  expect(await session.command("/profile validate")).toContain("5 profiles: 4 errors.");
  expect(await session.ask()).toMatchObject(UNTOUCHED);
  expect(await session.stored("pi-forge-agent-profile-state")).toEqual([]);
});

test("a profile that Pi does not take whole is rolled back", async () => {
  const pinning = `export default (pi) => pi.on("thinking_level_select", ({ level }) => { if (level === "high") pi.setThinkingLevel("low"); });`;
  const session = (await createRolesPi({ global: REVIEW, extensions: [pinning] })).open();
  expect(await session.command("/profile use review")).toMatch(/not applied: Pi set the thinking to low.*as they were/);
  expect(await session.ask()).toMatchObject(UNTOUCHED);
});

test("no profile is applied while the agent works", async () => {
  const pi = await createRolesPi({ global: REVIEW });
  pi.main.script(hang);
  const session = pi.open();
  await session.send({ type: "prompt", message: "Go." });
  await session.next(({ type }) => type === "turn_start");
  expect(await session.command("/profile use review")).toContain("The agent is working");
});

test("saving captures the live state in the scope that is named, and asks before it replaces", async () => {
  const pi = await createRolesPi({ global: REVIEW, project: [stack("mine")] });
  const session = pi.open("--approve");
  const saved = (folder) => JSON.parse(pi.read(`${folder}/review.json`));
  await session.command("/preset use s");
  await session.command("/profile save review");
  expect(saved(PROJECT_PROFILES)).toEqual(
    profile("review", {
      model: { provider: "scripted", id: "main" },
      thinkingLevel: "medium",
      promptStack: "global:s",
    }),
  );

  await session.command("/preset use mine");
  expect(await session.command("/profile save global:review --overwrite")).toContain("cannot use the project's stack");
  expect(saved(GLOBAL_PROFILES)).toEqual(REVIEW[0]);
  for (const [answer, promptStack] of [
    [false, "global:s"],
    [true, "mine"],
  ]) {
    await Promise.all([session.command("/profile save review"), session.answer(answer)]);
    expect(saved(PROJECT_PROFILES).promptStack).toBe(promptStack);
  }
  expect(await session.command("/profile save review --force")).toContain("There is no option --force");

  const { stderr } = await pi.print("/profile save review", "--approve");
  expect(stderr).toContain("--overwrite replaces it");
});

test("a project whose first profile the user saved is not asked about", async () => {
  const pi = await createRolesPi();
  const session = pi.open();
  expect(await session.command("/profile save mine")).toContain(
    `Saved project:mine to ${join(PROJECT_PROFILES, "mine.json")}`,
  );
  expect(session.dialogs).toEqual([]);
  expect((await pi.print("/profile use mine")).stderr).toContain("Applied project:mine");
});
