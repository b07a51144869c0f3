import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { eventually, inPi, openPage, PROFILES, profile, STACKS, stack, standalone } from "./support.ts";

const CONFIGS = { project: ".pi/forge/config.json", global: "../home/.pi/forge/config.json" };
const FILES = {
  [`${STACKS.project}/local.json`]: stack("local", "The project's"),
  [`${STACKS.global}/shared.json`]: stack("shared", "The user's"),
  [`${PROFILES.project}/a.json`]: profile("a", { promptStack: "local" }),
  [`${PROFILES.global}/a.json`]: profile("a", { promptStack: "shared", thinkingLevel: "low" }),
};

async function profilesView(start, files = {}) {
  const served = await start({ files: { ...FILES, ...files } });
  const ui = await openPage(served.url);
  await ui.tab("profiles");
  const options = (label) => eventually(() => ui.field(label).locator("option").allTextContents());
  return { ...served, ...ui, options };
}

test("a shadowed profile is applied by its scope, and its drift and its file's changes are told apart", async () => {
  const { pi, session, row, field, button, region, shows } = await profilesView(inPi);
  await shows("shadowed by project:a", row("global:a"));
  await row("global:a").click();
  await shows("scripted/reviewer changes", region("Session"));
  await button("Apply once").click();
  await shows("applied last", row("global:a"));
  await session.prompt("Go.");
  expect(pi.reviewer.requests[0]).toMatchObject({ reasoning_effort: "low", messages: [{ content: "The user's" }, {}] });

  const provenance = region("Applied last");
  await shows("unchanged", provenance);
  await session.send({ type: "set_thinking_level", level: "high" });
  await eventually(() => provenance.getByRole("row", { name: "drifted" }).allTextContents()).toEqual([
    "thinkinglowhigh drifted",
  ]);
  await field("Name").fill("Renamed");
  expect(await button("Apply once").getAttribute("title")).toBe("Save it first.");
  await button("Save").click();
  await eventually(() => provenance.getByText("changed", { exact: true }).count()).toBe(1);
});

test("a failed preflight is explained, and applies nothing", async () => {
  const files = {
    [`${PROFILES.project}/bare.json`]: profile("bare", { promptStack: "shared" }),
    [`${PROFILES.project}/gone.json`]: profile("gone", { model: { provider: "scripted", id: "gone" } }),
  };
  const { pi, api, row, button, region, shows } = await profilesView(inPi, files);
  await row("project:bare").click();
  await shows('There is no stack "project:shared". Did you mean "global:shared"?', region("Session"));
  expect(await button("Apply once").isDisabled()).toBe(true);
  await row("project:gone").click();
  await shows("Pi has no model scripted/gone", region("Session"));

  const setup = async () => (await api("GET", "/api/session")).body.session.setup;
  const before = await setup();
  const refused = await api("POST", "/api/profiles/bare/apply", { before: pi.read(`${PROFILES.project}/bare.json`) });
  expect(refused.body.error).toContain("project:bare was not applied");
  expect(await setup()).toEqual(before);
});

test("a new profile offers Pi's models, the model's levels, and the stacks that its scope may use", async () => {
  const { pi, field, button, dialog, region, shows, options } = await profilesView(inPi);
  await options("Prompt stack").toEqual(["none", "local", "global:shared"]);
  await field("Scope for new files").selectOption("global");
  await button("New profile").click();
  await field("ID").fill("b");
  await button("Create", dialog).click();
  await region("global:b").waitFor();
  await options("Prompt stack").toEqual(["none", "shared"]);
  await options("Model").toEqual(["scripted/main", "scripted/reviewer"]);
  await options("Thinking level").toEqual(["off", "minimal", "low", "medium", "high"]);
  await field("Model").selectOption("scripted/reviewer");
  await field("Thinking level").selectOption({ label: "high" });
  await field("Prompt stack").selectOption({ label: "shared" });
  await shows("The user's", region("Compiled prompt"));
  await button("Save").click();
  await shows("Saved global:b");
  expect(JSON.parse(pi.read(`${PROFILES.global}/b.json`))).toEqual(profile("b", { promptStack: "shared" }));
});

