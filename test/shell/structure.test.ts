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
