import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { bash, call, createPi } from "../support/pi.ts";
import { openTerminal } from "../support/terminal.ts";

test("a new user gets from no config to a saved rule and a reviewer, on an 80x24 terminal", async () => {
  const pi = await createPi();
  pi.main.script(bash("ls && touch a"), bash("touch b"), bash("mkdir c"));
  const terminal = await openTerminal(pi);
  await terminal.submit("Make some files.");
  await terminal.shows(/Run this command\?.*ls && touch a.*Pattern: touch \*/s);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the part that asks is styled apart from the rest.
  expect(terminal.screen("-e")).toMatch(/ls && (?:\x1b\[[\d;]*m)+touch a/);
  await terminal.press("g");

  await terminal.shows("Pattern: mkdir *");
  await terminal.press("m");
  await terminal.shows("Note for the agent");
  await terminal.submit("No folders.");
  await terminal.shows(/Their note: No folders\..*Done\./s);
  expect(["a", "b", "c"].map(pi.exists)).toEqual([true, true, false]);
  expect(JSON.parse(pi.read(pi.configFile))).toEqual({ permission: { bash: { "touch *": "allow" } } });

  terminal.type("/perm se");
  await terminal.shows("Choose a reviewer");
  await terminal.submit("tup");
  await terminal.shows("Which model");
  await terminal.press("Down", "Enter");
  await terminal.shows("Add the reference policy");
  await terminal.press("Enter");
  await terminal.shows("scripted/reviewer reviews");
  expect(JSON.parse(pi.read(pi.configFile)).permission.bash).toMatchObject({ "touch *": "allow", "sudo *": "ask" });
});

test("a long input scrolls inside the dialog, which opens at the part that asks", async () => {
  const pi = await createPi();
  const content = Array.from({ length: 5000 }, (_, index) => `line ${index}`).join("\n");
  pi.main.script(bash(`${"ls\n".repeat(80)}touch a\necho ${"宽".repeat(5000)}`), call("write", { path: "b", content }));
  const terminal = await openTerminal(pi);
  await terminal.submit("Go.");
  await terminal.shows(/Run this command\?.*\n touch a\n.*rows 80-.*Allow once.*Deny with a note/s);
  await terminal.press("Escape");
  await terminal.shows(/Create this file\?.*\+line 0\n.*Allow once/s);
  await terminal.press("End");
  await terminal.shows(/Create this file\?.*\+line 4999\n.*Allow once/s);
  await terminal.press("y");
  await terminal.shows("Done.");
  expect(["a", "b"].map(pi.exists)).toEqual([false, true]);
});

test("keys typed while the dialog opens do not answer it", async () => {
  const pi = await createPi();
  const { promise: typing, resolve: startTyping } = Promise.withResolvers();
  pi.main.script(() => typing.then(() => bash("touch a")));
  const terminal = await openTerminal(pi);
  await terminal.submit("Go.");
  startTyping();
  while (!terminal.screen().includes("Allow once")) {
    terminal.type("y");
    await setImmediate();
  }
  terminal.type("yy");
  await terminal.press("n");
  await terminal.shows("Done.");
  expect(pi.exists("a")).toBe(false);
});

test("/perm completes the grants to revoke and the models to set up", async () => {
  const pi = await createPi();
  pi.main.script(bash("touch a"));
  const terminal = await openTerminal(pi);
  await terminal.submit("Go.");
  await terminal.shows("Pattern: touch *");
  await terminal.press("s");
  await terminal.shows(/Done\..*1 grant/s);
  terminal.type("/perm revoke ");
  await terminal.shows(/→ 1 +bash: touch \*/);
  await terminal.press("Tab");
  await terminal.press("Enter");
  await terminal.shows("Revoked bash: touch *");
  terminal.type("/perm setup rev");
  await terminal.shows("→ scripted/reviewer");
});