test("a fork into the other scope keeps its stack, or is refused", async () => {
  const { pi, row, field, button, dialog, region, shows } = await profilesView(standalone);
  await button("Fork").click();
  await dialog.getByRole("radio", { name: /^global/ }).check();
  await button("Fork", dialog).click();
  await shows("cannot use the project's stack project:local", dialog);
  await button("Cancel", dialog).click();
  await row("global:a").click();
  await button("Fork").click();
  await field("ID").fill("b");
  await button("Fork", dialog).click();
  await region("project:b").waitFor();
  expect(JSON.parse(pi.read(`${PROFILES.project}/b.json`)).promptStack).toBe("global:shared");
});

test("the delegation card shows each value's source, and writes only to the config of the profile's scope", async () => {
  const global = '{\n  // Patience.\n  "subagents": { "timeoutMs": 90000 }\n}\n';
  const { pi, row, field, button, region, shows } = await profilesView(standalone, { [CONFIGS.global]: global });
  await row("global:a").click();
  await region("global:a").waitFor();
  await shows("90000 (global)", region("Delegation"));
  await shows("pi-subprocess-readonly (built-in)", region("Delegation"));
  await field("The agent may hand tasks to this profile").check();
  await field("Backend").selectOption({ label: "pi-rpc-readonly" });
  await field("Timeout in milliseconds").fill("5");
  await button("Save delegation").click();
  await shows("timeoutMs must be");
  await field("Timeout in milliseconds").fill("5000");
  await field("Timeout in milliseconds").press("ControlOrMeta+s");
  await shows("delegation on", row("global:a"));
  await shows("5000 (global-profile)", region("Delegation"));
  expect(await row("project:a").innerText()).not.toContain("delegation on");
  expect(pi.read(CONFIGS.global)).toContain("// Patience.");
  expect(parse(pi.read(CONFIGS.global)).subagents).toEqual({
    timeoutMs: 90000,
    profiles: { a: { enabled: true, backend: "pi-rpc-readonly", timeoutMs: 5000 } },
  });
  expect(pi.exists(CONFIGS.project)).toBe(false);
});

test("unsaved delegation is guarded on every way out, and never replaces an outside edit", async () => {
  const { page, pi, row, tab, field, button, dialog, region, api, shows, leaveWarnings } =
    await profilesView(standalone);
  const enabled = field("The agent may hand tasks to this profile");
  await enabled.check();
  for (const way of [row("global:a"), button("New profile"), button("Fork"), button("Delete")]) {
    await way.click();
    await eventually(() => dialog.innerText()).toMatch(/are not saved|unsaved changes/);
    await button("Cancel", dialog).click();
  }
  await button("Refresh").click();
  await tab("stacks");
  await tab("profiles");
  await page.evaluate(() => location.reload());
  await eventually(() => leaveWarnings).toEqual(["beforeunload"]);
  expect(await enabled.isChecked()).toBe(true);

  const outside = JSON.stringify({ subagents: { profiles: { a: { timeoutMs: 2000 } } } });
  pi.write(CONFIGS.project, outside);
  expect((await api("PUT", "/api/profiles/a/delegation", { before: {}, entry: { enabled: true } })).status).toBe(409);
  await button("Refresh").click();
  await shows("This file has changed on disk", region("Delegation"));
  expect(await button("Save delegation").isDisabled()).toBe(true);
  expect(pi.read(CONFIGS.project)).toBe(outside);
});

test("deleting a profile clears its delegation, in its own scope only", async () => {
  const config = { subagents: { profiles: { a: { enabled: true } } } };
  const { pi, row, button, dialog } = await profilesView(standalone, {
    [CONFIGS.project]: config,
    [CONFIGS.global]: config,
  });
  await button("Delete").click();
  await button("Delete", dialog).click();
  await eventually(() => row("project:a").count()).toBe(0);
  expect(JSON.parse(pi.read(CONFIGS.project)).subagents.profiles).toEqual({});
  expect(JSON.parse(pi.read(CONFIGS.global))).toEqual(config);
  expect(pi.exists(`${PROFILES.global}/a.json`)).toBe(true);
});
