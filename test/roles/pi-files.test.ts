import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { CLI } from "../support/setup.mjs";
import { createRolesPi } from "./pi-support.ts";
import { GLOBAL_STACKS, LEGACY_STACKS, PROJECT_STACKS, profile, stack } from "./support.ts";

const PRESET = {
  prompts: [
    { identifier: "main", role: "system", content: "Be {{char}}." },
    { identifier: "chatHistory", marker: true },
  ],
  prompt_order: [1, 2].map((id) => ({
    character_id: id,
    order: [{ identifier: "main" }, { identifier: "chatHistory" }],
  })),
};

test("an imported preset is written with its report, and is not active until it is used", async () => {
  const pi = await createRolesPi({ files: { "My Tale.json": PRESET } });
  const session = pi.open();
  expect(await session.command("/preset import-silly My Tale.json")).toContain("Give a character ID: 1, 2");
  expect(await session.command('/preset import-silly "My Tale.json" 2 --dry-run')).toContain("## Left out");
  expect(pi.exists(".pi")).toBe(false);
  expect(await session.command("/preset import-silly My Tale.json 2")).toContain("Imported 2 items");
  expect(pi.read(".pi/forge/import-reports/my-tale.md")).toContain("`char` has a placeholder");
  expect((await session.ask()).system).not.toBe("Be Assistant.");
  await session.command("/preset use my-tale");
  expect((await session.ask()).system).toBe("Be Assistant.");
  expect((await pi.print("/preset import-silly My Tale.json 2")).stderr).toContain("--overwrite replaces it");
});

test("a legacy stack stays active while it is migrated", async () => {
  const pi = await createRolesPi({ files: { [`${LEGACY_STACKS}/old.json`]: stack("old", { autoActivate: true }) } });
  const session = pi.open("--approve");
  expect(await session.command("/preset migrate-stacks --dry-run")).toContain("old.json: copied");
  expect(pi.exists(".pi/forge")).toBe(false);
  await session.command("/preset migrate-stacks --delete-legacy");
  expect([PROJECT_STACKS, LEGACY_STACKS].map((folder) => pi.exists(`${folder}/old.json`))).toEqual([true, false]);
  expect((await session.ask()).system).toBe("old");
});

test("/preset validate reads the file as it is now, and shows its text as text", async () => {
  const pi = await createRolesPi({ global: [stack("a", { name: "\x1b[2J" })] });
  const session = pi.open();
  expect(await session.command("/preset status")).toContain("\\u{1b}[2J");
  expect(await session.command("/preset validate a")).toBe("global:a: no problems.");
  pi.write(`${GLOBAL_STACKS}/a.json`, '{\n"id" "a"}');
  expect(await session.command("/preset validate")).toMatch(
    /^~.*a\.json:2:6: error: Syntax error.*\n1 stack: 1 error\.$/,
  );
});

test("wicket validate checks stacks, profiles and the way from one to the other, and runs no module", async () => {
  const files = { ".pi/forge/extensions/a.mjs": "process.exit(7);" };
  const { cwd, env } = await createRolesPi({
    files,
    project: [profile("p", { promptStack: "s" })],
    global: [stack("s")],
  });
  const validate = (...flags) =>
    spawnSync(process.execPath, [CLI, "validate", ...flags], { cwd, env, encoding: "utf8" });
  expect(validate()).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/stack global:s, valid.*agent-profiles is not loaded/s),
  });
  expect(validate("--trust-project")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/p\.json:10:18: error: There is no stack "project:s".*profile project:p, unusable/s),
  });
  expect(JSON.parse(validate("--trust-project", "--json").stdout).files).toHaveLength(2);
});

test("with no stacks or profiles, none of their code is loaded until a command needs it", async () => {
  const spy = `import { appendFileSync } from "node:fs";
    import { registerHooks } from "node:module";
    registerHooks({ load(url, context, next) {
      const loaded = next(url, context);
      if (String(loaded.source).includes("// bindings/roles/")) appendFileSync("loaded", url);
      return loaded;
    } });`;
  const pi = await createRolesPi({ files: { "spy.mjs": spy }, env: { NODE_OPTIONS: "--import ./spy.mjs" } });
  const session = pi.open();
  await session.ask();
  const { entries } = (await session.send({ type: "get_entries" })).data;
  expect([pi.exists("loaded"), entries.some(({ customType }) => /forge|tool/.test(customType))]).toEqual([
    false,
    false,
  ]);
  expect(await session.command("/preset")).toContain("There are no prompt stacks");
  expect(pi.exists("loaded")).toBe(true);
});
