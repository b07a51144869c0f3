import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  changeSetting,
  DEFAULTS,
  deactivateProjectScope,
  loadSettings,
  readProjectFile,
  saveProjectSettings,
  saveUserSettings,
  settingsFileSchema,
} from "../../bindings/delegation/settings.ts";
import { jsonSchema } from "../../bindings/policy/config/json-schema.ts";
import { folders } from "./folders.ts";

const USER = "agent/pi-shepherd/config.json";
const LEGACY = "agent/pi-shepherd/settings.json";
const PROJECT = "app/.shepherd/config.json";
const { confirmProjectAgents: _, ...SHARED } = DEFAULTS;

function workspace(files) {
  const made = folders(files);
  return { ...made, load: () => loadSettings(made.agentDir, made.cwd) };
}

test("with no files, the built-in defaults apply", () => {
  expect(workspace({}).load()).toEqual({
    agentScope: "user",
    includeBundledAgents: true,
    confirmProjectAgents: true,
    keepOpen: true,
    stayOpen: false,
    fieldnotes: true,
    emojiSheep: true,
    timeout: 20,
    staleWaitThreshold: 5,
    projectScope: false,
  });
});

test("an active project takes nothing from the user's values, and affects no other directory", () => {
  const { load, agentDir, cwd } = workspace({
    [USER]: { keepOpen: false, timeout: 7, stayOpen: true },
    [PROJECT]: { projectScope: true, timeout: 30, stayOpen: "yes" },
  });
  expect(load()).toEqual({ ...DEFAULTS, timeout: 30, projectScope: true });
  expect(loadSettings(agentDir, join(cwd, "src"))).toMatchObject({ timeout: 7, projectScope: false });
  expect(loadSettings(agentDir)).toMatchObject({ timeout: 7, projectScope: false });
});

test.each([
  ["malformed", '{"projectScope": true, "timeout": 30'],
  ["keyless", { timeout: 30 }],
  ["false", { projectScope: false, timeout: 30 }],
  ["invalid", { projectScope: "true", timeout: 30 }],
  ["list", [{ projectScope: true }]],
  ["false and legacy", { projectScope: false, settingsScope: "project", timeout: 30 }],
])("a %s project file is dormant, whatever the user's old scope key says", (_, content) => {
  const { load } = workspace({
    [USER]: { timeout: 7, settingsScope: "project", projectScope: true },
    [PROJECT]: content,
  });
  expect(load()).toEqual({ ...DEFAULTS, timeout: 7, projectScope: false });
});

test("a legacy project file is active, and a save gives it the boolean form", () => {
  const { load, agentDir, cwd, json } = workspace({
    [PROJECT]: { settingsScope: "project", timeout: 600000, confirmProjectAgents: false },
  });
  expect(load()).toMatchObject({ timeout: 10, projectScope: true });
  changeSetting(agentDir, cwd, "stayOpen", true);
  expect(json(PROJECT)).toEqual({ ...SHARED, timeout: 10, stayOpen: true, projectScope: true });
});

test("confirmProjectAgents is the user's alone, to read and to save", () => {
  const { load, agentDir, cwd, json } = workspace({ [PROJECT]: { projectScope: true, confirmProjectAgents: false } });
  expect(load().confirmProjectAgents).toBe(true);
  expect(readProjectFile(cwd).source.diagnostics).toMatchObject([
    { line: 3, message: expect.stringContaining("is ignored") },
  ]);
  changeSetting(agentDir, cwd, "confirmProjectAgents", false);
  expect(json(USER)).toEqual({ ...DEFAULTS, confirmProjectAgents: false });
  saveProjectSettings(cwd, { confirmProjectAgents: true });
  expect(json(PROJECT)).not.toHaveProperty("confirmProjectAgents");
  expect(load()).toMatchObject({ confirmProjectAgents: false, projectScope: true });
});

test("settings.json is renamed once, and stays where config.json exists", () => {
  const { load, root, write } = workspace({ [LEGACY]: { timeout: 3 } });
  expect(load().timeout).toBe(3);
  expect([LEGACY, USER].map((file) => existsSync(join(root, file)))).toEqual([false, true]);
  write(LEGACY, { timeout: 4 });
  expect(load().timeout).toBe(3);
  expect(existsSync(join(root, LEGACY))).toBe(true);
});

test.each([
  [600000, 10],
  [1000, 1],
  [999, 999],
  [0.5, 0.5],
  [0, 20],
  [-5, 20],
  ["10", 20],
  [null, 20],
])("a timeout of %j is %d minutes", (timeout, minutes) => {
  const { load } = workspace({ [USER]: { timeout, staleWaitThreshold: 6000 } });
  expect(load()).toMatchObject({ timeout: minutes, staleWaitThreshold: 6000 });
});

