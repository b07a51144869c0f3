import { expect, test } from "vitest";
import { Counter } from "../../bindings/history/counter.ts";
import { History } from "../../bindings/history/history.ts";
import { asLines, commands, historyOf, times } from "./support.ts";

async function entriesOf(history) {
  const entries = [];
  for await (const batch of history) entries.push(...batch);
  return entries;
}

const summary = async (values) =>
  (await entriesOf(historyOf(asLines(values)))).map(({ kind, call, cwd }) =>
    [kind, call.tool, call.input.command ?? call.input.path, cwd].filter(Boolean).join(" "),
  );
const message = (fields) => ({ type: "message", timestamp: "t", message: fields });

test("a session gives the model's calls, nested calls and the user's commands, each with its workspace", async () => {
  const toolCall = (id, name, input) => ({ type: "toolCall", id, name, arguments: input });
  const result = (toolCallId, isError, text) =>
    message({ role: "toolResult", toolCallId, isError, content: [{ text }] });
  expect(
    await summary([
      { type: "session", version: 3, cwd: "/app" },
      { type: "model_change", timestamp: "t" },
      message({ role: "user", content: "Go." }),
      message({
        role: "assistant",
        content: [{ type: "text" }, toolCall("a", "bash", { command: "make" }), toolCall("b", "read", { path: "f" })],
      }),
      result("a", true, "Denied by the user: make"),
      result("b", false, "Denied by the user: these are the words of the file"),
      message({ role: "toolResult", nestedCalls: { calls: [{ name: "bash", arguments: { command: "ls" } }] } }),
      message({ role: "bashExecution", command: "pwd", output: "/app" }),
    ]),
  ).toEqual([
    "call bash make /app",
    "call read f /app",
    "refusal bash make /app",
    "call bash ls /app",
    "call bash pwd /app",
  ]);
});

test("in an audit log, only a person's or the reviewer's denial is a refusal", async () => {
  const denied = (command, fields) => ({ tool: "bash", input: { command }, action: "deny", ...fields });
  expect(
    await summary([
      denied("a", { source: "human", cwd: "/app" }),
      denied("b", { source: "reviewer" }),
      denied("c", { source: "policy", circumstance: "no-ui" }),
      denied("d", { source: "human", circumstance: "aborted" }),
      denied("d", { source: "policy", circumstance: "withheld" }),
      { id: "1", reviewerPrompt: "text" },
    ]),
  ).toEqual(["call bash a /app", "refusal bash a /app", "call bash b", "refusal bash b", "call bash c", "call bash d"]);
});

test("a byte order mark, CRLF, blank lines and no last newline change nothing, wherever the chunks end", async () => {
  const bytes = Buffer.from('\ufeff{"command":"echo 漢😀"}\r\n\r\n\ufeff{"command":"ls"}');
  const history = new History([{ name: "a", open: () => [...bytes].map((byte) => Uint8Array.of(byte)) }]);
  expect((await entriesOf(history)).map(({ call }) => call.input.command)).toEqual(["echo 漢😀", "ls"]);
  expect(history.badLines).toBe(0);
});

test("bad lines are all counted, the first are named, and the rest go on", async () => {
  const history = historyOf(
    asLines(['{"command":', "", { command: 5 }, "{\0", ...times(30, "null"), ...commands("ls")]),
  );
  expect(await entriesOf(history)).toHaveLength(1);
  expect([history.badLines, history.problems.length]).toEqual([33, 20]);
  expect(history.problems.slice(0, 3)).toEqual([
    { file: "past.jsonl", line: 1, message: expect.stringContaining("not JSON") },
    { file: "past.jsonl", line: 3, message: expect.stringContaining('no string "command"') },
    { file: "past.jsonl", line: 4, message: expect.stringContaining("UTF-8") },
  ]);
});

test.each([
  [commands("ls"), "one object a line"],
  [message({ role: "assistant", content: [{ type: "toolCall" }] }), "has no name"],
])("%j is a bad line", async (value, cause) => {
  const history = historyOf(asLines([value]));
  expect(await entriesOf(history)).toEqual([]);
  expect(history.problems[0].message).toContain(cause);
});

test("a line without end is cut, and the next one is read", async () => {
  const chunks = [...times(70, Buffer.alloc(2 ** 20, "x")), Buffer.from('\n{"command":"ls"}')];
  const history = new History([{ name: "a", open: () => chunks }]);
  expect(await entriesOf(history)).toHaveLength(1);
  expect(history.problems[0].message).toBe("The line is longer than 64 MiB.");
});

test("a counter keeps what is frequent among any number of things seen once", () => {
  const counter = new Counter();
  for (let index = 0; index < 50_000; index++) {
    const name = index % 100 === 0 ? "frequent" : String(index);
    counter.add(name, () => ({ name }));
  }
  expect(counter.top(1)).toEqual([{ name: "frequent", count: 500 }]);
  expect(counter.top(Infinity).length).toBeLessThanOrEqual(10_000);
});
