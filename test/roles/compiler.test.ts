import { describe, expect, test } from "vitest";
import { textOf } from "../../bindings/roles/compile/messages.ts";
import { block, compile, history, said, slot } from "./support.ts";

const text = (words) => ({ type: "text", text: words });
const user = (words) => ({ role: "user", content: [text(words)] });
const assistant = (...content) => ({ role: "assistant", content });
const lines = (messages) => messages.map((message) => `${message.role}: ${textOf(message)}`);

describe("the system prompt", () => {
  const items = [block(" one\n"), history(), block("off", "system", { enabled: false }), block(" "), block("two")];

  test.each([
    [undefined, "one\n\ntwo"],
    ["append", "base\n\none\n\ntwo"],
    ["prepend", "one\n\ntwo\n\nbase"],
  ])("in mode %s", (mode, expected) => {
    expect(compile({ mode, items }).system("base")).toBe(expected);
  });

  test("with no text of its own is Pi's, with a warning", () => {
    const compilation = compile({ items: [history()] });
    expect(compilation.system("base")).toBe("base");
    expect(said(compilation.findings)).toEqual([expect.stringMatching(/^warning: .*no system text/)]);
  });
});

describe("messages", () => {
  test("stand in order around the history, untrimmed and unmerged", () => {
    const items = [
      block(" a ", "user"),
      block("b", "user"),
      block("\n", "user"),
      block("s"),
      history(),
      slot("cwd", {}, "custom"),
    ];
    expect(lines(compile({ items }).messages([user("hi")]))).toEqual([
      "user:  a ",
      "user: b",
      "user: hi",
      "custom: Current working directory: /work",
    ]);
  });

  test("have the fields that Pi needs", () => {
    const items = [block("a", "assistant"), block("c", "custom")];
    expect(compile({ items, defaults: { syntheticMessagesVisible: true } }).messages([])).toMatchObject([
      { provider: "acme", model: "large", api: "acme-api", usage: { totalTokens: 0, cost: { total: 0 } } },
      { customType: "pi-forge", display: true },
    ]);
  });

  test("end with the untouched conversation if there is no history slot", () => {
    const regex = { rules: [{ id: "r", stage: "history", pattern: "hi" }] };
    expect(lines(compile({ items: [block("a", "user")], regex }).messages([user("hi")]))).toEqual([
      "user: a",
      "user: hi",
    ]);
  });

  test("hold the history once, unless the stack allows more", () => {
    const items = [history(), history()];
    expect(compile({ items }).messages([user("hi")])).toHaveLength(1);
    expect(compile({ items, context: { allowDuplicateChatHistory: true } }).messages([user("hi")])).toHaveLength(2);
  });
});

describe("the history", () => {
  const conversation = [
    { role: "compactionSummary", summary: "sum" },
    user("q1"),
    assistant({ type: "thinking", thinking: "hm" }, { type: "toolCall", id: "c" }),
    { role: "toolResult", toolCallId: "c", content: [text("out")] },
    assistant(text("a1")),
    user("q2"),
  ];
  const shape = (message) => textOf(message) || message.content.map(({ type }) => type).join("+");

  test.each([
    [{}, "sum q1 thinking+toolCall out a1 q2"],
    [{ includeLastUserMessage: false, includeSummaries: false }, "q1 thinking+toolCall out a1"],
    [{ roles: ["user", "assistant"] }, "q1 thinking a1 q2"],
    [{ toolMode: "drop" }, "sum q1 thinking a1 q2"],
    [{ stripAssistantThinking: true }, "sum q1 toolCall out a1 q2"],
    [{ toolMode: "drop", stripAssistantThinking: true }, "sum q1 a1 q2"],
    [{ maxMessages: 4 }, "thinking+toolCall out a1 q2"],
    [{ maxMessages: 3 }, "a1 q2"],
    [{ maxChars: 4 }, "a1 q2"],
    [{ maxChars: 1 }, "q2"],
    [{ maxChars: 999, maxMessages: "2" }, "sum q1 thinking+toolCall out a1 q2"],
  ])("with %j", (options, expected) => {
    const before = structuredClone(conversation);
    expect(
      compile({ items: [history(options)] })
        .messages(conversation)
        .map(shape)
        .join(" "),
    ).toBe(expected);
    expect(conversation).toEqual(before);
  });
});

