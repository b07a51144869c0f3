import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { CLI } from "../support/setup.mjs";
import { createCommandLine, NODE } from "../support/system-node.ts";
import { bash } from "../support/workspace.ts";

const { wicket, configure, place } = createCommandLine();
const line = (command) => JSON.stringify(bash(command));

function batch(input) {
  const { stdout, ...rest } = wicket(["check", "--batch"], { input });
  return {
    ...rest,
    answers: stdout
      .split("\n")
      .slice(0, -1)
      .map((text) => JSON.parse(text)),
  };
}

function start() {
  const child = spawn(NODE, [CLI, "check", "--batch"], place);
  onTestFinished(() => void child.kill());
  return child;
}

test("each call gets a line, in order, and a denial is no failure", () => {
  configure({ global: { permission: { bash: { "rm *": "deny" } } } });
  expect(batch(["ls", "if true; then rm x; fi", "find -delete"].map(line).join("\n"))).toMatchObject({
    status: 0,
    answers: [
      { action: "allow" },
      { action: "deny", reason: expect.stringContaining('"rm *"') },
      { action: "review", readOnlyCancel: "option-not-allowed:-delete" },
    ],
  });
});

test("a bad line gets an error of its own, and the rest go on", () => {
  const lines = ["{", "", "[]", '{"command": "ls"}', '{"tool": "bash", "input": {}}', line("ls")];
  expect(batch(lines.join("\n"))).toMatchObject({
    status: 2,
    answers: [
      { line: 1, error: expect.stringContaining("not JSON") },
      { line: 3, error: expect.stringContaining('a string "tool"') },
      { line: 4, error: expect.stringContaining('an object "input"') },
      { line: 5, error: expect.stringContaining('a string as its "command"') },
      { action: "allow" },
    ],
  });
});

test("a byte order mark, CRLF, blank lines and other keys change nothing", () => {
  const saved = `\ufeff${line("ls")}\r\n\r\n  ${JSON.stringify({ id: 1, ...bash("make") })}\r\n`;
  expect(batch(saved)).toEqual(batch(`${line("ls")}\n${line("make")}\n`));
  expect(batch("")).toEqual({ status: 0, stderr: "", answers: [] });
});

test("characters that straddle two chunks stay whole", () => {
  const name = "😀é".repeat(50_000);
  expect(batch(line(`make '${name}'`)).answers[0].votes[0].subject).toBe(`make '${name}'`);
});

test("a mistyped tool is pointed out once", () => {
  const { stderr } = batch('{"tool": "Bash", "input": {}}\n'.repeat(3));
  expect(stderr).toBe('"Bash" is taken as the name of a custom tool. Did you mean "bash"?\n');
});

test("each answer comes before the next call is sent", async () => {
  const child = start();
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  for (const [command, action] of Object.entries({ ls: "allow", make: "review" })) {
    child.stdin.write(`${line(command)}\n`);
    expect(JSON.parse((await answers.next()).value).action).toBe(action);
  }
  child.stdin.end();
  expect(await once(child, "close")).toEqual([0, null]);
});

test("a reader that stops early causes no error", async () => {
  const child = start();
  const stderr = child.stderr.toArray();
  child.stdout.destroy();
  child.stdin.end(`${line("ls")}\n`.repeat(500));
  expect(await once(child, "close")).toEqual([0, null]);
  expect(await stderr).toEqual([]);
});
