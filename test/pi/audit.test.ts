import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { bash, call, createPi, hang, REVIEWER_MODEL, verdict } from "../support/pi.ts";

function logName(daysAgo) {
  const date = new Date();
  date.setDate(date.getDate() - daysAgo);
  return `guardian-${date.toLocaleDateString("sv")}.jsonl`;
}

const inThisZone = (options) => createPi({ ...options, env: { TZ: process.env.TZ } });

test("each decision is a line in the day's private file, with its rule or cancel reason", async () => {
  const pi = await inThisZone({ config: { permission: { bash: { "mkdir *": "deny" } } } });
  pi.main.script([bash("mkdir a"), bash("ls"), bash("rg --pre cat x")]);
  await pi.json();
  expect(pi.audit()).toMatchObject([
    {
      tool: "bash",
      input: { command: "mkdir a" },
      action: "deny",
      source: "policy",
      rule: { pattern: "mkdir *", line: 4 },
    },
    { action: "allow", profile: "ls" },
    { action: "deny", policyAction: "review", readOnlyCancel: "unsafe-option:--pre" },
  ]);
  expect(readdirSync(pi.logFolder)).toEqual([logName(0)]);
  expect(statSync(join(pi.logFolder, logName(0))).mode & 0o777).toBe(0o600);
});

test("the content of files appears only as length and hash", async () => {
  const pi = await createPi({ config: { yoloMode: true }, files: { b: "marker" } });
  pi.main.script([
    call("write", { path: "a", content: "marker" }),
    call("edit", { path: "b", edits: [{ oldText: "marker", newText: "marker too" }] }),
    bash("cat > c <<'EOF'\nmarker\nEOF"),
    bash('echo "$(cat <<-EOF\n\tmarker\n\tEOF\n)"'),
  ]);
  await pi.json();
  expect(pi.logText()).not.toContain("marker");
  expect(pi.audit()[0].input.content).toEqual({
    length: 6,
    sha256: createHash("sha256").update("marker").digest("hex"),
  });
});

test("debugLog adds the facts and the reviewer's prompt", async () => {
  const pi = await createPi({ config: { debugLog: true, reviewer: { model: REVIEWER_MODEL } } });
  pi.main.script(bash("touch a"));
  pi.reviewer.script(verdict("allow"));
  await pi.json("My words.");
  expect(pi.audit()).toMatchObject([
    { reviewerPrompt: expect.stringContaining("My words.") },
    { source: "reviewer", facts: [{ subject: "touch a" }] },
  ]);
});

test("logs past their retention are removed, unless the config is broken", async () => {
  const pi = await inThisZone({ config: '{ "auditLog": { "retentionDays": 90 }' });
  for (const name of [logName(1), logName(2), logName(30), "notes.txt"]) pi.write(join(pi.logFolder, name), "");
  await pi.json();
  expect(readdirSync(pi.logFolder)).toHaveLength(4);
  pi.write(pi.configFile, { auditLog: { retentionDays: 2 } });
  await pi.json();
  expect(readdirSync(pi.logFolder)).toEqual([logName(1), "notes.txt"]);
});

test("the log can be switched off", async () => {
  const pi = await createPi({
    config: { auditLog: { enabled: false }, debugLog: true, reviewer: { model: REVIEWER_MODEL } },
  });
  pi.main.script(bash("touch a"));
  expect((await pi.json()).toolResults).toHaveLength(1);
  expect(pi.exists(pi.logFolder)).toBe(false);
});

test.runIf(existsSync("/dev/full"))("a full disk warns once and changes no decision", async () => {
  const pi = await inThisZone({ config: { permission: { bash: { "mkdir *": "deny" } } } });
  mkdirSync(pi.logFolder);
  symlinkSync("/dev/full", join(pi.logFolder, logName(0)));
  pi.main.script([bash("ls"), bash("mkdir a"), bash("ls")]);
  const { toolResults, stderr } = await pi.json();
  expect(toolResults.map(({ isError }) => isError)).toEqual([false, true, false]);
  expect(stderr.match(/cannot write its audit log: ENOSPC/g)).toHaveLength(1);
});

test("several processes share the log, and a crash loses no line", async () => {
  const pi = await createPi();
  const calls = Array.from({ length: 100 }, (_, index) => call("read", { path: `file-${index}` }));
  pi.main.fallback = (request) => (request.messages.length > 2 ? hang(request) : calls);
  const sessions = [pi.rpc(), pi.rpc(), pi.rpc()];
  for (const session of sessions) await session.send({ type: "prompt", message: "Go." });
  await vi.waitFor(() => expect(pi.main.requests).toHaveLength(6), 30_000);
  await Promise.all(sessions.map((session) => session.kill()));
  expect(new Set(pi.audit().map(({ id }) => id)).size).toBe(300);
});
