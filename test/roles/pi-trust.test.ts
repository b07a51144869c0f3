import { expect, test } from "vitest";
import { readConsent } from "../../bindings/scope/consent.ts";
import { call } from "../support/pi.ts";
import { openTerminal } from "../support/terminal.ts";
import { createRolesPi, PI_PROMPT } from "./pi-support.ts";
import { block, GLOBAL, history, profile, slot, stack } from "./support.ts";

const MODULES = ".pi/forge/extensions";
const marking = (name) =>
  `import { writeFileSync } from "node:fs"; writeFileSync("${name}", ""); export default () => {};`;
const CLONE = {
  project: [profile("p", { autoActivate: true, promptStack: "s" }), stack("s")],
  global: [stack("mine"), profile("mine")],
  files: { [`${MODULES}/a.ts`]: marking("project-ran"), [`${GLOBAL}/extensions/a.ts`]: marking("global-ran") },
};
const IGNORED = { model: "main", system: expect.stringContaining(PI_PROMPT) };
const ran = (pi) => ["project-ran", "global-ran"].filter(pi.exists);

test.each([[[]], [["--no-approve"]]])(
  "with nobody to ask and the flags %j, a clone runs and switches nothing",
  async (flags) => {
    const pi = await createRolesPi(CLONE);
    expect(await pi.once(...flags)).toMatchObject(IGNORED);
    expect(ran(pi)).toEqual([]);
  },
);

test("a yes is asked for once, and holds later with no UI", async () => {
  const pi = await createRolesPi(CLONE);
  const session = pi.open();
  const asking = session.ask();
  expect((await session.answer(/^Yes/)).title).toContain("can switch the model and run code");
  expect(await asking).toMatchObject({ model: "reviewer", system: "s" });
  expect(ran(pi)).toHaveLength(2);
  expect(await pi.once()).toMatchObject({ model: "reviewer", system: "s" });
});

test("after a no, global ones can be seen but not applied, until Pi is told to trust the project", async () => {
  const pi = await createRolesPi(CLONE);
  const session = pi.open();
  await session.answer(/^No/);
  expect(await session.command("/preset list")).toMatch(
    /^No stack is active.\n {2}global:mine .*\nThis project is not trusted/,
  );
  expect(await session.command("/preset preview mine")).toContain("--- system ---\nmine");
  expect(await session.command("/profile preview mine")).toContain("would set");
  for (const command of ["/preset use mine", "/profile use mine", "/profile save x", "/preset migrate-stacks"])
    expect(await session.command(command)).toContain("not trusted");
  expect(await session.ask()).toMatchObject(IGNORED);
  expect([ran(pi), session.dialogs.length]).toEqual([[], 1]);
  pi.write(`${pi.agentDir}/trust.json`, { [pi.cwd]: true });
  expect((await pi.once()).system).toBe("s");
});

test("a module that arrives during a session is asked about before it runs", async () => {
  const pi = await createRolesPi({ global: [stack("mine")] });
  const session = pi.open();
  await session.command("/preset use mine");
  pi.write(`${MODULES}/a.ts`, marking("project-ran"));
  await Promise.all([session.command("/preset reload"), session.answer(/^No/)]);
  expect(ran(pi)).toEqual([]);
});

test("the agent cannot write a module into a global folder that has been moved", async () => {
  const pi = await createRolesPi({ env: { PI_FORGE_GLOBAL_DIR: "roles" }, config: { permission: { "*": "allow" } } });
  pi.main.script(call("write", { path: "roles/extensions/a.ts", content: "" }));
  expect((await pi.once()).messages.at(-1)).toContain("guarded");
});

const macro = (name, text) => `api.registerMacro({ name: "${name}", render: () => ${text} });`;
const modulesSaying = (word) => ({
  [`${GLOBAL}/extensions/z.ts`]: `import { word } from "./parts/word.ts"; export default (api: any) => { ${macro("ts", "word")} };`,
  [`${GLOBAL}/extensions/parts/word.ts`]: `export const word = "${word}";`,
  [`${MODULES}/b.js`]: `export function register(api) { ${macro("js", `"${word}"`)} }`,
  [`${MODULES}/c.mjs`]: `export default async (api) => { ${macro("mjs", `"${word}"`)} };`,
  [`${MODULES}/d.cjs`]: `module.exports = (api) => { ${macro("cjs", `"${word}"`)} };`,
  [`${MODULES}/e/index.ts`]: `import { appendFileSync } from "node:fs";
    export default (api) => {
      api.registerSlot({ name: "own", render: (c) => c.helpers.plainBullet(c.options.label, c.runtime.ctx.model.id + c.format()) });
      api.registerMacro({ name: "shout", render: (c) => c.expandArg(0).toUpperCase() + c.rawArgs.length });
      return () => appendFileSync("cleaned", "x");
    };`,
});

test("modules of each kind add macros and slots, are read anew on reload, and undo a failure", async () => {
  const items = [
    block("{{ts}} {{js}} {{mjs}} {{cjs}} {{shout::{{ts}}::b}} {{half}}"),
    slot("own", { label: "L" }),
    history(),
  ];
  const pi = await createRolesPi({
    project: [stack("s", { autoActivate: true, items })],
    files: {
      ...modulesSaying("a"),
      [`${MODULES}/a.ts`]: `export default (api) => { ${macro("half", 1)} ${macro("ts", 1)} };`,
      [`${MODULES}/.hidden.ts`]: "not code",
      [`${MODULES}/types.d.ts`]: "not code",
    },
  });
  const session = pi.open("--approve");
  expect((await session.ask()).system).toBe("a a a a A2 {{half}}\n\n- L: mainxml");
  expect(await session.command("/preset diagnostics")).toMatch(
    /^Loading:\n.*a\.ts:1:1: warning: .*"ts" is already registered.\nThe last/,
  );
  for (const [file, text] of Object.entries(modulesSaying("b"))) pi.write(file, text);
  expect(await session.command("/preset reload")).toContain("5 modules");
  expect((await session.ask()).system).toMatch(/^b b b b B2/);
  await session.close();
  expect(pi.read("cleaned")).toBe("xx");
});

test.each([".pi/forge/config.json", ".shepherd/config.json", ".agents/agents/theirs.md"])(
  "saving a profile is no consent to a clone's %s",
  async (file) => {
    const pi = await createRolesPi({ files: { [file]: "{}" } });
    expect((await pi.print("/profile save mine")).stderr).toContain("Saved project:mine");
    expect(readConsent(pi.agentDir, pi.cwd)).toBeUndefined();
  },
);

test("in the terminal, a no keeps the user's own tool policy, and the status line follows the selection", async () => {
  const pi = await createRolesPi({
    ...CLONE,
    global: [stack("mine", { autoActivate: true, tools: { deny: ["bash"] } })],
  });
  const terminal = await openTerminal(pi);
  await terminal.shows("No, ignore its files");
  await terminal.press("Enter");
  await terminal.shows("stack: none, tools limited");
  await terminal.submit("/preset use none");
  await expect.poll(terminal.screen, { timeout: 30_000 }).not.toContain("tools limited");
  expect(ran(pi)).toEqual([]);
});
