import { describe, expect, test } from "vitest";
import { Registry } from "../../bindings/roles/compile/registry.ts";
import { loadRoles } from "../../bindings/roles/files/load.ts";
import { formatSelector, parseSelector } from "../../bindings/roles/selector.ts";
import { createForge, GLOBAL, LEGACY_STACKS, PROJECT_STACKS, profile, said, stack } from "./support.ts";

const keys = (resources) => resources.map(({ key }) => formatSelector(key));
const outcome = (result) => result && (result.problem ?? formatSelector(result.value.key));

test.each([
  ["reviewer", { value: { id: "reviewer" } }],
  [" project:a.b_c-1 ", { value: { scope: "project", id: "a.b_c-1" } }],
  ["global:none", { value: { scope: "global", id: "none" } }],
  ["user:a", { problem: expect.stringContaining('unknown scope "user"') }],
  [":a", { problem: expect.stringContaining('unknown scope ""') }],
  ["global:", { problem: expect.stringContaining("has no ID") }],
  ["", { problem: expect.stringContaining("has no ID") }],
  ["global:project:a", { problem: expect.stringContaining("must start with") }],
  ["../a", { problem: expect.stringContaining("must start with") }],
])("the selector %j", (text, expected) => {
  expect(parseSelector(text)).toEqual(expected);
});

describe.each([
  ["stacks", stack],
  ["profiles", profile],
])("%s", (kind, make) => {
  const catalogOf = (layout) => createForge(layout)[kind];
  const auto = (id, more = {}) => make(id, { autoActivate: true, ...more });
  const BROKEN = { name: 5 };

  test("the project shadows a global one, which stays within reach", () => {
    const catalog = catalogOf({ project: [make("both"), make("mine")], global: [make("both"), make("shared")] });
    expect(keys(catalog.all)).toEqual(["project:both", "project:mine", "global:both", "global:shared"]);
    expect(keys(catalog.effective)).toEqual(["project:both", "project:mine", "global:shared"]);
    expect(catalog.all.flatMap(({ diagnostics }) => diagnostics)).toEqual([]);
    expect(["both", "global:both", "mine", "shared"].map((text) => outcome(catalog.resolve(text)))).toEqual([
      "project:both",
      "global:both",
      "project:mine",
      "global:shared",
    ]);
    expect(catalog.all.map(({ key }) => catalog.label(key))).toEqual(["project:both", "mine", "global:both", "shared"]);
  });

  test("a qualified selector never crosses scopes, and a miss gets a hint", () => {
    const catalog = catalogOf({ global: [make("shared")] });
    expect(outcome(catalog.resolve("project:shared"))).toMatch(/no \w+ "project:shared". Did you mean "global:shared"/);
    expect(outcome(catalog.resolve("sharde"))).toContain('Did you mean "shared"?');
  });

  test("a broken shadow does not fall back to the global one", () => {
    const catalog = catalogOf({ project: [make("a", BROKEN)], global: [make("a")] });
    expect(outcome(catalog.resolve("a"))).toMatch(
      /project:a cannot be used: .*a\.json:\d+:\d+: error: name must be a string/,
    );
    expect(outcome(catalog.resolve("global:a"))).toBe("global:a");
  });

  test("an untrusted project loads only global ones", () => {
    const files = { [`${LEGACY_STACKS}/old.json`]: stack("old") };
    expect(keys(catalogOf({ trusted: false, files, project: [make("a")], global: [make("a")] }).all)).toEqual([
      "global:a",
    ]);
  });

  test.each([
    ["nothing asks", { project: [make("default")] }, undefined],
    ["the project comes first", { project: [auto("p")], global: [auto("g")] }, /^project:p$/],
    ["else the global one", { project: [make("p")], global: [auto("g")] }, /^global:g$/],
    [
      "two in the project",
      { project: [auto("p"), auto("q")], global: [auto("g")] },
      /More than one.*project:p, project:q/,
    ],
    ["two global ones", { project: [make("g")], global: [auto("g"), auto("h")] }, /More than one/],
    ["a broken candidate", { project: [auto("p", BROKEN)], global: [auto("g")] }, /project:p cannot be used/],
    ["a broken shadow", { project: [make("g", BROKEN)], global: [auto("g")] }, /project:g cannot be used/],
    [
      "a shadow opts out of a stack, but not of a profile",
      { project: [make("g", { autoActivate: false })], global: [auto("g")] },
      make === profile ? /^global:g$/ : undefined,
    ],
  ])("auto-activation: %s", (_, layout, expected) => {
    expect(outcome(catalogOf(layout).autoActivation())).toEqual(expected && expect.stringMatching(expected));
  });

  test("completions are qualified on a collision, or once a scope is begun", () => {
    const catalog = catalogOf({ project: [make("both")], global: [make("both"), make("solo")] });
    const offered = (typed) => catalog.completions(typed).map(({ selector }) => selector);
    expect(offered("")).toEqual(["both", "solo", "project:both", "global:both"]);
    expect(offered("bo")).toEqual(["both", "project:both", "global:both"]);
    expect(offered("gl")).toEqual(["global:both", "global:solo"]);
    expect(offered("global:s")).toEqual(["global:solo"]);
  });
});

