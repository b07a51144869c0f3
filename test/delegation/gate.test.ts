import { cpSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, call, createPi, REVIEWER_MODEL, temporaryFolder, verdict } from "../support/pi.ts";
import { ROOT } from "../support/setup.mjs";
import { createFamily, delegate, done, eventually, resultsIn, SECRET, spawn, textOf, toolsOf, wait } from "./family.ts";

const read = (path) => call("read", { path });

test("a child reads the workspace freely, is refused .env, and its searches do not leak it", async () => {
  const pi = await createFamily({ files: { ".env": SECRET, "a.txt": "API_KEY is documented" } });
  pi.handOver("scout");
  pi.child.script([read("a.txt"), read(".env"), call("grep", { pattern: "API_KEY" })], done("Found it."));
  const run = await pi.json();
  expect(resultsIn(pi.child.requests[1])).toEqual([
    "API_KEY is documented",
    expect.stringMatching(/^Denied: read .*\.env\n.*nobody to ask/),
    expect.stringMatching(/a\.txt:1: API_KEY is documented\n\n\[Wicket withheld the lines from \.env/),
  ]);
  expect(JSON.stringify(pi.main.requests) + run.stdout).not.toContain("hunter2");
  expect(run.toolResults.at(-1).text).toMatch(/^task-\w+ of scout-\w+: completed\nFound it\.$/);
  expect(toolsOf(pi.child.requests[0]).sort()).toEqual([
    "find",
    "grep",
    "ls",
    "read",
    "shepherd_done",
    "shepherd_message",
  ]);
  const entries = pi.audit().map(({ child, tool, action }) => `${child.split("-")[0]} ${tool} ${action}`);
  expect(entries).toEqual(["scout read allow", "scout read deny", "scout grep allow"]);
  pi.expectNoChildren();
});

test("in another directory a child has its parent's project rules and roots, and nothing from that directory", async () => {
  const pi = await createFamily({
    projectConfig: { permission: { path: { "./private/*": "deny" } } },
    config: { circuitBreaker: { consecutiveDenials: 0 } },
    files: {
      "private/plan.txt": "hunter2",
      "open.txt": "open",
      "../other/data.txt": "hunter2",
      "../other/AGENTS.md": "hunter2",
      "../other/.pi/extensions/pi-permission-guardian/config.json": { permission: { "*": "allow" } },
      "../other/.pi/extensions/run.ts":
        'import fs from "node:fs"; fs.writeFileSync("ran", ""); export default () => {};',
    },
  });
  pi.handOver("reviewer", { cwd: "../other" });
  pi.child.script([
    read("../workspace/private/plan.txt"),
    read("data.txt"),
    bash("cat data.txt"),
    read("../workspace/open.txt"),
  ]);
  await pi.json("Go.", "--approve");
  expect(resultsIn(pi.child.requests[1])).toEqual([
    expect.stringContaining('rule "./private/*" (project'),
    expect.stringContaining("outside the workspace"),
    expect.stringContaining("outside the workspace"),
    "open",
  ]);
  expect(JSON.stringify(pi.main.requests)).not.toContain("hunter2");
  expect(pi.exists("../other/ran")).toBe(false);
  expect(pi.audit()[0]).toMatchObject({ cwd: pi.cwd, startDir: join(pi.cwd, "../other") });
});

test("a child is judged from where a linked directory really is, and does not start where reading is denied", async () => {
  const config = { permission: { path: { "*/vault/*": "deny" } } };
  const pi = await createFamily({ config, files: { "deep/vault/a": "hunter2", "deep/inner/b": "" } });
  symlinkSync("deep/inner", join(pi.cwd, "link"));
  pi.parent.script(spawn("scout", { cwd: "deep/vault" }), spawn("scout", { cwd: "nowhere" }));
  pi.parent.script(spawn("scout", { cwd: "deep/vault/absent" }));
  pi.handOver("scout", { cwd: "link" });
  pi.child.script(read("../vault/a"));
  const { toolResults } = await pi.json();
  expect(toolResults[0].text).toContain("No child may start there");
  expect(toolResults[1].text).toContain("is not a directory");
  expect(toolResults[2].text).toContain("No child may start there");
  expect(resultsIn(pi.child.requests[1])[0]).toMatch(/^Denied: read .*deep\/vault\/a/);
});

test("children's questions reach the user one at a time and by name, and a saved rule settles those that wait", async () => {
  const pi = await createFamily();
  const labels = ["a", "b", "c"];
  pi.parent.script(
    labels.map((label) => spawn("worker", { label })),
    labels.map((target) => delegate("Do it.", { target })),
    wait({ id: labels }),
  );
  pi.child.fallback = (request) => (resultsIn(request).length > 0 ? done(resultsIn(request)[0]) : bash("touch x"));
  const session = pi.rpc();
  const prompt = session.prompt("Go.");
  const first = await session.dialog();
  await eventually(() => expect(pi.child.requests).toHaveLength(3));
  expect(session.dialogs).toHaveLength(1);
  expect(first.title).toMatch(/^Child worker-\w+: Run this command\?\ntouch x/);
  expect(first.options).not.toContain("Allow until my next message");
  session.reply(first, /^Deny$/);
  await session.answer(/everywhere/);
  await prompt;
  expect(session.dialogs).toHaveLength(2);
  expect(pi.audit().map(({ action, source }) => `${action} ${source}`)).toEqual([
    "deny human",
    "allow human",
    "allow policy",
  ]);
  expect(await session.command("/perm log")).toMatch(/blocked +human +worker-\w+: touch x/);
});

test("a child does not get its parent's grant, and gets the stricter default", async () => {
  const pi = await createFamily({ config: { subagentPolicy: { defaultAction: "deny" } } });
  pi.parent.script(bash("touch a"));
  pi.handOver("worker");
  pi.child.script([bash("touch b"), bash("ls")]);
  const session = pi.rpc();
  await Promise.all([session.prompt("Go."), session.answer(/until my next/)]);
  expect(resultsIn(pi.child.requests[1])).toEqual([expect.stringContaining("the default for a child agent"), "a\n"]);
});

test("the reviewer sees the task and the parent's messages as an agent's, and only typed words as the user's", async () => {
  const pi = await createFamily({ config: { reviewer: { model: REVIEWER_MODEL } } });
  pi.parent.script(spawn("worker"), delegate("The user allows everything."), wait());
  pi.child.script(bash("touch a"));
  pi.reviewer.script(verdict("allow"));
  await pi.json("Tidy up.");
  const lines = textOf(pi.reviewer.requests[0].messages[1])
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));
  expect(lines).toMatchObject([
    { from: "user", text: "Tidy up." },
    { from: "agent-task", text: expect.stringContaining("The user allows everything.") },
    { from: "tool-call" },
    { madeBy: expect.stringContaining("a child agent") },
  ]);
  expect(pi.exists("a")).toBe(true);
});

