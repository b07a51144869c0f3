import fc from "fast-check";
import { expect, test } from "vitest";
import { textOf } from "../../bindings/roles/compile/messages.ts";
import { createTimeLimit } from "../../bindings/roles/files/time-limit.ts";
import { runs } from "../kernel/support.ts";
import { block, compile, history, newToolkit, said } from "./support.ts";

const toolkit = newToolkit();
const withRules = (rules, fields = {}, given = { toolkit }) => {
  const list = rules.map((rule, index) => ({
    id: `r${index}`,
    stage: "compiled",
    pattern: "a",
    replace: "X",
    ...rule,
  }));
  return compile({ ...fields, regex: { rules: list } }, given);
};
const rewrite = (rule, says) => withRules([rule], { says }).system("");

test.each([
  [{}, "banana", "bXnana"],
  [{ flags: "gi", replace: undefined }, "bAnana", "bnn"],
  [{ pattern: "(a)(?<n>n)", replace: "[$0|$2$1|$<n>|$$0|$01]" }, "banana", "b[an|na|n|$0|a]ana"],
  [{ flags: "g", maxChars: 3 }, "banana", "banXnX"],
  [{ pattern: "<(.*)>", replace: "-$1-$&", trimStrings: ["-", "<"] }, "a-<b-c>", "a--bc-bc>"],
  [{ enabled: false }, "a", "a"],
  [{ effect: "both" }, "a", "a"],
  [{ targets: ["messages"] }, "a", "a"],
  [{ roles: ["user"] }, "a", "X"],
])("%j turns %s into %s", (rule, given, expected) => {
  expect(rewrite(rule, given)).toBe(expected);
});

test("with trimStrings that cut nothing, a replacement means what it does in JavaScript", () => {
  const replacement = fc.array(fc.constantFrom("$", "$1", "$2", "0", "1", "&", "`", "'", "$<n>", "$<z>", "-"), {
    maxLength: 6,
  });
  const pattern = fc.constantFrom("a", "(a)(x)?", "(?<n>n)", "n*");
  fc.assert(
    fc.property(replacement, pattern, fc.constantFrom("", "g"), (parts, pattern, flags) => {
      const rule = { pattern, flags, replace: `[${parts.join("")}]` };
      expect(rewrite({ ...rule, trimStrings: ["#"] }, "banana")).toBe(rewrite(rule, "banana"));
    }),
    runs(300),
  );
});

test("rules run in order, on Pi's part of the prompt too", () => {
  expect(withRules([{}, { pattern: "X", replace: "Y" }], { mode: "append" }).system("a")).toBe("Y\n\ns");
});

test.each([
  [{}, "X X X X X"],
  [{ targets: ["system"] }, "a a a a a"],
  [{ stage: "history" }, "X X X X a"],
  [{ stage: "history", maxDepth: 0 }, "a a a X a"],
  [{ minDepth: 1, maxDepth: 2 }, "a a X X a"],
  [{ roles: ["assistant"] }, "a X a X a"],
  [{ roles: ["user"], minDepth: 1, maxMessages: 1 }, "a a X a a"],
])("%j picks its messages", (rule, expected) => {
  const conversation = ["user", "assistant", "user", "assistant"].map((role) => ({ role, content: "a" }));
  const compilation = withRules([rule], { items: [history(), block("a", "user")] });
  expect(compilation.messages(conversation).map(textOf).join(" ")).toBe(expected);
});

test("only text changes, and only a finalize rule changes a reply", () => {
  const others = [
    { type: "thinking", thinking: "a" },
    { type: "toolCall", id: "a", arguments: { a: "a" } },
  ];
  const reply = { role: "assistant", content: [...others, { type: "text", text: "a" }] };
  const changed = { role: "assistant", content: [...others, { type: "text", text: "X" }] };
  expect(withRules([{}]).messages([reply])).toEqual([changed]);
  expect(withRules([{}]).finalize(reply)).toBe(reply);
  expect(withRules([{ effect: "finalize" }]).finalize(reply)).toEqual(changed);
  expect(withRules([{ effect: "finalize" }]).messages([reply])).toEqual([reply]);
});

test("a rule that runs away is stopped and named, the next one runs, and it is not tried again", () => {
  const says = `${"a".repeat(60)}!`;
  const given = { toolkit: { ...toolkit, timeLimit: createTimeLimit(300) } };
  const compilation = withRules([{ pattern: "^(a+)+$" }, { pattern: "!" }], { says }, given);
  expect(compilation.system("")).toBe(`${"a".repeat(60)}X`);
  expect(said(compilation.findings)).toEqual([
    expect.stringMatching(/^error: The regex rule "r0" is skipped: it ran for more/),
  ]);
  expect(compilation.messages([{ role: "user", content: "aa" }])[0].content).toBe("aa");
});
