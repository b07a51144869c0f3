import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { migrateStacks } from "../../bindings/roles/files/migrate.ts";
import { saveResource, targetFor } from "../../bindings/roles/files/save.ts";
import {
  createForge,
  GLOBAL,
  GLOBAL_PROFILES,
  LEGACY_STACKS,
  PROJECT_PROFILES,
  PROJECT_STACKS,
  profile,
  stack,
  textOf,
} from "./support.ts";

const save = ({ place, profiles }, selector) => saveResource(place, targetFor(place, profiles, selector), "new");

function link({ path }, name, target) {
  mkdirSync(dirname(path(name)), { recursive: true });
  symlinkSync(path(target), path(name));
}

test("a bare ID saves to the project even where it selects a global profile", () => {
  const forge = createForge({ global: [profile("a")] });
  save(forge, "a");
  expect([forge.text(`${PROJECT_PROFILES}/a.json`), forge.text(`${GLOBAL_PROFILES}/a.json`)]).toEqual([
    "new",
    textOf(profile("a")),
  ]);
  save(forge, "global:a");
  expect(forge.text(`${GLOBAL_PROFILES}/a.json`)).toBe("new");
});

test("a profile is saved to its own file, whatever that is called", () => {
  const forge = createForge({ files: { [`${PROJECT_PROFILES}/b.json`]: profile("a") } });
  expect(() => save(forge, "b")).toThrow("holds project:a");
  save(forge, "a");
  expect(readdirSync(forge.path(PROJECT_PROFILES))).toEqual(["b.json"]);
  expect(forge.text(`${PROJECT_PROFILES}/b.json`)).toBe("new");
});

test.each([
  ["is broken", "{ oops", undefined, "never overwritten"],
  ["changed since it was read", profile("a"), "edited", "has changed since"],
  ["appeared since the folder was read", undefined, "edited", "has changed since"],
])("a file that %s is left alone", (_, first, later, cause) => {
  const file = `${PROJECT_PROFILES}/a.json`;
  const forge = createForge({ files: first ? { [file]: first } : {} });
  if (later) forge.write(file, later);
  expect(() => save(forge, "a")).toThrow(cause);
  expect(forge.text(file)).toBe(later ?? first);
});

test.each([
  [".pi", "../outside", "a"],
  [".pi/forge", "../outside", "a"],
  [PROJECT_PROFILES, "src", "a"],
  [`${PROJECT_PROFILES}/a.json`, "../outside/a.json", "a"],
  [GLOBAL_PROFILES, "../outside", "global:a"],
])("a link at %s is not followed out", (name, target, selector) => {
  const files = { "../outside/a.json": profile("a"), "src/a.json": profile("a") };
  const forge = createForge({ files });
  link(forge, name, target);
  expect(() => save({ ...forge, ...forge.load() }, selector)).toThrow("leads out of");
  for (const file of Object.keys(files)) {
    expect(forge.text(file)).toBe(textOf(profile("a")));
    expect(readdirSync(dirname(forge.path(file)))).toEqual(["a.json"]);
  }
});

test("the user's own folder may be a link", () => {
  const forge = createForge({ files: { "../dotfiles/keep": "" } });
  link(forge, GLOBAL, "../dotfiles");
  save(forge, "global:a");
  expect(forge.text("../dotfiles/agent-profiles/a.json")).toBe("new");
});

test("an untrusted project saves nothing", () => {
  expect(() => save(createForge({ trusted: false }), "a")).toThrow("not trusted");
});

describe("migrating", () => {
  const [same, other] = [stack("same"), stack("taken")];
  const NAMES = ["broken", "fresh", "same", "taken"];
  const legacy = { broken: "old", fresh: "old", same, taken: "old" };
  const setUp = () =>
    createForge({
      project: [same, other],
      files: {
        ...Object.fromEntries(NAMES.map((name) => [`${LEGACY_STACKS}/${name}.json`, legacy[name]])),
        [`${PROJECT_STACKS}/broken.json`]: "{",
      },
    });

  test.each([
    [{}, "skipped copied identical skipped", ["fresh"], NAMES],
    [{ dryRun: true, overwrite: true, deleteLegacy: true }, "skipped copied identical overwritten", [], NAMES],
    [{ deleteLegacy: true }, "skipped copied identical skipped", ["fresh"], ["broken", "taken"]],
    [{ overwrite: true, deleteLegacy: true }, "skipped copied identical overwritten", ["fresh", "taken"], ["broken"]],
  ])("with %j", (options, outcomes, copied, left) => {
    const { place, path, text } = setUp();
    expect(
      migrateStacks(place, options)
        .map(({ outcome }) => outcome)
        .join(" "),
    ).toBe(outcomes);
    const targetOf = (name) => `${PROJECT_STACKS}/${name}.json`;
    expect(NAMES.filter((name) => existsSync(path(targetOf(name))) && text(targetOf(name)) === "old")).toEqual(copied);
    expect(readdirSync(path(LEGACY_STACKS))).toEqual(left.map((name) => `${name}.json`));
  });

  test("keeps the only copy when the old folder is a link to the new one", () => {
    const forge = createForge({ project: [same] });
    link(forge, LEGACY_STACKS, PROJECT_STACKS);
    expect(migrateStacks(forge.place, { deleteLegacy: true })).toMatchObject([{ outcome: "skipped" }]);
    expect(forge.text(`${PROJECT_STACKS}/same.json`)).toBe(textOf(same));
  });
});