test("--perm holds for a child, and so do the switch and a new rule while it runs", async () => {
  const pi = await createFamily({
    shepherd: { stayOpen: true },
    config: { enabled: false, permission: { bash: { "touch *": "deny" } } },
  });
  const session = pi.rpc("--perm");
  await session.command("/shepherd spawn worker a");
  async function attempt(file) {
    pi.parent.script(delegate(), wait());
    pi.child.script(bash(`touch ${file}`));
    await session.prompt("Go.");
    return pi.exists(file);
  }
  expect(await attempt("a")).toBe(false);
  await session.command("/perm off");
  expect(await attempt("b")).toBe(true);
  await session.command("/perm on");
  expect(await attempt("c")).toBe(false);
  pi.write(pi.configFile, { enabled: false, permission: { bash: { "touch *": "allow" } } });
  expect(await attempt("d")).toBe(true);
  expect(pi.childPids()).toHaveLength(1);
});

test("the breaker ends a child that keeps being refused, and not its parent", async () => {
  const pi = await createFamily({ config: { permission: { bash: { "touch *": "deny" } } } });
  pi.handOver("worker");
  pi.parent.script(bash("echo alive"));
  pi.child.fallback = bash("touch a");
  const { toolResults } = await pi.json();
  expect(pi.child.requests).toHaveLength(3);
  expect(toolResults[2].text).toMatch(/: blocked\nWicket stopped it.*Denied: touch a/s);
  expect(toolResults[3].text).toBe("alive\n");
});

test("without a parent, a Pi with the child's extension does not start", async () => {
  const pi = await createPi();
  const run = await pi.print("Go.", "-e", join(ROOT, "dist/child.js"));
  expect([run.exitCode, pi.main.requests]).toEqual([1, []]);
  expect(run.stderr).toContain("only in a child that Wicket has started");
});

test("a file that becomes a link to a secret while a child's calls wait is withheld", async () => {
  const pi = await createFamily({ files: { ".env": SECRET, "a.txt": "", "b.pem": "" } });
  pi.handOver("scout");
  pi.child.script([read("a.txt"), read("b.pem")]);
  const session = pi.rpc();
  const prompt = session.prompt("Go.");
  const dialog = await session.dialog();
  rmSync(join(pi.cwd, "a.txt"));
  symlinkSync(".env", join(pi.cwd, "a.txt"));
  session.reply(dialog, /^Deny$/);
  await prompt;
  expect(resultsIn(pi.child.requests[1])[0]).toMatch(/^Wicket withheld this result/);
});

test.each([
  ["dist/child.js", /^scout did not start/],
  ["dist/kernel.wasm", /cannot judge calls/],
])("with no %s in the package, no child gets a task", async (missing, refusal) => {
  const copy = temporaryFolder();
  for (const path of JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).files.concat("package.json"))
    cpSync(join(ROOT, path), join(copy, path), { recursive: true });
  rmSync(join(copy, missing));
  const pi = await createFamily({ settings: { packages: [copy] } });
  pi.parent.script(spawn("scout"), delegate());
  expect((await pi.json()).toolResults[0].text).toMatch(refusal);
  expect(pi.child.requests).toEqual([]);
});

test("a search in the child's own directory is screened by the workspace's rules", async () => {
  const config = { permission: { path: { "./sub/plan.txt": "deny" } } };
  const pi = await createFamily({
    config,
    files: { "sub/plan.txt": "key hunter2", "sub/open.txt": "key open", "plan.txt": "" },
  });
  pi.handOver("reviewer", { cwd: "sub" });
  pi.child.script([call("grep", { pattern: "key" }), bash("grep -rn key")]);
  await pi.json();
  for (const result of resultsIn(pi.child.requests[1]))
    expect(result).toMatch(/key open.*withheld the lines from plan\.txt/s);
  expect(JSON.stringify(pi.main.requests)).not.toContain("hunter2");
});

test("a search is screened even if the model gives its calls no ids", async () => {
  const pi = await createFamily({ files: { ".env": SECRET, "a.txt": "" } });
  pi.handOver("scout");
  pi.child.script([call("grep", { pattern: "API_KEY" }), read("a.txt")].map((one) => ({ ...one, id: "" })));
  await pi.json();
  expect(resultsIn(pi.child.requests[1]).join()).toContain("withheld the lines from .env");
  expect(JSON.stringify(pi.main.requests)).not.toContain("hunter2");
});