test("a user save strips the scope keys, converts the timeout, and keeps comments", () => {
  const { agentDir, json, read } = workspace({
    [USER]:
      '{\r\n  "settingsScope": "project",\r\n  "timeout": 120000, // slow network\r\n  "projectScope": true\r\n}\r\n',
  });
  saveUserSettings(agentDir, { keepOpen: false });
  expect(json(USER)).toEqual({ ...DEFAULTS, timeout: 2, keepOpen: false });
  expect(read(USER)).toMatch(/^\{\r\n {2}"timeout": 2, \/\/ slow network\r\n/);
});

test("activation creates a whole file, or keeps the values parked in one", () => {
  const { cwd, json, write } = workspace({ [USER]: { keepOpen: false } });
  expect(saveProjectSettings(cwd)).toBe(true);
  expect(json(PROJECT)).toEqual({ ...SHARED, projectScope: true });
  write(PROJECT, { timeout: 30 });
  expect(saveProjectSettings(cwd)).toBe(false);
  expect(json(PROJECT)).toEqual({ ...SHARED, timeout: 30, projectScope: true });
});

test.each([{ projectScope: true }, { settingsScope: "project" }, {}])(
  "deactivating %j writes false and keeps the values",
  (flag) => {
    const { cwd, json, load } = workspace({ [USER]: { timeout: 7 }, [PROJECT]: { ...flag, timeout: 30 } });
    expect(deactivateProjectScope(cwd)).toBe(true);
    expect(json(PROJECT)).toEqual({ timeout: 30, projectScope: false });
    expect(load().timeout).toBe(7);
    expect(deactivateProjectScope(cwd)).toBe(false);
  },
);

test("a missing file is not created by deactivation, and a malformed one is never overwritten", () => {
  const { agentDir, cwd, write, read } = workspace({ [USER]: '{"timeout": 3 "keepOpen": false}' });
  expect(deactivateProjectScope(cwd)).toBe(false);
  expect(existsSync(join(cwd, ".shepherd"))).toBe(false);
  write(PROJECT, '{"timeout": 30');
  expect(deactivateProjectScope(cwd)).toBe(false);
  expect(() => saveProjectSettings(cwd)).toThrow(/config\.json:1:15: Syntax error/);
  expect(() => saveUserSettings(agentDir, {})).toThrow(/config\.json:1:15: Syntax error/);
  expect([read(PROJECT), read(USER)]).toEqual(['{"timeout": 30', '{"timeout": 3 "keepOpen": false}']);
});

test("a project's link cannot lead a save into the user's file", () => {
  const { agentDir, cwd, json } = workspace({ [USER]: { timeout: 3 } });
  symlinkSync(join(agentDir, "pi-shepherd"), join(cwd, ".shepherd"));
  expect(() => saveProjectSettings(cwd)).toThrow(/leads out of/);
  expect(json(USER)).toEqual({ timeout: 3 });
});

test("with this repository's ignore rules, the settings can be committed without the fieldnotes", () => {
  const { cwd, write } = workspace({
    "app/.gitignore": readFileSync(new URL("../../.gitignore", import.meta.url), "utf8"),
  });
  saveProjectSettings(cwd);
  write("app/.shepherd/sessions/note.md", "x");
  execFileSync("git", ["init", "-q"], { cwd });
  const untracked = execFileSync("git", ["ls-files", "--others", "--exclude-standard"], { cwd, encoding: "utf8" });
  expect(untracked).toBe(".gitignore\n.shepherd/config.json\n");
});

test("the committed JSON Schema is current", async () => {
  await expect(jsonSchema("Wicket workspace settings", settingsFileSchema)).toMatchFileSnapshot(
    "../../schemas/workspace-settings.schema.json",
  );
});

test("a timeout of a whole day survives a save of either file", () => {
  const day = { timeout: 86_400_000 };
  const { agentDir, cwd, load } = workspace({ [USER]: day, [PROJECT]: day });
  saveUserSettings(agentDir, { keepOpen: false });
  expect(load()).toMatchObject({ projectScope: false, timeout: 1440 });
  saveProjectSettings(cwd);
  expect(load()).toMatchObject({ projectScope: true, timeout: 1440 });
});

test("the rename does not replace a link whose target is missing", () => {
  const { load, root } = workspace({ [LEGACY]: { timeout: 3 } });
  symlinkSync("../../dotfiles/config.json", join(root, USER));
  load();
  expect(readlinkSync(join(root, USER))).toBe("../../dotfiles/config.json");
});
