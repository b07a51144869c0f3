import { mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Fieldnotes } from "../../bindings/delegation/fieldnotes.ts";
import { call } from "../support/pi.ts";
import { createFamily, done, textOf } from "./family.ts";
import { folders } from "./folders.ts";

const SESSIONS = ".shepherd/sessions";

test("each task gets a note that keeps the child's text, in a folder that a resumed session uses again", async () => {
  const pi = await createFamily({ config: { yoloMode: true } });
  pi.handOver("worker");
  pi.child.script((request) =>
    call("write", { path: /saved in (\S+)/.exec(textOf(request.messages[1]))[1], content: "My own words." }),
  );
  await pi.json();
  pi.handOver("worker");
  pi.child.script(done("No access.", "blocked"));
  await pi.json("Go.", "--continue");
  pi.handOver("scout");
  await pi.json();

  const [, first, second] = readdirSync(join(pi.cwd, SESSIONS));
  expect([first, second]).toEqual(
    [/^0001-orchestrator-[\da-f]{8}$/, /^0002-/].map((pattern) => expect.stringMatching(pattern)),
  );
  const read = (name) => pi.read(join(SESSIONS, first, name));
  expect(read("worker-01.md")).toMatch(
    /^---\nsession: 0001.*\nstatus: completed\n.*---\n\nMy own words\.\n\n## Result: completed\n\nDid it\.\n$/s,
  );
  expect(read("worker-02.md")).toMatch(/\nstatus: failed\n.*Do it\.\n\n## Result: blocked\n\nNo access\./s);
  expect(read("shepherd.md")).toContain(
    "- [worker-01.md](worker-01.md) (completed): Do it.\n- [worker-02.md](worker-02.md) (failed)",
  );
  expect(JSON.parse(read("session.json"))).toMatchObject({
    artifactSessionVersion: 2,
    artifacts: [{ ordinal: 1 }, { ordinal: 2 }],
  });
  expect(pi.read(`${SESSIONS}/.gitignore`)).toBe("*\n");
});

test("the setting is that of the task's directory, and a change waits for the next session", async () => {
  const pi = await createFamily({ files: { "sub/.shepherd/config.json": { projectScope: true, fieldnotes: false } } });
  const session = pi.rpc();
  pi.handOver("scout", { cwd: "sub" });
  await session.prompt("Go.");
  expect([SESSIONS, `sub/${SESSIONS}`].map(pi.exists)).toEqual([false, false]);
  pi.write(".shepherd/config.json", { projectScope: true, fieldnotes: false });
  pi.handOver("scout");
  await session.prompt("Go.");
  expect(pi.exists(SESSIONS)).toBe(true);
  rmSync(join(pi.cwd, SESSIONS), { recursive: true });
  pi.handOver("scout");
  await pi.json();
  expect(pi.exists(SESSIONS)).toBe(false);
});

test("no link leads a note out of its folder, and a damaged record is kept", () => {
  const { root, cwd, write, read } = folders({ "app/.env": "secret" });
  const warnings = [];
  const notes = new Fieldnotes({
    projectRoot: cwd,
    sessionId: "s",
    isOnIn: () => true,
    warn: (text) => warnings.push(text),
  });
  const open = (id) => notes.open({ id, text: "Task.", plan: { name: "../../x", cwd, prompt: { kind: "agent" } } });
  mkdirSync(join(root, "elsewhere"));
  symlinkSync(join(root, "elsewhere"), join(cwd, ".shepherd"));
  expect([open("a"), readdirSync(join(root, "elsewhere"))]).toEqual([undefined, []]);
  rmSync(join(cwd, ".shepherd"));

  const note = open("b");
  rmSync(note.file);
  symlinkSync(join(cwd, ".env"), note.file);
  notes.close(note, { status: "completed", report: "Report." });
  expect(read("app/.env")).toBe("secret");

  const record = join(note.file, "../session.json").slice(root.length);
  write(record, "{ damaged");
  expect(open("c").file).toMatch(/\/x-02\.md$/);
  expect(read(record)).toBe("{ damaged");
  expect(warnings).toEqual(
    [/leads out of/, /leads out of/, /left as it is/].map((pattern) => expect.stringMatching(pattern)),
  );
});