test("a file that cannot be parsed is listed under its stem, hides no other, and still stops auto-activation", () => {
  const { stacks } = createForge({
    files: {
      [`${PROJECT_STACKS}/cut.json`]: '{\n  "autoActivate": true,\n  "id": "other" "items"',
      [`${PROJECT_STACKS}/latin.json`]: Buffer.from('{"id":"caf\xe9"}', "latin1"),
      [`${PROJECT_STACKS}/colon.json`]: stack("global:x"),
      [`${PROJECT_STACKS}/notes.txt`]: "no stack",
    },
    project: [stack("fine")],
    global: [stack("g", { autoActivate: true })],
  });
  expect(keys(stacks.all)).toEqual(["project:colon", "project:cut", "project:fine", "project:latin", "global:g"]);
  expect(outcome(stacks.resolve("cut"))).toContain("cut.json:3:17: error: Syntax error: comma expected");
  expect(outcome(stacks.resolve("latin"))).toContain("not UTF-8");
  expect(outcome(stacks.resolve("colon"))).toContain("id must start with");
  expect(outcome(stacks.resolve("fine"))).toBe("project:fine");
  expect(outcome(stacks.autoActivation())).toContain("project:cut cannot be used");
});

test("two files with one ID in a scope are both unusable", () => {
  const { stacks } = createForge({
    files: { [`${LEGACY_STACKS}/b.json`]: stack("a") },
    project: [stack("a")],
    global: [stack("a")],
  });
  expect(stacks.all.map(({ diagnostics }) => said(diagnostics).join().includes("error: Duplicate ID"))).toEqual([
    true,
    true,
    false,
  ]);
  expect(outcome(stacks.resolve("a"))).toContain("Duplicate ID");
});

test("rivals for auto-activation can still be chosen as stacks, but not as profiles", () => {
  const both = (id) => [stack(id, { autoActivate: true }), profile(id, { autoActivate: true })];
  const { stacks, profiles } = createForge({ project: [...both("a"), ...both("b")] });
  expect(outcome(stacks.resolve("a"))).toBe("project:a");
  expect(outcome(profiles.resolve("a"))).toContain("autoActivate is set in b.json too");
});

test("a legacy stack belongs to the project, unless a new file has its name", () => {
  const files = { [`${LEGACY_STACKS}/a.json`]: stack("hidden"), [`${LEGACY_STACKS}/b.json`]: stack("old") };
  expect(keys(createForge({ files, project: [stack("a")] }).stacks.all)).toEqual(["project:a", "project:old"]);
});

test("default.json warns only while it has no autoActivate", () => {
  const warnings = (more) => said(createForge({ project: [stack("default", more)] }).stacks.all[0].diagnostics);
  expect(warnings({})).toEqual([expect.stringMatching(/^warning: .*no longer activated by its name/)]);
  expect(warnings({ autoActivate: false })).toEqual([]);
});

test("in the home folder, global files are not the project's too", () => {
  const { place, path } = createForge({ global: [stack("a")] });
  const { stacks } = loadRoles({ ...place, cwd: path(`${GLOBAL}/../..`) }, new Registry().slotNames);
  expect(keys(stacks.all)).toEqual(["global:a"]);
});

test("a folder that cannot be listed is reported beside the others", () => {
  const { stacks } = createForge({ files: { [PROJECT_STACKS]: "a file" }, global: [stack("a")] });
  expect(said(stacks.all[0].diagnostics)).toEqual([expect.stringContaining("The folder cannot be read")]);
  expect(outcome(stacks.resolve("a"))).toBe("global:a");
});
