import { rmSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { eventually, openPage, STACKS, stack, standalone } from "./support.ts";

const FILE = `${STACKS.project}/notes.json`;
const COMMENTED = `{
  // For release notes.
  "schemaVersion": 1,
  "id": "notes",
  "mine": { "kept": true },
  "items": [
    // Comes first.
    { "kind": "block", "id": "one", "role": "system", "content": "One" },
    { "kind": "block", "id": "two", "role": "system", "content": "Two" },
    { "kind": "slot", "id": "history", "slot": "chat-history" }
  ]
}
`;
const PAIR = {
  [`${STACKS.project}/a.json`]: stack("a", "The project's"),
  [`${STACKS.global}/a.json`]: stack("a", "The user's"),
};

async function stacksView(files = { [FILE]: COMMENTED }) {
  const served = await standalone({ files });
  const ui = await openPage(`${served.url}#stacks`);
  const system = () => eventually(() => ui.region("Compiled prompt").locator("pre").first().textContent());
  const save = async () => {
    await ui.button("Save").click();
    await ui.shows("Saved");
    await ui.button("Dismiss").click();
  };
  const create = async (verb, id, scope) => {
    await ui.field("ID").fill(id);
    if (scope) await ui.dialog.getByRole("radio", { name: new RegExp(`^${scope}`) }).check();
    await ui.button(verb, ui.dialog).click();
  };
  return { ...served, ...ui, system, save, create };
}

test("both stacks of one ID are listed with their scopes, and each is edited in its own file", async () => {
  const { pi, row, field, shows, system, save } = await stacksView(PAIR);
  await shows("shadows global:a", row("project:a"));
  await shows("shadowed by project:a", row("global:a"));
  await system().toBe("The project's");
  await row("global:a").click();
  await system().toBe("The user's");
  await field("Content").fill("Edited");
  await save();
  expect(JSON.parse(pi.read(`${STACKS.global}/a.json`))).toEqual(stack("a", "Edited"));
  expect(JSON.parse(pi.read(`${STACKS.project}/a.json`))).toEqual(stack("a", "The project's"));
});

test("the form changes only what was edited, and the preview follows it", async () => {
  const { page, pi, field, button, system, save } = await stacksView();
  await field("Content").fill("One {{upper::more}}");
  await system().toBe("One MORE\n\nTwo");
  await button("Move one down").press("Enter");
  await system().toBe("Two\n\nOne MORE");
  expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe("Move one down");
  await save();
  const [one, two] = [/ {4}\/\/ Comes first.*?\},\n/s, /.*"two".*\n/].map((line) => line.exec(COMMENTED)[0]);
  expect(pi.read(FILE)).toBe(COMMENTED.replace(one + two, two + one.replace('"One"', '"One {{upper::more}}"')));
});

test("items are dragged, switched off, added and removed", async () => {
  const { pi, list, field, button, system, save } = await stacksView();
  const items = list("Items").getByRole("listitem");
  await items.nth(1).locator(".grip").dragTo(items.nth(0).locator("header"));
  await system().toBe("Two\n\nOne");
  await field("Enable two").uncheck();
  await system().toBe("One");
  await button("Add slot").click();
  await field("Format").selectOption("plain");
  await system().toMatch(/^One\n\nAvailable tools:\n- read/);
  await button("Remove one").click();
  await save();
  expect(parse(pi.read(FILE)).items).toEqual([
    { kind: "block", id: "two", role: "system", content: "Two", enabled: false },
    { kind: "slot", id: "history", slot: "chat-history" },
    { kind: "slot", id: "slot-1", role: "system", slot: "tools", options: { format: "plain" } },
  ]);
});

