import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import {
  clearProfileEntry,
  forgeConfigSchema,
  ProfileConfig,
  saveProfileEntry,
} from "../../bindings/delegation/profile-config.ts";
import { jsonSchema } from "../../bindings/policy/config/json-schema.ts";
import { folders } from "./folders.ts";

const [GLOBAL, PROJECT] = ["forge/config.json", "app/.pi/forge/config.json"];
const [mine, theirs] = [
  { scope: "global", id: "a" },
  { scope: "project", id: "a" },
];
const configured = (global, project) => folders({ [GLOBAL]: { subagents: global }, [PROJECT]: { subagents: project } });

test("profiles of one ID inherit nothing from each other", () => {
  const config = new ProfileConfig(
    configured(
      { timeoutMs: 2000, profiles: { a: { enabled: true, backend: "pi-rpc-readonly", timeoutMs: 5000 } } },
      {},
    ),
  );
  expect([mine, theirs].map((key) => config.entryOf(key).enabled)).toEqual([true, undefined]);
  expect(config.settingsFor(mine)).toEqual({
    backend: { id: "pi-rpc-readonly", source: "global-profile" },
    timeout: { milliseconds: 5000, source: "global-profile" },
  });
  expect(config.settingsFor(theirs)).toEqual({
    backend: { id: "pi-subprocess-readonly", source: "built-in" },
    timeout: { milliseconds: 2000, source: "global" },
  });
  expect(config.settingsFor(mine, "x").backend).toEqual({ id: "x", source: "explicit" });
});

test("a bad value is reported with its place, and the next layer applies", () => {
  const config = new ProfileConfig(
    configured(
      { timeoutMs: 2000, allowAgentInvocationWithoutApproval: true },
      {
        timeoutMs: 999,
        allowAgentInvocationWithoutApproval: "true",
        profiles: { a: { enabled: 1, enable: true }, "global:b": {}, c: true },
      },
    ),
  );
  expect(config.settingsFor(theirs).timeout).toEqual({ milliseconds: 2000, source: "global" });
  expect([config.isUnattended, config.entryOf(theirs)]).toEqual([false, {}]);
  expect(config.diagnostics.map(({ line, message }) => `${line} ${message}`)).toEqual([
    expect.stringMatching(/^4 .*only a project's file/),
    "3 subagents.timeoutMs must be at least 1000. It is ignored.",
    expect.stringMatching(/^4 .*must be true or false/),
    expect.stringMatching(/^7 subagents.profiles.a.enabled must be true or false/),
    expect.stringMatching(/^8 .*Did you mean "enabled"/),
    expect.stringMatching(/^10 .*without a scope/),
    expect.stringMatching(/^11 .*must be an object/),
  ]);
});

test("an untrusted project's config is not read, and a trusted one cannot raise the user's cap", () => {
  const place = configured({ maxConcurrent: 2 }, { maxConcurrent: 30, allowAgentInvocationWithoutApproval: true });
  expect(new ProfileConfig(place)).toMatchObject({ isUnattended: true, maxConcurrent: 2 });
  expect(new ProfileConfig({ ...place, trusted: false }).isUnattended).toBe(false);
});

test("deleting a profile clears only its own scope's entry", () => {
  const entries = { profiles: { a: { enabled: true, timeoutMs: 2000 }, b: { enabled: true } } };
  const place = configured(entries, entries);
  clearProfileEntry(place, theirs);
  expect(place.json(PROJECT).subagents).toEqual({ profiles: { b: { enabled: true } } });
  expect(place.json(GLOBAL).subagents).toEqual(entries);
});

test("saving an entry keeps the rest of the file, and refuses bad values", () => {
  const place = folders({ [PROJECT]: '{\n  // mine\n  "webEditor": { "port": 8000 }\n}\n' });
  saveProfileEntry(place, theirs, { enabled: true, timeoutMs: 2000 });
  saveProfileEntry(place, theirs, { enabled: true });
  expect(() => saveProfileEntry(place, theirs, { timeoutMs: 5 })).toThrow("timeoutMs must be at least 1000.");
  expect(() => saveProfileEntry(place, theirs, { backend: "x" })).toThrow('There is no backend "x"');
  expect(place.json(PROJECT)).toEqual({ webEditor: { port: 8000 }, subagents: { profiles: { a: { enabled: true } } } });
  expect(place.read(PROJECT)).toContain("// mine");
  clearProfileEntry(place, mine);
  expect(existsSync(place.globalDir)).toBe(false);
});

test("the committed JSON Schema is current", async () => {
  await expect(jsonSchema("Wicket delegation config", forgeConfigSchema)).toMatchFileSnapshot(
    "../../schemas/forge-config.schema.json",
  );
});
