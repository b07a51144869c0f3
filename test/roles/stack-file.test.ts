import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { jsonSchema } from "../../bindings/policy/config/json-schema.ts";
import { profileSchema } from "../../bindings/roles/profile/schema.ts";
import { stackSchema } from "../../bindings/roles/stack/schema.ts";
import { block, compile, history, read, said, slot, stack, textOf } from "./support.ts";

const rules = (...list) => ({
  regex: { rules: list.map((rule) => ({ id: "r", pattern: "a", stage: "compiled", ...rule })) },
});
const withItem = (item) => ({ items: [item, history()] });

test.each([
  [{ schemaVersion: undefined }, "warning: schemaVersion should be 1"],
  [{ schemaVersion: "2" }, "warning: schemaVersion should be 1"],
  [{ type: "other" }, 'error: type must be "pi-forge.prompt-stack"'],
  [{ mode: "apend" }, 'error: mode must be one of "replace", "append", "prepend". Did you mean "append"?'],
  [{ items: undefined }, "error: items is missing"],
  [{ variables: { n: 1 } }, "error: variables.n must be a string"],
  [{ variables: [] }, "error: variables must be an object"],
  [{ state: {} }, "info: state is obsolete"],
  [{ regex: [] }, "warning: regex must be an object"],
  [{ autoactivate: true }, 'warning: autoactivate is not a field. Did you mean "autoActivate"?'],
  [{ tool: { deny: ["bash"] } }, 'error: tool is not a field. Did you mean "tools"?'],
  [{ tools: { Deny: ["bash"] } }, 'error: tools.Deny is not a field. Did you mean "deny"?'],
  [{ tools: ["read"] }, "error: tools must be an object"],
  [{ tools: { allow: ["a"], deny: ["b"] } }, "error: tools has both allow and deny"],
  [{ tools: { deny: [" "] } }, "error: tools.deny[0] must not be blank"],
  [{ tools: { deny: ["a", "a"] } }, "warning: tools.deny[1] repeats"],
  [{ skills: { deny: ["a"] }, mode: "append" }, "warning: skills filters only the skills slot"],
  [{ items: [] }, "warning: items has no enabled chat-history slot"],
  [{ items: [history(), history()] }, "warning: items[1] is a second chat-history slot"],
  [{ items: [slot("chat-history")] }, "warning: items[0].role has no effect"],
  [{ items: [history({ maxMessages: 0 })] }, "warning: items[0].options.maxMessages must be at least 1. It is ignored"],
  [
    { items: [block("a", "user", { id: "x" }), { ...history(), id: "x" }] },
    "error: items[1].id is the ID of an earlier",
  ],
  [withItem({ kind: "blok", id: "x" }), 'error: items[0].kind must be one of "block", "slot". Did you mean "block"?'],
  [withItem({ id: "x" }), "error: items[0].kind is missing"],
  [withItem("text"), "error: items[0] must be an object"],
  [withItem({ kind: "block", id: "x", role: "user" }), "error: items[0].content is missing"],
  [withItem({ kind: "block", id: "x", content: "a" }), "warning: items[0] has no role"],
  [withItem(slot("tool")), "warning: items[0].slot is not built in"],
  [rules({ pattern: "(" }), "error: regex.rules[0].pattern cannot be read"],
  [rules({ flags: "gg" }), "error: regex.rules[0].flags may hold"],
  [rules({ flags: "y" }), "error: regex.rules[0].flags may hold"],
  [rules({}, {}), "error: regex.rules[1].id is the ID of an earlier rule"],
  [rules({ minDepth: 2, maxDepth: 1 }), "error: regex.rules[0].maxDepth must not be below"],
  [rules({ effect: "display" }), 'warning: regex.rules[0].effect "display" is not supported'],
  [rules({ effect: "finalize" }), 'warning: regex.rules[0].effect "finalize" rewrites'],
])("%j is reported", (fields, expected) => {
  expect(said(read(stack("s", fields)).diagnostics)).toEqual([expect.stringContaining(expected)]);
});

test.each([{ stage: "history" }, { targets: ["system"] }])("a finalize rule cannot have %j", (fields) => {
  expect(said(read(stack("s", rules({ effect: "finalize", ...fields }))).diagnostics).join()).toMatch(
    /error: .*for the effect/,
  );
});

test("unknown keys are ignored, and an ID is trimmed", () => {
  const { key, diagnostics } = read(stack(" s ", { whatever: 1, tools: { comment: "x" } }));
  expect({ id: key.id, diagnostics }).toEqual({ id: "s", diagnostics: [] });
});

test.each([
  ["", "1:1 The file is empty."],
  ["[]", "1:1 The file must hold one JSON object."],
  ['{"schemaVersion": 1, "id": "a",\n "items": 5}', "2:11 items must be a list."],
])("the text %j has its place and cause", (text, expected) => {
  expect(read(text).diagnostics.map(({ line, column, message }) => `${line}:${column} ${message}`)).toEqual([expected]);
});

test("a byte order mark, CRLF, comments and trailing commas change nothing", () => {
  const clean = textOf(stack("s"));
  const saved = `\ufeff// mine\n${clean.replace(/\n}$/, ",\n}")}`.replaceAll("\n", "\r\n");
  expect(read(saved)).toMatchObject({ definition: read(clean).definition, diagnostics: [] });
});

test("a key that is written twice warns", () => {
  const text = textOf(stack("s", { tools: { deny: ["a"] } })).replace('"deny"', '"deny": ["b"], "deny"');
  expect(said(read(text).diagnostics)).toEqual(['warning: "deny" is written twice; only this one applies.']);
});

const EXAMPLES = new URL("../../schemas/roles/prompt-stacks/", import.meta.url);

test.each(readdirSync(EXAMPLES))("the example %s reads and compiles with no finding", (name) => {
  const { definition, diagnostics } = read(readFileSync(new URL(name, EXAMPLES), "utf8"));
  const compilation = compile(definition);
  expect(compilation.system("base")).toContain("You ");
  expect(JSON.stringify(compilation.messages([{ role: "user", content: "the question" }]))).toContain("the question");
  expect([...diagnostics, ...compilation.findings]).toEqual([]);
});

test("the committed JSON Schemas are current (npm test -- test/roles/stack-file -u renews them)", async () => {
  await expect(jsonSchema("Prompt stack", stackSchema)).toMatchFileSnapshot("../../schemas/prompt-stack.schema.json");
  await expect(jsonSchema("Agent profile", profileSchema)).toMatchFileSnapshot(
    "../../schemas/agent-profile.schema.json",
  );
});

test("all but the file handling bundles for a browser", async () => {
  const folder = new URL("../../bindings/roles/", import.meta.url);
  const sources = readdirSync(folder, { recursive: true }).filter((name) => /^(?!files).*\.ts$/.test(name));
  const entryPoints = sources.map((name) => fileURLToPath(new URL(name, folder)));
  const { outputFiles } = await build({
    entryPoints,
    bundle: true,
    platform: "browser",
    write: false,
    outdir: "unused",
  });
  expect(outputFiles).toHaveLength(sources.length);
});
