import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { asLines, times } from "../history/support.ts";
import { bash, createPi } from "../support/pi.ts";
import { CLI } from "../support/setup.mjs";
import { openTerminal } from "../support/terminal.ts";

const PROJECT_CONFIG = ".pi/extensions/pi-permission-guardian/config.json";

async function withLog(commands, fields = {}) {
  const pi = await createPi();
  const lines = commands.map((command) => ({ tool: "bash", input: { command }, ...fields }));
  pi.write(join(pi.logFolder, `guardian-${new Date().toISOString().slice(0, 10)}.jsonl`), asLines(lines));
  return pi;
}

test("what was approved is suggested, what was denied is not, and a yes ends the questions", async () => {
  const pi = await createPi();
  pi.main.script(...["touch a", "touch b", "mkdir c", "mkdir d", "mkdir e"].map((command) => bash(command)));
  const rpc = pi.rpc();
  const prompt = rpc.prompt("Go.");
  for (const choice of [...times(4, "Allow once"), "Deny"]) await rpc.answer(choice);
  await prompt;

  for (const history of [pi.logFolder, join(pi.agentDir, "sessions")]) {
    const args = [CLI, "suggest", history];
    const { stdout, stderr } = spawnSync(process.execPath, args, { env: pi.env, encoding: "utf8" });
    expect([stderr, stdout]).toEqual(["", expect.stringMatching(/Of 5 calls.* 1 allow rule .*\n +2 +bash: touch \*/)]);
  }

  const command = rpc.command("/perm suggest");
  expect((await rpc.answer("Always everywhere")).title).toMatch(/1 of 1\nbash: touch \*\n.*saves 2 interruptions/);
  expect(await command).toContain("Added 1 rule.");
  pi.main.script(bash("touch f"));
  await rpc.prompt("Again.");
  expect(pi.exists("f")).toBe(true);
  expect(await rpc.command("/perm suggest")).toContain("no rule to suggest");
});

test("each rule takes a yes of its own, and goes where that says", async () => {
  const pi = await withLog([...times(5, "tsc"), ...times(4, "go vet"), ...times(3, "pytest"), ...times(2, "jest")]);
  const rpc = pi.rpc();
  const command = rpc.command("/perm suggest");
  for (const choice of ["Always in this project", "Skip this rule", "Always in this project", undefined])
    await rpc.answer(choice);
  expect(await command).toContain("Added 2 rules.");
  expect(JSON.parse(pi.read(PROJECT_CONFIG)).permission.bash).toEqual({ "tsc *": "allow", "pytest *": "allow" });
  expect(pi.exists(pi.configFile)).toBe(false);
});

test("another workspace's calls suggest nothing here", async () => {
  const pi = await withLog(times(3, "tsc"), { cwd: "/elsewhere" });
  expect(await pi.rpc().command("/perm suggest")).toContain("Of 0 calls");
});

test("with no UI the rules are only listed", async () => {
  const pi = await withLog(times(3, "tsc"));
  expect((await pi.print("/perm suggest")).stderr).toContain("bash: tsc *");
  expect([pi.configFile, PROJECT_CONFIG].map(pi.exists)).toEqual([false, false]);
});

test("in the terminal, Enter alone skips a rule", async () => {
  const pi = await withLog([...times(3, "tsc"), ...times(2, "go vet")]);
  const terminal = await openTerminal(pi);
  await terminal.submit("/perm suggest");
  await terminal.shows("Rule 1 of 2");
  await terminal.press("Enter");
  await terminal.shows(/Rule 2 of 2\s+bash: go vet \*/);
  await terminal.press("Down", "Down", "Enter");
  await terminal.shows("Added 1 rule.");
  expect(JSON.parse(pi.read(pi.configFile))).toEqual({ permission: { bash: { "go vet *": "allow" } } });
});

test("/perm status reports a dead rule", async () => {
  const pi = await createPi({ config: { permission: { bash: { "rm -rf *": "deny", "rm *": "ask" } } } });
  expect(await pi.rpc().command("/perm status")).toMatch(/config\.json:4:7: warning: "rm -rf \*" is dead/);
});
