import { expect, test } from "vitest";
import { importSillyTavern } from "../../bindings/roles/stack/silly-tavern.ts";
import { compile, read, textOf } from "./support.ts";

const order = (...identifiers) => identifiers.map((identifier) => ({ identifier, enabled: identifier !== "off" }));
const script = (scriptName, more = {}) => ({
  scriptName,
  findRegex: "/hi/gi",
  replaceString: "<{{match}}>",
  placement: [1],
  promptOnly: true,
  minDepth: null,
  maxDepth: null,
  ...more,
});
const PRESET = {
  temperature: 1,
  prompts: [
    {
      identifier: "main",
      name: "Main",
      role: "system",
      content: "{{// a {{user}} note }}Be {{char}}.{{trim}} {{roll::6}}",
    },
    { identifier: "chatHistory", marker: true },
    { identifier: "scenario", name: "Scenario", marker: true },
    { identifier: "blank", role: "system", content: "{{// nothing}}" },
    { identifier: "roleless", content: "x" },
    { identifier: "off", role: "assistant", content: "x" },
    { identifier: "last", role: "user", content: "Answer: {{lastUserMessage}}" },
    { identifier: "unused", role: "user", content: "x" },
  ],
  prompt_order: [
    { character_id: 7, order: order("main", "scenario", "blank", "roleless", "gone", "off", "chatHistory", "last") },
  ],
  extensions: {
    regex_scripts: [
      script("kept", { minDepth: -1 }),
      script("disabled", { disabled: true }),
      script("display", { markdownOnly: true }),
      script("lore", { placement: [5] }),
      script("bad", { findRegex: "/(/" }),
    ],
  },
};
const run = (preset, characterId, file = "/in/My Preset_2.json") =>
  importSillyTavern({ file, text: textOf(preset) }, (name) => name === "lastUserMessage", characterId);

test("a preset becomes an inactive stack that reads cleanly and compiles", () => {
  const { stack } = run(PRESET);
  expect(stack).toMatchObject({ id: "my-preset_2", mode: "replace", autoActivate: false });
  expect(stack.items.map(({ id, enabled }) => `${id} ${enabled}`)).toEqual([
    "1 true",
    "2 false",
    "chat-history true",
    "3 true",
  ]);
  expect(read(stack).diagnostics).toEqual([]);
  const compilation = compile(stack);
  expect(compilation.system("")).toBe("Be Assistant. {{roll::6}}");
  const conversation = [
    { role: "user", content: "Hi" },
    { role: "assistant", content: "hi" },
    { role: "user", content: "the question" },
  ];
  expect(compilation.messages(conversation).map(({ content }) => content[0].text ?? content)).toEqual([
    "<Hi>",
    "hi",
    "Answer: the question",
  ]);
});

test("the report names all that was left behind", () => {
  const notes = run(PRESET).report.split("## Left out")[1];
  const names = "Scenario blank roleless gone unused disabled display lore bad char roll temperature".split(" ");
  expect([...notes.matchAll(/`(\w+)`/g)].map((match) => match[1])).toEqual(names);
});

test("the last user message stays in the history when only a disabled prompt restates it", () => {
  const { stack } = run({
    ...PRESET,
    prompt_order: [{ character_id: 1, order: [...order("chatHistory"), { identifier: "last", enabled: false }] }],
  });
  expect(stack.items[0].options).toBeUndefined();
});

test("several orders need a character", () => {
  const preset = { ...PRESET, prompt_order: [...PRESET.prompt_order, { character_id: 8, order: order("last") }] };
  expect(() => run(preset)).toThrow("Give a character ID: 7, 8.");
  expect(() => run(preset, "9")).toThrow("no prompt order for 9");
  expect(run(preset, "8").stack.items).toHaveLength(1);
});

test("a file name with no letter or digit still gives a valid ID", () => {
  expect(run(PRESET, undefined, "预设.json").stack.id).toBe("imported");
});

test.each([
  ["{ nope", /1:3: error: Syntax error/],
  [{ ...PRESET, extensions: { regex_scripts: [script("s", { minDepth: "2" })] } }, /minDepth must be/],
  [{ name: "a card" }, /prompts is missing/],
])("bad input %# is refused with its cause", (given, cause) => {
  expect(() => run(given)).toThrow(cause);
});
