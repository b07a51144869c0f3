import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import {
  insertProperty,
  moveElement,
  openObject,
  removeValue,
  setElements,
  setValue,
} from "../../bindings/scope/jsonc-edit.ts";

test.each([
  ["an empty file", "", '{\n  "a": {\n    "b": 1\n  }\n}\n'],
  ["a file of comments", "// mine", '// mine\n{\n  "a": {\n    "b": 1\n  }\n}\n'],
  ["one line", '{"a": {"c": 2}}', '{"a": {"c": 2, "b": 1}}'],
  ["a comment on the last line", '{"a": {\n  "c": 2 // two\n}}', '{"a": {\n  "c": 2, // two\n  "b": 1\n}}'],
  ["tabs, CRLF and a last comma", '{"a": {\r\n\t"c": 2,\r\n}}', '{"a": {\r\n\t"c": 2,\r\n\t"b": 1,\r\n}}'],
  ["a byte order mark", '\ufeff{"a": {"b": 0}}', '\ufeff{"a": {"b": 1}}'],
  ["a repeated key", '{"a": {"b": 0, "b": 0}}', '{"a": {"b": 0, "b": 1}}'],
])("setting a value follows the style of %s", (_, before, after) => {
  expect(setValue(before, ["a", "b"], 1)).toBe(after);
});

test.each([
  ['{"a": ', "syntax error"],
  ["[]", "does not hold an object"],
  ['{"a": "text"}', "a is not an object"],
])("%s is refused", (text, cause) => {
  expect(() => setValue(text, ["a", "b"], 1)).toThrow(cause);
});

test("a property goes where it is told in any layout, and nothing is lost", () => {
  const gap = fc.array(fc.constantFrom(" ", "\n", "\r\n", "\t", "/* a, */", "/* b\n */", "// c,\n"), { maxLength: 3 });
  const gaps = fc.array(fc.tuple(gap, gap), { maxLength: 4 });
  const layouts = fc.property(gaps, gap, fc.boolean(), fc.nat(), (around, last, endsInComma, place) => {
    const members = around.map(([before, after], at) => `${before.join("")}"k${at}": 0${after.join("")}`);
    const text = `{${members.join(",")}${endsInComma && members.length > 0 ? "," : ""}${last.join("")}}`;
    const index = place % (members.length + 1);
    const edited = insertProperty(text, openObject(text).root, index - 1, "new", { a: 1 });

    const errors = [];
    const keys = Object.keys(parse(edited, errors, { allowTrailingComma: true }));
    expect(errors).toEqual([]);
    expect(keys).toEqual(members.map((_, at) => `k${at}`).toSpliced(index, 0, "new"));
    const comments = (source) => source.match(/\/\*.*?\*\/|\/\/[^\r\n]*/gs);
    expect(comments(edited)).toEqual(comments(text));
  });
  fc.assert(layouts, { seed: 1, numRuns: 3000 });
});

test.each([
  ['{\n  "a": 1,\n  "b": 2\n}', '{\n  "b": 2\n}'],
  ['{\n  "b": 2, // why\n  "a": 1\n}', '{\n  "b": 2 // why\n}'],
  ['{\n  // why\n  "a": 1, "b": 2\n}', '{\n  // why\n  "b": 2\n}'],
  ['{"a": 1, "b": 2, "a": 3,}', '{"b": 2, }'],
  ['{"b": {"a": 1}}', '{"b": {"a": 1}}'],
])("removing a property from %j keeps the rest", (text, expected) => {
  expect(removeValue(text, ["a"])).toBe(expected);
});

test("an array's elements are added, moved and removed in any layout, and no comment is lost", () => {
  const gap = fc.array(fc.constantFrom(" ", "\n", "\r\n", "/* a, */", "// c,\n"), { maxLength: 3 });
  const layouts = fc.property(
    fc.array(fc.tuple(gap, gap), { minLength: 1, maxLength: 4 }),
    fc.nat(),
    fc.nat(),
    fc.array(fc.nat(4), { maxLength: 5 }),
    (around, a, b, others) => {
      const values = [...around.keys()];
      const [from, to] = [a % values.length, b % values.length];
      const text = `{"k": [${around.map(([before, after], at) => before.join("") + at + after.join("")).join(",")}]}`;
      const comments = (source) => source.match(/\/\*.*?\*\/|\/\/[^\r\n]*/gs)?.sort();
      const edits = [
        [setValue(text, ["k", values.length], 9), [...values, 9]],
        [setElements(text, ["k"], others), others],
        [removeValue(text, ["k", from]), values.toSpliced(from, 1)],
        [moveElement(text, ["k"], from, to), values.toSpliced(from, 1).toSpliced(to, 0, from)],
      ];
      for (const [edited, expected] of edits) {
        const errors = [];
        expect([parse(edited, errors).k, errors]).toEqual([expected, []]);
        expect(comments(edited)).toEqual(comments(text));
      }
    },
  );
  fc.assert(layouts, { seed: 1, numRuns: 2000 });
});

test("a comment at the end of an element's line stays with that element", () => {
  const list = (...lines) => `{"k": [\n  ${lines.join("\n  ")}\n]}`;
  const text = list('"a", // first', '"b",', '"c" // last');
  expect(moveElement(text, ["k"], 0, 2)).toBe(list('"b",', '"c", // last', '"a" // first'));
  expect(setElements(text, ["k"], ["x", "a", "b", "c"])).toBe(list('"x",', '"a", // first', '"b",', '"c" // last'));
});
