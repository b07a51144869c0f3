import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { folders } from "../delegation/folders.ts";
import { temporaryFolder } from "../support/pi.ts";
import { CLI } from "../support/setup.mjs";

const GATE = "agent/extensions/pi-permission-guardian";
const STACK = { schemaVersion: 1, id: "a", items: [] };

const [{ text: PROGRAM }] = buildSync({
  entryPoints: [join(import.meta.dirname, "saves.ts")],
  bundle: true,
  write: false,
  platform: "node",
  format: "esm",
  mainFields: ["module", "main"],
  define: { "import.meta.url": JSON.stringify(pathToFileURL(CLI).href) },
}).outputFiles;

/** Nothing reads a draft that is left behind. */
function filesIn(root) {
  const files = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.endsWith(".tmp"))
    .map(({ parentPath, name }) => join(parentPath, name));
  return new Map(files.map((file) => [file, readFileSync(file, "utf8")]));
}

test.each([
  ["init", {}],
  ["config", { [`${GATE}/config.json`]: "{}" }],
  ["consent", { [`${GATE}/trusted-projects.json`]: { projects: { "/other": false } } }],
  ["stack or profile", { "forge/prompt-stacks/a.json": STACK }],
  ["import report", { "forge/import-reports/a.md": "Old." }],
  ["migration", { "app/.pi/prompt-stacks/a.json": STACK }],
  ["forge config", { "forge/config.json": "{}" }],
  ["user's settings", { "agent/pi-shepherd/config.json": "{}" }],
  ["project's settings", {}],
  ["fieldnote", {}],
])("killed at any step of saving, a process leaves each file old or new: %s", (kind, given) => {
  const { root, write } = folders({});
  const program = join(temporaryFolder(), "saves.mjs");
  writeFileSync(program, PROGRAM);
  const states = [];
  let before: Map<string, string>;
  for (let step = 1, isKilled = true; isKilled; step++) {
    rmSync(root, { recursive: true });
    for (const [path, content] of Object.entries({ "app/README.md": "", ...given })) write(path, content);
    before = filesIn(root);
    const { signal, stderr } = spawnSync(process.execPath, [program, kind, step, root], { encoding: "utf8" });
    expect(stderr).toBe("");
    isKilled = signal !== null;
    states.push(filesIn(root));
  }

  const after = states.pop();
  expect(after).not.toEqual(before);
  expect(states.length).toBeGreaterThan(1);
  for (const state of states) {
    for (const file of new Set([...before.keys(), ...state.keys()]))
      expect([before.get(file), after.get(file)], file).toContain(state.get(file));
    expect(state.size).toBeGreaterThanOrEqual(before.size);
  }
});
