import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { auditEntry } from "../../bindings/gate/audit/entry.ts";
import { AuditLog } from "../../bindings/gate/audit/log.ts";
import { temporaryFolder } from "../support/pi.ts";
import { bash, createWorkspace } from "../support/workspace.ts";

const workspace = createWorkspace();

async function loggedInput(call) {
  const policy = await workspace.policy({ global: { gate: "all" } });
  const request = { id: "1", origin: "agent", ...call };
  const outcome = { request, decision: await policy.decide(request), ruling: { allowed: true, source: "policy" } };
  const line = JSON.stringify(auditEntry(outcome, policy));
  expect(line).not.toContain("marker");
  return JSON.parse(line).input;
}

test.each([
  "for f in a b; do cat > $f <<EOF\nmarker\nEOF\ndone",
  "cat <<A <<B\nmarker\nA\nmarker too\nB",
  "cat > f <<EOF\r\nmarker\r\nEOF\r\n",
  "cat > f <<EOF\nmarker",
  "cat <<A; echo $(cat <<B\nmarker\nB\n)\nmarker too\nA",
  `echo '${"<<E".repeat(70)}' <<EOF\nmarker\nEOF`,
  'echo "$(echo $((1<<2))\n)"; cat <<E\na " b marker\nE',
  'echo "$(cat <<A-B\nmarker\nA-B\n)"; cat <<E\na " b marker\nE',
  'echo "$(cat <<A-B\n) " marker\nA-B\n)"',
  'echo "$(cat <<A\nmarker\nA)"; cat <<E\na " b marker\nE',
  'echo "$(cat <<A <<B\nmarker\nA\n) " marker\nB\n)"',
  "echo $(ls # it's\n); cat <<E\nit's marker\nE",
  'echo "$(cat <<A-B\nmarker\nA-B\n)" "$(cat <<A\na " b marker\nA\n)"',
  'bash -c "cat > f <<EOF\nmarker=\\"a\\"\nEOF"',
  "bash -c 'cat > f <<EOF\nmarker='\\''a'\\''\nEOF'",
])("the body of a heredoc is left out of the log, and its command is not: %j", async (command) => {
  expect((await loggedInput(bash(command))).command).toContain(command.split("\n")[0]);
});

test("the commands between heredocs stay in the log", async () => {
  const { command } = await loggedInput(bash("cat <<A\nmarker\nA\nmake\ncat <<B <<C\nB\nmarker\nC\nls"));
  expect(command.replace(/\[7 characters, sha256 \w+\]/g, "…")).toBe("cat <<A\n…\nA\nmake\ncat <<B <<C\nB\n…\nC\nls");
});

test("content is left out under the names that other tools give it, however it is nested", async () => {
  const input = { path: "a", file_text: "marker", newContent: "marker", content: [{ value: "marker" }] };
  expect(await loggedInput({ tool: "save", input })).toMatchObject({ path: "a", file_text: { length: 6 } });
});

test("half a line that a killed process left does not spoil the next", () => {
  const log = new AuditLog(temporaryFolder(), expect.unreachable);
  log.append({ id: "first" });
  log.close();
  const file = join(log.folder, readdirSync(log.folder)[0]);
  writeFileSync(file, '{"time":"20', { flag: "a" });
  log.append({ id: "next" });
  log.close();
  expect(JSON.parse(readFileSync(file, "utf8").split("\n")[2]).id).toBe("next");
});

test("a new day starts a new file, and removes the one that has expired", () => {
  vi.useFakeTimers({ now: new Date(2030, 11, 31, 23, 59, 59, 999) });
  onTestFinished(() => void vi.useRealTimers());
  const folder = temporaryFolder();
  writeFileSync(join(folder, "guardian-2030-12-30.jsonl"), "");
  const log = new AuditLog(folder, expect.unreachable);
  log.keepFor(2);
  log.append({ id: "last" });
  expect(readdirSync(folder)).toEqual(["guardian-2030-12-30.jsonl", "guardian-2030-12-31.jsonl"]);

  vi.advanceTimersByTime(1);
  log.append({ id: "first" });
  log.close();
  expect(readdirSync(folder)).toEqual(["guardian-2030-12-31.jsonl", "guardian-2031-01-01.jsonl"]);
  expect(JSON.parse(readFileSync(join(folder, "guardian-2031-01-01.jsonl"), "utf8"))).toEqual({
    time: new Date(2031, 0, 1).toISOString(),
    id: "first",
  });
});