describe("the slot", () => {
  const skill = (name, more = {}) => ({ name, description: `does <${name}>`, filePath: `/s/${name}.md`, ...more });
  const options = {
    cwd: "C:\\work",
    toolSnippets: { read: "Read <files>", edit: "Edit" },
    toolGuidelines: { read: ["Read first"], edit: ["Edit with care"] },
    promptGuidelines: ["Read first ", "Be kind"],
    appendSystemPrompt: "extra {{date}}",
    contextFiles: [{ path: "/w/AGENTS.md", content: "one\ntwo" }],
    skills: [skill("pdf"), skill("secret-a"), skill("manual", { disableModelInvocation: true })],
  };
  const piDocs = { readme: "/pi/README.md", docs: "/pi/docs", examples: "/pi/examples" };
  const policies = { tools: { deny: ["edit"] }, skills: { deny: ["secret-*"] }, variables: { b: "<2>", a: "1" } };
  const render = (name, own, fields = {}) =>
    compile({ ...policies, ...fields, items: [slot(name, own)] }, { options, piDocs, session: { n: 5 } }).system("");
  const PLAIN = { format: "plain" };
  const HINT = "- Use bash for file operations like ls, rg, find";

  test.each([
    [
      "tools",
      { format: "odd" },
      '<available_tools>\n  <tool name="read">Read &lt;files&gt;</tool>\n  <tool name="bash"></tool>\n</available_tools>',
    ],
    ["tools", { ...PLAIN, onlyWithSnippets: true }, "Available tools:\n- read: Read <files>"],
    ["tool-guidelines", {}, `<tool_guidelines>\n${HINT}.\n- Read first\n- Be kind\n</tool_guidelines>`],
    ["tool-guidelines", PLAIN, `Tool guidelines:\n${HINT}.\n- Read first\n- Be kind`],
    [
      "tool-guidelines",
      { ...PLAIN, heading: "", piStyle: true, includePiDefaultGuidelines: true },
      expect.stringMatching(/^- Use bash.*find\n.*Be concise.*file paths/s),
    ],
    [
      "skills",
      {},
      expect.stringMatching(
        /\n\n<available_skills>\n {2}<skill>\n {4}<name>pdf<\/name>\n {4}<description>does &lt;pdf&gt;<\/description>\n {4}<location>\/s\/pdf.md<\/location>\n {2}<\/skill>\n<\/available_skills>$/,
      ),
    ],
    ["skills", PLAIN, expect.stringMatching(/Available skills:\n- pdf: does <pdf>\n {2}Location: \/s\/pdf.md$/)],
    [
      "project-context",
      {},
      '<project_context>\n<project_instructions path="/w/AGENTS.md">\none\ntwo\n</project_instructions>\n</project_context>',
    ],
    ["project-context", PLAIN, "Project context:\n\nPath: /w/AGENTS.md\n  one\n  two"],
    [
      "variables",
      { includeSession: false },
      '<variables>\n  <static>\n    <var name="a">1</var>\n    <var name="b">&lt;2&gt;</var>\n  </static>\n</variables>',
    ],
    ["variables", { ...PLAIN, includeStatic: false }, "Variables:\nsession:\n- n: 5"],
    ["date", {}, "Current date: 2030-01-02"],
    [
      "date-cwd",
      { includeTime: true },
      "Current date: 2030-01-02\nCurrent time: 03:04:05\nCurrent working directory: C:/work",
    ],
    ["active-model", {}, "Current model: acme/large"],
    ["append-system-prompt", {}, "extra {{date}}"],
    ["pi-docs", {}, expect.stringMatching(/\/pi\/README.md\n.*\/pi\/docs\n.*\/pi\/examples/)],
    ["unregistered", {}, ""],
  ])("%s with %j", (name, own, expected) => {
    expect(render(name, own)).toEqual(expected);
  });

  test("follows a policy that leaves no tool", () => {
    const none = { tools: { deny: ["*"] } };
    expect(render("tools", PLAIN, none)).toBe("Available tools:\n(none)");
    expect(render("skills", { requireReadTool: true }, none)).toBe("");
  });
});

test("a prompt whose images the history leaves out is reported", () => {
  const compilation = compile({ items: [history({ includeLastUserMessage: false })] });
  expect(compilation.messages([{ role: "user", content: [{ type: "image" }] }])).toEqual([]);
  expect(said(compilation.findings)).toEqual([expect.stringContaining("images are not sent")]);
});
