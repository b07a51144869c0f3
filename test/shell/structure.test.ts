import { readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { WordFlag } from "../../bindings/kernel/splitter.ts";
import { runs } from "../kernel/support.ts";
import { mutatedScript, script } from "./scripts.ts";
import { canBe, hasBash, isCertain, read, sandbox } from "./support.ts";

const { place, run } = sandbox(["a/a/", "a/b/", "b/"]);

function takeWrittenFiles() {
  const entries = readdirSync(place.cwd, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  for (const file of files) rmSync(file);
  return files;
}

function accountsForCall({ args, prefixed, directories }, { cwd, words }) {
  const spellings = [args, ...prefixed];
  return spellings.some((spelling) => canBe(spelling, words)) && (directories.lost || directories.known.includes(cwd));
}

function accountsForFile({ redirects, directories }, file) {
  const mayBeFile = ({ text, isDynamic, wordFlags }) =>
    isDynamic || wordFlags & WordFlag.Glob || directories.known.some((directory) => resolve(directory, text) === file);
  return redirects.some(({ target, writes }) => writes && (directories.lost || mayBeFile(target)));
}

/** What bash did that the reading of the script does not account for. */
async function surprises(text, { units }) {
  const calls = await run(text);
  return [
    ...calls.filter((call) => !units.some((unit) => accountsForCall(unit, call))),
    ...takeWrittenFiles().filter((file) => !units.some((unit) => accountsForFile(unit, file))),
  ];
}

describe.runIf(hasBash)("a script that is read with certainty", () => {
  test.each([
    ["generated", script],
    ["damaged", mutatedScript],
  ])("has a unit for all that bash runs and writes: %s scripts", { timeout: 600_000 }, async (_, scripts) => {
    const property = fc.asyncProperty(scripts, async (text) => {
      const line = read(text, place);
      fc.pre(isCertain(line));
      expect(await surprises(text, line)).toEqual([]);
    });
    await fc.assert(property, runs(150));
  });
});

describe("bash may rewrite a substitution before it runs it", () => {
  test.each([
    'm1 "$(m2 <<E\nE\nm3; m4 a\n)"',
    "m1 <(m2 <<E | m3; m4\nE\n)",
    "m1 $({ m2 <<E\nE\nm3; m4; })",
    "m1 <<-F\n$(m2 <<E\n\tE\nm3\nE\n)\nF",
    "m1 <<-F\n`m2 <<E\n\tE\nm3\nE\n`\nF",
    "m1 <<F\n$(m2 <<'E'\nE\\\n\nm3\nE\n)\nF",
    "m1 <<F\n$(m2 'a\\\nb')\nF",
  ])("so this is not certain: %j", (text) => {
    expect(isCertain(read(text))).toBe(false);
  });

  test.each([
    "m1 \"$(m2 <<'E'\na; b\nE\n)\"; m3; m4",
    "m1 $(m2 && m3 <<E | m4\nE\n)",
    "m1 $(m2 $(m3 <<E\nE\n); m4; m5)",
    "m1 <<E; m2 $(m3; m4)\nE",
    "m1 <<-F\n\ta \\\n\t$(m2 'b')\n\tF",
  ])("but leaves this alone: %j", (text) => {
    expect(isCertain(read(text))).toBe(true);
  });
});

test("many substitutions in a row, each with an unusual heredoc, do not count as nested", () => {
  expect(read("m1 $(m2 <<A'B'\nAB\n)\n".repeat(70)).units).toHaveLength(140);
});
