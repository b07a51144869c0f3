import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { Registry } from "../../bindings/roles/compile/registry.ts";
import { loadRoles } from "../../bindings/roles/files/load.ts";
import { applySetup } from "../../bindings/roles/profile/apply.ts";
import { captureProfile } from "../../bindings/roles/profile/capture.ts";
import { preflight } from "../../bindings/roles/profile/preflight.ts";
import { provenanceOf, readProvenance, sourceState } from "../../bindings/roles/profile/provenance.ts";
import { readProfile } from "../../bindings/roles/profile/schema.ts";
import { formatSelector } from "../../bindings/roles/selector.ts";
import { createForge, kernel, profile, said, stack, textOf } from "./support.ts";

const MODELS = {
  reviewer: { hasCredentials: true, levels: ["off", "high"] },
  locked: { hasCredentials: false, levels: ["high"] },
};
const CAPABILITIES = { kernel, tools: ["read", "bash"], model: ({ id }) => MODELS[id] };

function check(scope, fields) {
  const layout = {
    project: [stack("both"), stack("mine"), stack("broken", { mode: 1 })],
    global: [stack("both"), stack("shared", { tools: { allow: ["read", "web_*"] } }), stack("broken")],
  };
  layout[scope].push(profile("p", fields));
  const { stacks, profiles } = createForge(layout);
  return preflight(profiles.all[0], stacks, CAPABILITIES);
}

test.each([
  ["project", "both", "project:both"],
  ["project", "project:both", "project:both"],
  ["project", "global:both", "global:both"],
  ["global", "both", "global:both"],
  ["global", "global:both", "global:both"],
])("a %s profile's %s is %s", (scope, promptStack, expected) => {
  expect(formatSelector(check(scope, { promptStack }).ready.stack.key)).toBe(expected);
});