test("tool policy, variables and regex rules have forms", async () => {
  const { pi, tab, field, button, list, region, shows, system, save } = await stacksView();
  await field("Content").fill("Hello {{who}}");
  await shows("{{who}} is unresolved", region("Compiled prompt"));
  await tab("settings");
  await field("New variable").fill("who");
  await button("Add variable").click();
  await field("{{who}}").fill("Ada");
  await tab("policy");
  await field("Allowed tools").pressSequentially("read\nb*");
  await eventually(() => region("Compiled prompt").locator(".badge").allTextContents()).toEqual(["read", "bash"]);
  await tab("regex");
  await button("Add rule").click();
  await field("Pattern").fill("(");
  await shows("pattern cannot be read", list("Problems"));
  await field("Pattern").fill("T(wo)");
  await field("Replacement").fill("$1!");
  await system().toBe("Hello Ada\n\nwo!");
  await save();
  expect(parse(pi.read(FILE))).toMatchObject({
    mine: { kept: true },
    variables: { who: "Ada" },
    tools: { allow: ["read", "b*"] },
    regex: { rules: [{ id: "rule-1", stage: "compiled", pattern: "T(wo)", flags: "g", replace: "$1!" }] },
  });
});

test("a regex that runs away is reported, and markup stays text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const regex = { rules: [{ id: "slow", stage: "compiled", pattern: "(a+)+$" }] };
  const content = `${markup} ${"a".repeat(50)}!`;
  const { page, row, region, shows, system } = await stacksView({
    [FILE]: stack("notes", content, { name: markup, regex }),
  });
  await shows("simplify its pattern", region("Compiled prompt"));
  await system().toBe(content);
  await shows(markup, row("project:notes"));
  expect(await page.locator('img[src="x"]').count()).toBe(0);
});

test("a broken legacy stack opens as raw text, and is mended in place", async () => {
  const file = ".pi/prompt-stacks/old one.json";
  const { pi, row, paste, list, tab, field, shows, save } = await stacksView({ [file]: '{ "id": "old", "items": [ }' });
  await shows("1 error", row("project:old one"));
  await shows("Syntax error", list("Problems"));
  await paste("stack JSON", JSON.stringify(stack("old", "Mended")));
  await save();
  await row("project:old").waitFor();
  expect(JSON.parse(pi.read(file))).toEqual(stack("old", "Mended"));
  await tab("items");
  expect(await field("Content").inputValue()).toBe("Mended");
});

test("two files with one ID in one scope can be told apart, and one deleted", async () => {
  const files = {
    [`${STACKS.project}/a.json`]: stack("a", "First"),
    [`${STACKS.project}/b.json`]: stack("a", "Second"),
  };
  const { pi, row, list, button, dialog, shows, system } = await stacksView(files);
  await row("project:a").last().click();
  await shows("Duplicate ID", list("Problems"));
  await button("Delete").click();
  await shows("b.json", dialog);
  await button("Delete", dialog).click();
  await system().toBe("First");
  expect(Object.keys(files).map(pi.exists)).toEqual([true, false]);
});

test("new stacks and forks go to the scope that is chosen, and a taken ID is refused", async () => {
  const { pi, field, button, dialog, region, shows, create } = await stacksView(PAIR);
  await button("New stack").click();
  await create("Create", "a");
  await shows("project:a exists already", dialog);
  await create("Create", "b:c");
  await shows("must start with a letter", dialog);
  await create("Create", "b");
  await region("project:b").waitFor();
  await field("Content").fill("Unsaved");
  await field("Scope for new files").selectOption("global");
  await button("Fork").click();
  await create("Fork", "c");
  await region("global:c").waitFor();
  expect(JSON.parse(pi.read(`${STACKS.global}/c.json`))).toMatchObject({
    id: "c",
    items: [{ content: "Unsaved" }, {}],
  });
  expect(JSON.parse(pi.read(`${STACKS.project}/b.json`)).items[0].content).toBe("");
});

test("an export can be imported, as can a SillyTavern preset, and neither activates itself", async () => {
  const automatic = COMMENTED.replace('"id"', '"autoActivate": true,\n  "id"');
  const { pi, button, dialog, region, shows, system, choose, download, create } = await stacksView({
    [FILE]: automatic,
  });
  expect(await download("Export")).toEqual({ name: "notes.json", text: automatic });
  await choose("Import", "notes.json", `\ufeff${automatic}`);
  await create("Import", "notes", "global");
  await region("global:notes").waitFor();
  expect(pi.read(`${STACKS.global}/notes.json`)).toBe(automatic.replace("true", "false"));

  const prompts = [{ identifier: "main", role: "system", content: "Be kind." }];
  const order = [{ character_id: 1, order: [{ identifier: "main", enabled: true }] }];
  await choose("Import", "My Preset.json", JSON.stringify({ prompts, prompt_order: order }));
  await button("Import", dialog).click();
  await system().toBe("Be kind.");
  expect(pi.exists(".pi/forge/import-reports/My-Preset.md")).toBe(true);

  await choose("Import", "bad.json", "{\n  oops");
  await button("Import", dialog).click();
  await shows("bad.json:2:3: error", dialog);
});

