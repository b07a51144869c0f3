import { readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, hang, httpError } from "../support/pi.ts";
import { ALL_TOOLS, createRolesPi, PI_PROMPT, viewOf } from "./pi-support.ts";
import { block, history, slot, stack } from "./support.ts";

const withStack = (fields, options = {}) =>
  createRolesPi({ global: [stack("s", { autoActivate: true, ...fields })], ...options });

const FRAMED = {
  items: [
    block("Be brief."),
    block("Example?", "user"),
    block("Example.", "assistant"),
    history({ includeLastUserMessage: false }),
    block("Question: {{lastUserMessage}}", "custom"),
  ],
};

test("a stack shapes a prompt's first request, keeps its system prompt after it, and stays out of the session", async () => {
  const pi = await withStack(FRAMED);
  pi.main.script(call("ls", {}));
  const session = pi.open();
  expect(await session.ask("one")).toMatchObject({
    system: "Be brief.",
    messages: ["user: one", "assistant: ", expect.stringMatching(/^tool: /)],
  });
  expect(viewOf(pi.main.requests[0])).toMatchObject({
    system: "Be brief.",
    messages: ["user: Example?", "assistant: Example.", "user: Question: one"],
    tools: ALL_TOOLS,
  });
  const { messages } = await session.ask("two");
  expect([messages[2], messages.at(-1)]).toEqual(["user: one", "user: Question: two"]);
  expect(JSON.stringify(await session.send({ type: "get_entries" }))).not.toMatch(/Example\?|Question:/);
});

test("a retry is shaped like the request that failed", async () => {
  const pi = await withStack(FRAMED, {
    settings: { retry: { enabled: true, baseDelayMs: 1, provider: { maxRetries: 0 } } },
  });
  pi.main.script(httpError(503));
  expect((await pi.once()).messages).toEqual(["user: Example?", "assistant: Example.", "user: Question: Go."]);
  expect(pi.main.requests).toHaveLength(2);
});

test("a run that an extension starts has the stack's system prompt", async () => {
  const nudge = `export default (pi) => pi.registerCommand("nudge", { handler: () =>
    pi.sendMessage({ customType: "n", content: "Wake up.", display: true }, { triggerTurn: true }) });`;
  const pi = await withStack(FRAMED, { extensions: [nudge] });
  const session = pi.open();
  await session.prompt("/nudge");
  await session.settled();
  expect(viewOf(pi.main.requests[0])).toMatchObject({ system: "Be brief.", messages: ["user: Wake up."] });
});

test("append keeps Pi's prompt, without the tools that the stack takes away", async () => {
  const { system } = await (await withStack({ mode: "append", tools: { deny: ["write"] } })).once();
  expect(system).toMatch(new RegExp(`^${PI_PROMPT}.*- read: .*\n\ns$`, "s"));
  expect(system).not.toContain("- write: ");
});

test("slots hold what Pi has loaded", async () => {
  const skill = (name) => [
    `../home/.pi/agent/skills/${name}/SKILL.md`,
    `---\nname: ${name}\ndescription: For ${name}\n---\nx`,
  ];
  const files = { "AGENTS.md": "Use tabs.", ...Object.fromEntries(["pdf", "private"].map(skill)) };
  const names = "tools tool-guidelines skills project-context active-model append-system-prompt pi-docs cwd".split(" ");
  const items = [...names.map((name) => slot(name)), history()];
  const pi = await withStack({ items, tools: { allow: ["read"] }, skills: { deny: ["priv*"] } }, { files });
  const { system, stderr } = await pi.once("--append-system-prompt", "Extra.");
  expect(system).toMatch(
    /^<available_tools>\n {2}<tool name="read">\w[^\n]*\n<\/available_tools>\n\n<tool_guidelines>\n- /,
  );
  for (const part of ["<name>pdf</name>", "Use tabs.", "model: scripted/main", "Extra.", "README.md", pi.cwd])
    expect(system).toContain(part);
  expect(system).not.toContain("For private");
  expect(stderr).toBe("");
});