test.each([
  ["project", { promptStack: "shared" }, /no stack "project:shared". Did you mean "global:shared"\?/],
  ["global", { promptStack: "project:both" }, /global profile cannot use the project's stack/],
  ["global", { promptStack: "mine" }, /no stack "global:mine"\.$/],
  ["project", { promptStack: "broken" }, /project:broken cannot be used/],
  ["project", { promptStack: "user:a" }, /unknown scope/],
  ["project", { promptStack: undefined }, /promptStack is missing/],
  ["project", { model: { provider: "scripted", id: "review" } }, /no model scripted\/review;/],
  ["project", { model: { provider: "scripted", id: "locked" } }, /no credentials/],
  ["project", { thinkingLevel: "max" }, /no thinking level "max"; it has off, high/],
  ["project", { tools: [] }, /tools is not a field/],
  [
    "project",
    { model: { provider: "a", id: "b", provder: "c" } },
    /model.provder is not a field. Did you mean "provider"/,
  ],
  ["project", { schemaVersion: 2 }, /schemaVersion must be 1/],
])("a %s profile with %j fails its preflight", (scope, fields, cause) => {
  const { ready, diagnostics } = check(scope, fields);
  expect(ready).toBeUndefined();
  expect(said(diagnostics)).toEqual([expect.stringMatching(cause)]);
});

test("an allow pattern that matches no tool only warns", () => {
  const { ready, diagnostics } = check("global", { promptStack: "shared" });
  expect(ready).toBeDefined();
  expect(said(diagnostics)).toEqual(['warning: "web_*" matches no registered tool.']);
});

describe("applying", () => {
  const BEFORE = { model: { provider: "a", id: "old" }, thinkingLevel: "low", promptStack: "global:old" };
  const WANTED = { model: { provider: "a", id: "new" }, thinkingLevel: "high", promptStack: "project:new" };

  function createAgent(accepts) {
    const setter = (field) => (value) => {
      if (accepts(value)) agent.setup = { ...agent.setup, [field]: value };
    };
    const agent = {
      setup: BEFORE,
      setModel: setter("model"),
      setThinkingLevel: setter("thinkingLevel"),
      setStack: setter("promptStack"),
    };
    return agent;
  }

  test.each(Object.values(WANTED))("restores all three when %j is not taken", async (refused) => {
    const agent = createAgent((value) => value !== refused);
    await expect(applySetup(agent, WANTED)).rejects.toThrow(/Pi set the .* are as they were/);
    expect(agent.setup).toEqual(BEFORE);
  });

  test("says what could not be undone, and undoes the rest", async () => {
    const agent = createAgent((value) => {
      if (value === BEFORE.model || value === WANTED.promptStack) throw new Error("No.");
      return true;
    });
    await expect(applySetup(agent, WANTED)).rejects.toThrow(
      "No. It could not all be undone: the model is a/new, not a/old.",
    );
    expect(agent.setup.thinkingLevel).toBe("low");
  });
});

describe("provenance", () => {
  const record = () => provenanceOf(check("project", { promptStack: "global:both", name: "P" }).ready, new Date(0));

  test("has the exact scopes, and pi-forge's fingerprint", () => {
    expect(record()).toMatchObject({
      profileId: "p",
      scope: "project",
      appliedAt: "1970-01-01T00:00:00.000Z",
      sourceFingerprint:
        '{"schemaVersion":1,"type":"pi-forge.agent-profile","id":"p","name":"P","model":{"provider":"scripted","id":"reviewer"},"thinkingLevel":"high","promptStack":"global:both"}',
      snapshot: { promptStack: "global:both" },
    });
  });

  test("tells an edit from a new layout", () => {
    const state = (content) => sourceState(record(), content && { file: "p.json", text: textOf(content) });
    const same = {
      name: "P",
      ...profile("p", { promptStack: "global:both", model: { id: "reviewer", provider: "scripted" } }),
    };
    expect([same, { ...same, promptStack: "both" }, "{", undefined].map(state)).toEqual([
      "unchanged",
      "changed",
      "changed",
      "missing",
    ]);
  });

  test("without scopes means the project", () => {
    const { scope: _, snapshot, ...old } = record();
    expect(readProvenance({ ...old, snapshot: { ...snapshot, promptStack: "both" } })).toMatchObject({
      scope: "project",
      snapshot: { promptStack: "project:both" },
    });
    expect(readProvenance({ profileId: 1 })).toBeUndefined();
  });
});

describe("capturing", () => {
  const capture = (scope, promptStack, existing) =>
    captureProfile(
      { scope, id: "p" },
      { model: { provider: "a", id: "b" }, thinkingLevel: "low", promptStack },
      existing,
    );

  test.each([
    ["project", "project:s", "s"],
    ["project", "global:s", "global:s"],
    ["global", "global:s", "s"],
    ["global", null, null],
  ])("a %s profile writes %s as %s", (scope, active, promptStack) => {
    const { definition } = readProfile(scope, { file: "p.json", text: capture(scope, active) });
    expect(definition).toEqual(profile("p", { model: { provider: "a", id: "b" }, thinkingLevel: "low", promptStack }));
  });

  test("a global profile refuses a project's stack", () => {
    expect(() => capture("global", "project:s")).toThrow("cannot use the project's stack");
  });

  test("keeps what the user wrote", () => {
    const kept = { name: "N", description: "D", autoActivate: true };
    const text = capture("project", "project:s", `// mine\n${textOf(profile("p", kept))}`);
    expect(text).toMatch(/^\/\/ mine\n/);
    expect(readProfile("project", { file: "p.json", text }).definition).toMatchObject({
      ...kept,
      model: { id: "b" },
      promptStack: "s",
    });
  });
});

test("the example profile finds its stack among the examples", () => {
  const globalDir = fileURLToPath(new URL("../../schemas/roles", import.meta.url));
  const { stacks, profiles } = loadRoles({ cwd: globalDir, globalDir, trusted: false }, new Registry().slotNames);
  expect(preflight(profiles.all[0], stacks)).toMatchObject({
    diagnostics: [],
    ready: { stack: { key: { id: "reviewer" } } },
  });
});
