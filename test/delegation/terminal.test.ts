import { expect, test } from "vitest";
import { bash, hang } from "../support/pi.ts";
import { openTerminal } from "../support/terminal.ts";
import { createFamily, delegate, done, eventually, spawn, textOf, wait } from "./family.ts";

const PROJECT = ".shepherd/config.json";
const USER = "../home/.pi/agent/pi-shepherd/config.json";

test("the menu activates, changes and parks a project's settings, and they take effect, on an 80x24 terminal", async () => {
  const pi = await createFamily({ shepherd: { timeout: 7 } });
  const json = (file) => JSON.parse(pi.read(file));
  const terminal = await openTerminal(pi);
  await terminal.submit("/shepherd");
  await terminal.shows(/projectScope +user\n.*confirmProjectAgents \(user only\) +on.*timeout +7 min.*Type to search/s);
  await terminal.press("Enter");
  await terminal.shows(
    /Created \.shepherd\/config\.json.*!\.shepherd\/config\.json.*projectScope +project\n.*timeout +20 min/s,
  );
  await terminal.press("Down", "Down", "Enter", "Down", "Enter");
  await terminal.shows(/includeBundledAgents +off\n.*\(user only\) +off.*A trust decision/s);
  expect(json(PROJECT)).toMatchObject({ projectScope: true, includeBundledAgents: false });
  expect(json(PROJECT)).not.toHaveProperty("confirmProjectAgents");
  expect(json(USER)).toMatchObject({ confirmProjectAgents: false, includeBundledAgents: true, timeout: 7 });
  await terminal.press("Escape");
  await eventually(() => expect(terminal.screen()).not.toContain("Type to search"));
  await terminal.submit("/shepherd agents");
  await terminal.shows("There are no agents.");

  await terminal.submit("/shepherd settings");
  await terminal.shows(/projectScope +project/);
  await terminal.press("Enter");
  await terminal.shows(/user \(project file dormant\)\n.*includeBundledAgents +on.*timeout +7 min/s);
  expect(json(PROJECT)).toMatchObject({ projectScope: false, includeBundledAgents: false });
  await terminal.press("Enter");
  await terminal.shows(/projectScope +project\n.*includeBundledAgents +off/s);
  await terminal.submit("fieldn");
  await terminal.shows(/next session.*fieldnotes +off/s);
});

test("the widget shows each child with its directory's marker, and gives way to a dialog", async () => {
  const pi = await createFamily({ files: { [`sub/${PROJECT}`]: { projectScope: true, emojiSheep: false } } });
  const { promise: seen, resolve: goOn } = Promise.withResolvers();
  const label = `\x1b[2J${"宽".repeat(50)}`;
  pi.parent.script(
    [spawn("worker"), spawn("scout", { label: "b", cwd: "sub" }), spawn("planner", { label })],
    [delegate("Touch."), delegate("Stall.", { target: "b" })],
    wait({ id: ["a", "b"] }),
  );
  pi.child.fallback = (request) => {
    if (textOf(request.messages[1]).includes("Stall.")) return hang();
    return request.messages.length > 2 ? done() : seen.then(() => bash("touch a"));
  };
  const terminal = await openTerminal(pi);
  expect(terminal.screen()).not.toContain("Agents:");
  await terminal.submit("Go.");
  await terminal.shows(/● \d\d:\d\d b scout-\w+ +o +working │/);
  const column = () => /a worker-\w+ +🐑/.exec(terminal.screen())[0].length;
  const screen = await terminal.shows(/Agents: 3 active.*🐑/s);
  expect(screen).toMatch(/○ \d\d:\d\d \\u\{1b\}\[2J宽+… +idle │/);
  const before = column();
  await eventually(() => expect(column()).toBeLessThan(before));

  goOn();
  expect(await terminal.shows(/Child worker-\w+: Run this command\?.*Deny with a note/s)).not.toContain("Agents:");
  await terminal.press("y");
  await terminal.shows(/2 active, 1 finished.*✓ .* completed │/s);
  await terminal.press("Escape");
  await terminal.shows(/3 finished.*cancelled │/s);
  pi.expectNoChildren();
  await terminal.submit("/shepherd prune");
  expect(await terminal.shows("Cleared 3")).not.toContain("Agents:");
});

test("a profile's plan and its whole prompt can be read before approving, and Escape ends the run", async () => {
  const profile = {
    schemaVersion: 1,
    type: "pi-forge.agent-profile",
    id: "a",
    model: { provider: "scripted", id: "main" },
    thinkingLevel: "low",
    promptStack: null,
  };
  const files = {
    "../home/.pi/forge/agent-profiles/a.json": profile,
    "../home/.pi/forge/config.json": { subagents: { profiles: { a: { enabled: true } } } },
  };
  const pi = await createFamily({ shepherd: null, files });
  pi.child.fallback = hang;
  const terminal = await openTerminal(pi);
  await terminal.submit("/forge-agent run a Find the parser.");
  await terminal.shows(/Hand this task to global:a\?.*fingerprint.*Find the parser\..*y Approve/s);
  await terminal.press("v");
  await terminal.shows(/\[system\].*rows 1-/s);
  await terminal.press("End");
  await terminal.shows(/\[user\]\n Find the parser\./);
  await terminal.press("y");
  await terminal.shows(/global-a-\w+ .*working/);
  await terminal.press("Escape");
  await terminal.shows("global:a: cancelled");
  pi.expectNoChildren();
});
