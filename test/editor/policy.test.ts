import { once } from "node:events";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { CONFIG } from "../support/pi.ts";
import { ROOT } from "../support/setup.mjs";
import { eventually, openPage, standalone } from "./support.ts";

const RULES = `{
  // Mine.
  "permission": {
    "path": { "*.secret": "deny" },
    "bash": {
      "make *": "allow", // Always fine.
      "git push *": "ask"
    }
  }
}
`;

const logLine = (command, more = {}) =>
  `${JSON.stringify({ time: "2026-03-02T12:00:00Z", tool: "bash", input: { command }, action: "allow", source: "policy", ...more })}\n`;

async function policyView(options = {}, log = undefined) {
  const served = await standalone({ config: RULES, ...options });
  if (log) served.pi.write(join(served.pi.logFolder, "guardian-2026-03-02.jsonl"), log);
  const ui = await openPage(served.url, { timezoneId: "UTC" });
  const verdict = () => eventually(() => ui.page.locator(".verdict strong").textContent());
  const selection = () => eventually(() => ui.page.evaluate(() => getSelection().toString()));
  return { ...served, ...ui, verdict, selection };
}

test("each unit and path has its action's colour, and a click leads to what decided it", async () => {
  const projectConfig = {
    workingDirectory: { readOnlyCommands: ["tool list"] },
    permission: { bash: { "npm *": "deny" } },
  };
  const { page, paste, list, shows, verdict, selection } = await policyView({ projectConfig });
  await paste("Call", "make all && cat a.secret | git push; npm i; tool list");
  await verdict().toBe("deny");
  const coloured = (action) => page.locator(`.span.${action}`).allTextContents();
  await eventually(() => coloured("allow")).toEqual(["make all", "cat a.secret", "tool list"]);
  expect([await coloured("ask"), await coloured("deny")]).toEqual([["git push"], ["a.secret", "npm i"]]);

  const follow = (text) => list("Votes").getByText(text, { exact: true }).click();
  await follow("git push");
  await selection().toBe('"git push *"');
  await follow("npm i");
  await selection().toBe('"npm *"');
  await follow("tool list");
  await selection().toBe('"tool list"');
  await follow("read a.secret");
  await selection().toBe('"*.secret"');
  await follow("cat a.secret");
  await shows('"cat" is built in, as part of the group "text-read"', list("Votes"));
});

test("a draft decides at once, and is saved as it was typed, with its comments and line endings", async () => {
  const config = RULES.replaceAll("\n", "\r\n");
  const { page, pi, paste, shows, verdict } = await policyView({ config });
  await paste("Call", "cargo build");
  await verdict().toBe("review");
  await page.getByText("// Always fine.").click();
  await page.keyboard.press("End");
  await page.keyboard.press("Enter");
  await page.keyboard.type('"cargo *": "allow",');
  await verdict().toBe("allow");
  expect(pi.read(pi.configFile)).toBe(config);
  await page.keyboard.press("ControlOrMeta+s");
  await shows("Saved the global config.");
  expect(pi.read(pi.configFile)).toBe(config.replace("fine.", 'fine.\r\n      "cargo *": "allow",'));
});

test("keys and values are completed from the schema, into a new project config", async () => {
  const { page, pi, paste, tab, button, shows } = await policyView();
  await tab("project");
  await paste("project config", "{}");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type('"onUnres');
  await page.getByRole("option", { name: '"onUnresolvedFacts"' }).click();
  await page.keyboard.type("de");
  await page.getByRole("option", { name: '"deny"' }).click();
  await button("Save").click();
  await shows("Saved the project config.");
  expect(pi.read(join(".pi", CONFIG))).toBe('{"onUnresolvedFacts": "deny"}');
});

test("errors and dead rules are marked in place, and a config with errors is not saved", async () => {
  const { page, pi, paste, list, button, shows } = await policyView();
  await paste("global config", RULES.replace('"make *": "allow"', '"git push -f": "deny"'));
  await shows('"git push -f" is dead', list("Problems"));
  await shows('"git push -f"', page.locator(".cm-lintRange-warning"));
  await paste("global config", RULES.replace('"ask"', '"aks"'));
  await shows('Did you mean "ask"?', list("Problems"));
  await shows('"aks"', page.locator(".cm-lintRange-error"));
  await button("Save").click();
  await shows("A config with errors is not saved. config.json:7:21");
  expect(pi.read(pi.configFile)).toBe(RULES);
});

test("links and globs are looked up on the real disk, again when the user comes back", async () => {
  const { pi, paste, field, verdict, comeBack, shows, region } = await policyView({ files: { "keys/a.secret": "x" } });
  symlinkSync("keys/a.secret", join(pi.cwd, "notes.txt"));
  await paste("Call", "cat k*/*");
  await verdict().toBe("deny");
  await field("Tool").fill("read");
  await paste("Call", '{"path": ');
  await shows("The input is not JSON", region("Try a call"));
  await paste("Call", "notes.txt");
  await verdict().toBe("deny");
  rmSync(join(pi.cwd, "notes.txt"));
  await comeBack();
  await verdict().toBe("allow");
});

