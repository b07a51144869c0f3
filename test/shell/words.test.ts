import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { runs } from "../kernel/support.ts";
import { text } from "./scripts.ts";
import { canBe, hasBash, isCertain, read, sandbox, wordsOf } from "./support.ts";

const joined = (unit, maxLength, minLength = 0) =>
  fc.array(unit, { minLength, maxLength }).map((parts) => parts.join(""));
const from = (...pieces) => fc.constantFrom(...pieces);

// biome-ignore format: lists of short words
const piece = fc.oneof(
  { weight: 6, arbitrary: from(..."abZ019-+=:/.,,{{}}~~#!%@^é😀", "..", "x=", "\\\n", "$HOME", "${HOME}", "$PWD", "$", "$v") },
  { weight: 2, arbitrary: from("{a,b}", "{,}", "{1..3}", "{c..a}", "{a,{b,c}}", "{~,x}", "{01..3}", "{1..5..2}", "{}", "~/") },
  text`\\${from(..."a \\'\"$`{},~;*#é😀")}`,
  text`'${joined(from(..."a \\\"$`{},~\n*", "$HOME", ".."), 3)}'`,
  text`${from("", "", "$")}"${joined(from(..."a '{},~\n*$", "\\\\", "\\$", '\\"', "\\a", "\\\n", "\\`", "$HOME", "${v}"), 3)}"`,
  text`$'${joined(from(..."a1f\"{},\n", ..."\\'\"abeEnt?qxuc078\n".split("").map((unit) => `\\${unit}`), "\\x41", "\\101", "\\x{41}"), 3)}'`,
);

describe.runIf(hasBash)("against bash", { timeout: 600_000 }, () => {
  const empty = sandbox();

  test("words are read as bash passes them on", async () => {
    const words = fc.array(joined(piece, 6, 1), { minLength: 12, maxLength: 12 });
    const property = fc.asyncProperty(words, async (drawn) => {
      const lines = drawn.map((word, index) => `m${index} ${word} end`);
      for (const line of lines.filter((line) => isCertain(read(line, empty.place)))) {
        const { units } = read(line, empty.place);
        const calls = await empty.run(line, { v: "p q" });
        expect(
          calls.filter(({ words }) => !units.some(({ args }) => canBe(args, words))),
          line,
        ).toEqual([]);
      }
    });
    await fc.assert(property, runs(30));
  });

  // biome-ignore format: a list of short words
  const full = sandbox([
    "a", "b", "ab", "A", ".a", "é", "a b", "[a]", "*", "a]", "[", "-", "!", "a\\b", "d/a", "d/.b", "d/e/ab", ".h/a", "[d]/a", "[[]",
  ]);
  // biome-ignore format: a list of short words
  const glob = joined(from(
    ..."****??abd.[]!-é", "[ab]", "[!a]", "[^a]", "[a-c]", "[]a]", "[[:alpha:]]", "[.]", "'*'", '"["', "\\]", "\\\\", "{a,.}", "*/", "d/", "?/",
  ), 4, 1);

  test("a glob expands to at least what bash gives", async () => {
    const property = fc.asyncProperty(glob, from("C", "C.UTF-8"), async (pattern, locale) => {
      const line = read(`m ${pattern}`, full.place);
      const { expanded } = line.units[0];
      fc.pre(isCertain(line) && !expanded.some(({ isDynamic }) => isDynamic));
      const [{ words }] = await full.run(`m ${pattern}`, { LC_ALL: locale });
      expect(expanded.map(({ text }) => text)).toEqual(expect.arrayContaining(words));
    });
    await fc.assert(property, runs(200));
  });
});

test.each([
  [`a'b c'"d"\\ e`, ["ab cd e"]],
  ["$'\\x41\\101\\n'", ["AA\n"]],
  ["a{b,c{1..2}}", ["ab", "ac1", "ac2"]],
  ["~/a '~' x=~ $HOME \"$PWD\"", ["/home/user/a", "~", "x=/home/user", "/home/user", "/project"]],
  ["a\\\nb", ["ab"]],
  ["~root $v-x", ["…", "…-x"]],
])("reads %j", (source, words) => {
  const line = read(`m ${source}`);
  expect(isCertain(line)).toBe(true);
  expect(wordsOf(line.units[0]).slice(1)).toEqual(words);
});