test("deleting names the scope, and leaves the other scope's stack", async () => {
  const { page, pi, row, button, dialog, shows } = await stacksView(PAIR);
  await row("global:a").click();
  await button("Delete").click();
  await shows("Delete global:a?", dialog);
  await page.keyboard.press("Enter");
  expect(Object.keys(PAIR).map(pi.exists)).toEqual([true, true]);
  await button("Delete").click();
  await button("Delete", dialog).click();
  await eventually(() => row("global:a").count()).toBe(0);
  expect(Object.keys(PAIR).map(pi.exists)).toEqual([true, false]);
});

test("a draft is given up only on a yes, and outlasts its file", async () => {
  const { pi, row, field, button, dialog, region, shows, system } = await stacksView(PAIR);
  await field("Content").fill("Draft");
  await row("global:a").click();
  await button("Cancel", dialog).click();
  rmSync(join(pi.cwd, STACKS.project, "a.json"));
  await button("Refresh").click();
  await shows("This file has changed on disk", region("project:a"));
  expect(await field("Content").inputValue()).toBe("Draft");
  await row("global:a").click();
  await button("Discard", dialog).click();
  await system().toBe("The user's");
});

test.each(["Load file", "Revert"])("%s closes a stack whose file has been deleted", async (command) => {
  const { pi, field, button, dialog, region, shows, system } = await stacksView(PAIR);
  await field("Content").fill("Draft");
  rmSync(join(pi.cwd, STACKS.project, "a.json"));
  await button("Refresh").click();
  await shows("This file has changed on disk", region("project:a"));
  await button(command).click();
  await button("Discard", dialog).click();
  await system().toBe("The user's");
  expect(await region("project:a").count()).toBe(0);
});

test("deleting a stack takes its draft with it", async () => {
  const { field, button, dialog, shows, system } = await stacksView(PAIR);
  await field("Content").fill("Draft");
  await button("Delete").click();
  await shows("Your unsaved changes are lost too", dialog);
  await button("Delete", dialog).click();
  await system().toBe("The user's");
});

test("outside Pi, activating and capturing are disabled with the reason", async () => {
  const { api, button, region, shows } = await stacksView();
  for (const name of ["Activate", "Capture next"]) expect(await button(name).isDisabled()).toBe(true);
  await shows("This needs a running Pi", region("Session"));
  await shows("This needs a running Pi", region("Payload"));
  expect((await api("POST", "/api/stacks/notes/apply", { before: COMMENTED })).body.error).toContain("running Pi");
});

test("a list that is edited in the form keeps the comments inside it", async () => {
  const tools = '"tools": { "deny": [\n    "write", // It only reads.\n    "bash"\n  ] },\n  "mine"';
  const text = COMMENTED.replace('"mine"', tools);
  const { pi, tab, field, save, system } = await stacksView({ [FILE]: text });
  await system().toBe("One\n\nTwo");
  await tab("policy");
  await field("Denied tools").fill("write\nedit\nbash");
  await save();
  expect(pi.read(FILE)).toBe(text.replace('"bash"', '"edit",\n    "bash"'));
});

test("the stack that opens after a deletion keeps its draft, whatever becomes of the deleted file", async () => {
  const { pi, row, field, button, dialog, region, save, system } = await stacksView(PAIR);
  await row("global:a").click();
  await button("Delete").click();
  await button("Delete", dialog).click();
  await system().toBe("The project's");
  await field("Content").fill("Draft");
  for (const id of ["b", "a"]) {
    pi.write(`${STACKS.global}/${id}.json`, stack(id, "Back"));
    await button("Refresh").click();
    await row(`global:${id}`).waitFor();
    expect(await region("project:a").innerText()).not.toContain("changed on disk");
  }
  await save();
  expect(JSON.parse(pi.read(`${STACKS.project}/a.json`))).toEqual(stack("a", "Draft"));
});