test("an outside edit is followed while there is no draft, and never overwritten once there is", async () => {
  const { pi, paste, field, button, dialog, shows, region, comeBack, download } = await policyView();
  pi.write(pi.configFile, '{ "debugLog": true }');
  await comeBack();
  await shows("debugLog", field("global config"));
  await paste("global config", RULES);
  pi.write(pi.configFile, '{ "gate": "all" }');
  await button("Save").click();
  await shows("has changed since it was read");
  await shows("This file has changed on disk", region("Configs"));
  expect(pi.read(pi.configFile)).toBe('{ "gate": "all" }');
  expect((await download("Download draft")).text).toBe(RULES);
  await button("Load file").click();
  await button("Discard", dialog).click();
  await shows('"gate"', field("global config"));
});

test("a draft outlasts a switch of view, and leaving the page takes a warning", async () => {
  const { page, paste, tab, field, shows, leaveWarnings, verdict } = await policyView();
  await verdict().toBeTruthy();
  expect(page.url()).not.toContain("token");
  await page.reload();
  await paste("global config", '{ "debugLog": true }');
  await tab("stacks");
  await tab("policy");
  await shows("debugLog", field("global config"));
  await page.evaluate(() => location.reload());
  await eventually(() => leaveWarnings).toEqual(["beforeunload"]);
});

test("a draft can be exported after the server has gone", async () => {
  const { child, paste, button, shows, download } = await policyView();
  await paste("global config", '{ "debugLog": true }');
  child.kill();
  await once(child, "exit");
  await button("Save").click();
  await shows("Export what you have not saved");
  expect(await download("Export")).toEqual({ name: "config.json", text: '{ "debugLog": true }' });
});

test("the past calls that a draft changes are listed, loosenings first, and can be tried", async () => {
  const log = ["make a", "make a", "git push", "ls", "cat a.secret"].map((command) => logLine(command)).join("");
  const { page, paste, field, list, region, shows, verdict } = await policyView({}, `${log}not JSON\n`);
  await shows("5 past calls", region("Impact"));
  await shows("Some lines could not be read", region("Impact"));
  await paste("global config", '{ "permission": { "bash": { "make *": "deny", "git push *": "review" } } }');
  await eventually(() => page.locator(".changes li").allTextContents()).toEqual([
    "deny→allowcat a.secret1×",
    "ask→reviewgit push1×",
    "allow→denymake a2×",
  ]);
  await field("global config").pressSequentially("x");
  await shows("waits for a valid draft", region("Impact"));
  await field("global config").press("Backspace");
  await list("Stricter under the draft").getByText("make a").click();
  await shows("make a", field("Call"));
  await verdict().toBe("deny");
  await field("Recent calls").selectOption({ label: "ls" });
  await verdict().toBe("allow");
});

test("the chart counts by day and source, and a suggested rule goes into the draft with one click", async () => {
  const reviewed = logLine("npm test", { source: "reviewer" }).repeat(3);
  const log = logLine("ls", { time: "2026-02-28T23:59:00Z" }) + reviewed + logLine("git push", { source: "human" });
  const { pi, region, button, list, shows } = await policyView({}, log);
  const bars = region("Decisions by day").getByRole("img");
  await eventually(() => bars.evaluateAll((all) => all.slice(-3).map(({ title }) => title))).toEqual([
    "Feb 28: policy 1",
    "Mar 1: no calls",
    "Mar 2: reviewer 3, you 1",
  ]);
  await button("Allow npm test *").click();
  await shows("npm test", list("Looser under the draft"));
  await button("Save").click();
  await shows("Saved");
  expect(pi.read(pi.configFile)).toBe(RULES.replace('"make', '"npm test *": "allow",\n      "make'));
});

test("commands and reasons are shown as text, with their invisible characters spelled out", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const config = { permission: { bash: { "say *": { action: "deny", reason: markup } } } };
  const { page, list, shows } = await policyView(
    { config },
    logLine(`say '${markup}\u202e'`, { policyAction: "allow" }),
  );
  await list("Stricter than when logged").getByRole("button").click();
  await shows(`say '${markup}\\u{202e}'`, list("Votes"));
  await shows(`): ${markup}`, list("Votes"));
  expect(await page.locator('img[src="x"]').count()).toBe(0);
});

test("a page with no token says how to get one", async () => {
  const { origin } = await standalone();
  const { page, shows } = await openPage(origin);
  await shows("Open the editor again with /perm ui or wicket editor.", page.getByRole("alert"));
});

test("the static page decides from a file, replays chosen logs, and says that it cannot see the disk", async () => {
  const ui = await openPage(pathToFileURL(join(ROOT, "dist/editor/policy.html")).href);
  const { page, paste, region, list, shows, choose, download } = ui;
  await paste("Call", "for f in a b; do rm -rf /var; done");
  await shows('bash rule "rm -rf /*"', list("Votes"));
  await shows("This page cannot see your disk", region("Try a call"));
  await choose("Open logs", "log.jsonl", logLine("if make a; then make b; fi"));
  await shows("1 past call", region("Impact"));
  await choose("Open", "config.json", `\ufeff${RULES}`);
  await shows("if make a; then make b; fi", list("Looser under the draft"));
  expect(await download("Download")).toEqual({ name: "config.json", text: RULES });
  expect(await page.locator(".note.error").count()).toBe(0);
});
