import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Fold, GlobSet } from "../../bindings/kernel/glob-set.ts";
import { HOLE } from "../../bindings/kernel/kernel.ts";
import { newKernel, runs } from "./support.ts";

const kernel = await newKernel();
const LANES = [0, 1, 31];
// `!` and `A`, like `a` and `á`, share a bit in the kernel's filter.
const CHARACTERS = [..."aabA!/\\. áÁ😀𐐀𐐨", "\ud83d", "\ude00", "\0"];

const textOf = (characters) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 7 });
const rules = fc.array(
  fc.record({ pattern: textOf([...CHARACTERS, ..."******???"]), lane: fc.constantFrom(...LANES) }),
  { minLength: 1, maxLength: 12 },
);
const folds = fc.constantFrom(Fold.None, Fold.Case, Fold.Slashes, Fold.Case | Fold.Slashes);

function points(text, fold) {
  const slashed = fold & Fold.Slashes ? text.replaceAll("\\", "/") : text;
  return [...(fold & Fold.Case ? slashed.toLowerCase() : slashed)];
}

function matches(pattern, text, fillsHoles) {
  const [wanted, ...laterPattern] = pattern;
  const [given, ...laterText] = text;
  const isHole = fillsHoles && given === HOLE;
  if (wanted === "*" || isHole) {
    return (
      (wanted !== undefined && matches(laterPattern, text, fillsHoles)) ||
      (given !== undefined && matches(pattern, laterText, fillsHoles))
    );
  }
  if (wanted === undefined || given === undefined) return wanted === given;
  return (wanted === "?" || wanted === given) && matches(laterPattern, laterText, fillsHoles);
}

function expectReferenceAnswers(rules, texts, fold, fillsHoles) {
  const set = new GlobSet(kernel, fold);
  for (const [index, { pattern, lane }] of rules.entries()) set.add(pattern, lane, index);
  // Few random texts match anything, so some are made from the patterns.
  const near = rules.map(({ pattern }) => pattern.replaceAll("?", "😀").replace("*", texts[0]).replace("a", "A"));
  for (const text of [...texts, ...near]) {
    const fits = ({ pattern }) => matches(points(pattern, fold), points(text, fold), fillsHoles);
    set.match(text, fillsHoles);
    expect(LANES.map((lane) => set.best(lane))).toEqual(
      LANES.map((lane) => rules.findLastIndex((rule) => rule.lane === lane && fits(rule))),
    );
  }
  set.release();
}

function isMatch(pattern, text, fold = Fold.None, fillsHoles = false) {
  const set = new GlobSet(kernel, fold);
  set.add(pattern, 0, 0);
  return set.match(text, fillsHoles).best(0) === 0;
}

describe("a glob set", () => {
  const texts = fc.array(textOf([...CHARACTERS, "*", "?", HOLE, HOLE]), { minLength: 1, maxLength: 4 });

  test.each([
    ["reports the last matching pattern of each lane", false],
    ["matches a text with holes if some filling of them would match", true],
  ])("%s", (_, fillsHoles) => {
    fc.assert(
      fc.property(rules, texts, folds, (...drawn) => expectReferenceAnswers(...drawn, fillsHoles)),
      runs(600),
    );
  });

  test.each([
    ["?", "😀", true],
    ["??", "😀", false],
    ["?", "\ud83d", true],
    ["??", "\ude00\ud83d", true],
    ["\ud83d*", "😀", false],
    ["*\ude00", "😀", false],
  ])("counts in code points: %j on %j is %s", (pattern, text, expected) => {
    expect(isMatch(pattern, text)).toBe(expected);
  });

  test("folds case and slashes only when asked", () => {
    expect(isMatch("c:/été/*", "C:\\ÉTÉ\\x", Fold.Case | Fold.Slashes)).toBe(true);
    expect(isMatch("c:/été/*", "C:\\ÉTÉ\\x", Fold.Case)).toBe(false);
    expect(isMatch("c:/été/*", "C:\\ÉTÉ\\x", Fold.Slashes)).toBe(false);
  });

  test("finishes a pattern that would make a backtracking matcher run for ever", () => {
    const pattern = `${"*a".repeat(40)}*b`;
    expect(isMatch(pattern, "a".repeat(200_000))).toBe(false);
    expect(isMatch(pattern, `${"a".repeat(200_000)}b`)).toBe(true);
    expect(isMatch(pattern, `${`a${HOLE}`.repeat(20_000)}c`, Fold.None, true)).toBe(false);
  });

  test("keeps its patterns when the kernel's memory grows", () => {
    const set = new GlobSet(kernel);
    for (let index = 0; index < 20_000; index++) set.add(`${index} runs *`, 0, index);
    expect([7, 19_999].map((index) => set.match(`${index} runs it`).best(0))).toEqual([7, 19_999]);
  });
});