test("an outgoing rule changes only what is sent, and a finalize rule the transcript", async () => {
  const rules = [
    { id: "out", stage: "history", pattern: "cat", replace: "dog" },
    { id: "fin", stage: "compiled", effect: "finalize", pattern: "<note>.*</note>" },
  ];
  const pi = await withStack({ regex: { rules } });
  pi.main.script("<note>private</note>Hello.");
  const session = pi.open();
  await session.prompt("cat");
  expect((await session.ask()).messages).toEqual(["user: dog", "assistant: Hello.", "user: Go."]);
  const saved = readFileSync((await session.send({ type: "get_state" })).data.sessionFile, "utf8");
  expect([saved.includes('"cat"'), saved.includes("private")]).toEqual([true, false]);
});

test("a regex rule that runs away is reported, and Pi goes on", async () => {
  const pi = await withStack({ regex: { rules: [{ id: "slow", stage: "history", pattern: "^(a+)+$" }] } });
  const session = pi.open();
  const prompt = `${"a".repeat(60)}!`;
  expect((await session.ask(prompt)).messages).toEqual([`user: ${prompt}`]);
  expect(session.notifications).toEqual([expect.stringContaining('The regex rule "slow" is skipped')]);
  expect(await session.command("/preset diagnostics")).toMatch(/The last prompt:\nerror: .*"slow"/);
});

test("session variables follow the branch and outlive the process, and a preview leaves them alone", async () => {
  const pi = await withStack({ says: "{{setsessionvar::n::{{getvar::n}}x}}{{n}}" });
  const session = pi.open();
  await session.ask();
  const afterOne = await session.leaf();
  expect(await session.command("/preset preview")).toContain(
    "--- system ---\nxx\n--- history: 2 messages ---\nuser: Go.",
  );
  expect((await session.ask()).system).toBe("xx");
  await session.prompt(`/goto ${afterOne}`);
  expect((await session.ask()).system).toBe("xx");
  await session.close();
  expect((await pi.once("--continue")).system).toBe("xxx");
});

test("the next payload is shown or saved once, without secrets, and the model gets it whole", async () => {
  const pi = await createRolesPi({ files: { "taken.json": "mine" } });
  const secret = `sk-${"x1".repeat(12)}`;
  const session = pi.open();
  await session.command("/intercept");
  expect((await session.ask(`use ${secret}`)).messages).toEqual([`user: use ${secret}`]);
  expect(session.notifications.at(-1)).toContain('"use [redacted]"');
  expect(await session.command("/payload next save=taken.json")).toContain("exists already");
  expect(await session.command("/payload next save=../out.json")).toContain("leads out of");
  await session.command("/payload next save=logs/my request.json");
  await session.ask("second");
  await session.ask("third");
  const saved = pi.read("logs/my request.json");
  expect(viewOf(JSON.parse(saved)).messages).toEqual(["user: use [redacted]", "assistant: Done.", "user: second"]);
  expect(session.notifications.at(-1)).toContain("is saved in logs/my request.json");
});

test("a saved payload is the user's alone, and loses the secrets of the environment wherever they stand", async () => {
  const pi = await createRolesPi({ env: { ACME_KEY: "plain-looking-value", ACME_REGION: "plain-looking-place" } });
  symlinkSync("nowhere", join(pi.cwd, "link.json"));
  const session = pi.open();
  expect(await session.command("/payload next save=link.json")).toContain("exists already");
  await session.command("/payload next save=out.json");
  await session.ask("plain-looking-value plain-looking-place");
  expect(viewOf(JSON.parse(pi.read("out.json"))).messages).toEqual(["user: [redacted] plain-looking-place"]);
  expect(statSync(join(pi.cwd, "out.json")).mode & 0o777).toBe(0o600);
});

test.each(["steer", "follow_up"])("a %s message behind a request that fails reaches the model", async (type) => {
  const pi = await withStack(FRAMED);
  const session = pi.open();
  pi.main.script(async () => {
    await session.send({ type, message: "Stop." });
    return httpError(400);
  });
  expect((await session.ask()).messages).toEqual(["user: Go.", "user: Stop."]);
});

test("a preview during a run starts from Pi's prompt, not from the active stack's", async () => {
  const global = [stack("running", { autoActivate: true }), stack("other", { mode: "append" })];
  const pi = await createRolesPi({ global });
  const session = pi.open();
  pi.main.script(hang);
  await session.send({ type: "prompt", message: "Go." });
  await expect.poll(() => pi.main.requests.length, { timeout: 30_000 }).toBe(1);
  expect(await session.command("/preset preview other")).toContain(`--- system ---\n${PI_PROMPT}`);
});
