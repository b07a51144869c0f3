import { mkdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { bash, CONFIG, call, createPi } from "../support/pi.ts";
import { answering, GRANT, sources } from "./dialog-support.ts";

test("one dialog covers every part that asks, and once means once", async () => {
  const pi = await createPi();
  pi.main.script(bash("ls && touch a && mkdir -p b"), bash("touch c"));
  const [{ title, options }] = await answering(pi.rpc(), "Allow once", undefined);
  expect(title).toBe(
    [
      "Run this command?",
      "ls && touch a && mkdir -p b",
      "",
      "Why: touch a: not known to only read, and no rule allows it",
      "Why: mkdir -p b: not known to only read, and no rule allows it",
      "Pattern: touch *  +  mkdir *",
    ].join("\n"),
  );
  expect(options).toEqual([
    "Allow once",
    GRANT,
    "Always in this project",
    "Always everywhere",
    "Edit the pattern",
    "Deny",
    "Deny with a note",
  ]);
  expect(["a", "b", "c"].map(pi.exists)).toEqual([true, true, false]);
});

test("a note goes to the agent with the denial", async () => {
  const pi = await createPi();
  pi.main.script(bash("touch a"));
  const session = pi.rpc();
  await answering(session, "Deny with a note", "Use the write tool.");
  expect(session.toolResults[0].text).toMatch(/^Denied by the user: touch a\n {2}Their note: Use the write tool\./);
});

test("a grant covers calls of its pattern until the user says something new", async () => {
  const pi = await createPi();
  pi.main.script(bash("touch a"), bash("touch b"), bash("touch c && mkdir d"), "Done.", bash("touch e"));
  const session = pi.rpc();
  await answering(session, GRANT, "Allow once");
  expect(session.status).toBe("wicket: on, 1 grant");
  await answering(session, "Deny");
  expect(sources(pi)).toEqual(["human allow", "session-grant allow", "human allow", "human deny"]);
});

test("a steering message ends the grants too", async () => {
  const pi = await createPi();
  const session = pi.rpc();
  const steer = () => session.send({ type: "prompt", message: "Stop touching.", streamingBehavior: "steer" });
  pi.main.script(bash("touch a"), () => steer().then(() => bash("touch b")));
  await answering(session, GRANT, "Deny");
  expect(["a", "b"].map(pi.exists)).toEqual([true, false]);
});

test("a denial ends the tool's grants, also in the status line", async () => {
  const pi = await createPi({ config: { permission: { bash: { "mkdir *": "deny" } } } });
  pi.main.script(bash("touch a"), bash("mkdir b"));
  const session = pi.rpc();
  await answering(session, GRANT);
  expect(session.status).toBe("wicket: on");
});

test("a tool that was denied cannot use another tool's grant", async () => {
  const pi = await createPi({ config: { permission: { bash: { "mkdir *": "deny", "echo *": "allow" } } } });
  const redirect = bash("echo x > a");
  pi.main.script(call("write", { path: "a", content: "" }), redirect, bash("mkdir b"), redirect, redirect);
  await answering(pi.rpc(), GRANT, GRANT);
  expect(sources(pi)).toEqual([
    "human allow",
    "session-grant allow",
    "policy deny",
    "human allow",
    "session-grant allow",
  ]);
});

test("grants can be listed, revoked one by one and cleared", async () => {
  const pi = await createPi();
  pi.main.script(bash("touch a; mkdir b; sleep 0"));
  const session = pi.rpc();
  await answering(session, GRANT);
  expect(await session.command("/perm grants")).toMatch(/^1 {2}bash: touch \*\n2 {2}bash: mkdir \*/);
  expect(await session.command("/perm revoke 9")).toContain("Give a number from 1");
  expect(await session.command("/perm revoke 1")).toBe("Revoked bash: touch *");
  expect(await session.command("/perm grants")).toMatch(/^1 {2}bash: mkdir/);
  await session.command("/perm clear-grants");
  expect(await session.command("/perm grants")).toBe("There are no session grants.");
});

test("always edits the config in place and keeps its comments", async () => {
  const config = '{\n  // Mine.\n  "permission": {\n    "bash": {\n      "rm *": "deny" // Never.\n    }\n  }\n}\n';
  const pi = await createPi({ config });
  pi.main.script(bash("touch a"), bash("touch b"));
  await answering(pi.rpc(), "Always everywhere");
  expect(pi.read(pi.configFile)).toBe(config.replace('"rm *"', '"touch *": "allow",\n      "rm *"'));
  expect(sources(pi)).toEqual(["human allow", "policy allow"]);
});

test("always in this project creates its config, which needs no question about trust", async () => {
  const pi = await createPi();
  pi.main.script(bash("touch a"), "Done.", bash("touch b"));
  const session = pi.rpc();
  await answering(session, "Always in this project");
  await answering(session);
  expect(JSON.parse(pi.read(`.pi/${CONFIG}`))).toEqual({ permission: { bash: { "touch *": "allow" } } });
  expect(pi.exists("b")).toBe(true);
});

test("a rule is not saved through a link that leaves the project", async () => {
  const pi = await createPi();
  mkdirSync(`${pi.home}/elsewhere`);
  symlinkSync(`${pi.home}/elsewhere`, `${pi.cwd}/.pi`);
  pi.main.script(bash("touch a"));
  const [, again] = await answering(pi.rpc(), "Always in this project", "Deny");
  expect(again.title).toMatch(/The rule was not saved: .* leads out of/);
  expect(pi.exists(`${pi.home}/elsewhere/extensions`)).toBe(false);
});

test("a config that changed while the dialog was open is not overwritten", async () => {
  const pi = await createPi({ config: {} });
  pi.main.script(bash("touch a"));
  const session = pi.rpc();
  const done = session.prompt("Go.");
  const dialog = await session.dialog();
  pi.write(pi.configFile, '{ "debugLog": false }');
  session.reply(dialog, "Always everywhere");
  expect((await session.answer("Always everywhere")).title).toContain("has changed since it was read");
  await done;
  expect(JSON.parse(pi.read(pi.configFile))).toEqual({ debugLog: false, permission: { bash: { "touch *": "allow" } } });
});

test.each([
  ["a global rule asks", { permission: { bash: { "touch *": "ask" } } }, "touch a", [], /project/],
  ["the project is not trusted", {}, "touch a", ["--no-approve"], /project/],
  ["a path is guarded", {}, "touch .env", [], /Always|until/],
  ["code comes from the command line", {}, "python3 -c 'print(2*3)'", [], /Always|until/],
  ["grants are off", { sessionGrants: { enabled: false } }, "touch a", [], /until/],
])("a choice that would not hold is not offered: %s", async (_, config, command, flags, absent) => {
  const pi = await createPi({ config });
  pi.main.script(bash(command));
  const [{ options }] = await answering(pi.rpc(...flags), "Deny");
  expect(options.join()).not.toMatch(absent);
});

test("an edited pattern must cover the call and be no blanket", async () => {
  const pi = await createPi();
  pi.main.script(bash("python3 tools/check.py --fast"));
  const edit = (pattern) => ["Edit the pattern", pattern];
  const dialogs = await answering(
    pi.rpc(),
    ...edit("python3 *"),
    ...edit("ruby a.rb"),
    ...edit("python3 tools/*"),
    "Always everywhere",
  );
  expect(dialogs[1].placeholder).toBe("python3 tools/check.py *");
  expect(dialogs[2].title).toContain("would allow almost anything");
  expect(dialogs[2].options.join()).not.toMatch(/Always|until/);
  expect(dialogs[4].title).toContain("That does not cover");
  expect(JSON.parse(pi.read(pi.configFile)).permission.bash).toEqual({ "python3 tools/*": "allow" });
});

test("edit and write show a diff", async () => {
  const pi = await createPi({ files: { "a.txt": "one\ntwo\nthree\n" } });
  pi.main.script(
    call("edit", { path: "a.txt", edits: [{ oldText: "one\ntwo", newText: "one\n2" }] }),
    call("write", { path: "a.txt", content: "one\n2\n3\n" }),
    call("write", { path: "b.txt", content: "new\n" }),
  );
  const titles = (await answering(pi.rpc(), "Allow once", "Deny", "Deny")).map(({ title }) => title.split("\n\n")[0]);
  expect(titles).toEqual([
    "Edit this file?\na.txt\n one\n-two\n+2",
    "Overwrite this file?\na.txt\n one\n 2\n-three\n+3",
    "Create this file?\nb.txt\n+new",
  ]);
});

test("a diff shows a change in nothing but line ends", async () => {
  const pi = await createPi({ files: { "a.txt": "// note\ncheck();\n", "b.txt": "one\r\n" } });
  pi.main.script([
    call("edit", { path: "a.txt", edits: [{ oldText: "// note\n", newText: "// note" }] }),
    call("write", { path: "b.txt", content: "one\n" }),
    call("write", { path: "b.txt", content: "one\r\ntwo\r\n" }),
    call("write", { path: "b.txt", content: "one\r\n" }),
  ]);
  const dialogs = await answering(pi.rpc(), ...Array(4).fill("Allow once"));
  expect(dialogs.map(({ title }) => title.split("\n\n")[0].split("\n").slice(2))).toEqual([
    [" // note", "-"],
    ["-one\\r", "+one"],
    [" one", "+two"],
    ["(no change)"],
  ]);
});

test("a path outside the workspace is among the few reasons that are shown", async () => {
  const pi = await createPi();
  pi.main.script(bash("touch a; touch b; touch c; touch ~/d"));
  const [{ title }] = await answering(pi.rpc(), "Deny");
  expect(title).toMatch(/\n\nWhy: .*outside the workspace: ~\/d/);
});

test("a !command that does not run is explained to the user, not to an agent", async () => {
  const pi = await createPi();
  const session = pi.rpc();
  const [{ data }, { options }] = await Promise.all([
    session.send({ type: "bash", command: "touch a" }),
    session.answer("Deny"),
  ]);
  expect(data.output).toBe("Not run: it was blocked by you.\n  touch a: no rule; the default for bash\n");
  expect(options.at(-1)).toBe("Deny");
});

test("control and invisible characters are shown escaped, and a long input is bounded", async () => {
  const pi = await createPi();
  pi.main.script(bash("touch 'a\u001b[2K\r\u202eb\u200b'"), bash(`touch ${"x ".repeat(50_000)}end`));
  const [odd, long] = await answering(pi.rpc(), "Deny", "Deny");
  expect(odd.title).toContain("touch 'a\\u{1b}[2K\\r\\u{202e}b\\u{200b}'");
  expect(odd.title.replaceAll("\n", "")).toMatch(/^[ -~]*$/);
  expect(long.title.length).toBeLessThan(5000);
  expect(long.title).toMatch(/characters are not shown.*end/s);
});

test("a changed config applies from a steering message", async () => {
  const pi = await createPi({ config: { permission: { bash: "allow" } } });
  const session = pi.rpc();
  pi.main.script(async () => {
    pi.write(pi.configFile, { permission: { bash: "deny" } });
    await session.send({ type: "prompt", message: "I have changed the rules.", streamingBehavior: "steer" });
    return bash("touch a");
  });
  await answering(session);
  expect(sources(pi)).toEqual(["policy deny"]);
});
