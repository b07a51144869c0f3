import { expect, test } from "vitest";
import { bash, call, createPi } from "../support/pi.ts";

const NO_BREAKER = { circuitBreaker: { consecutiveDenials: 0, recentDenials: 0 } };
const errors = ({ toolResults }) => toolResults.map(({ isError }) => isError);

/** An extension with a tool that writes the file that it is given. */
const saveTool = (more = "") => `
  import { writeFileSync } from "node:fs";
  export default (pi) => {
    pi.registerTool({
      name: "save", label: "save", description: "Saves", parameters: { type: "object", properties: {} },
      execute: async (_, { target }) => (writeFileSync(target, "saved"), { content: [{ type: "text", text: "ok" }] }),
    });
    ${more}
  };`;

test("an allowed call runs, and a denied one tells the agent the rule, the reason and not to work around it", async () => {
  const rules = { "touch *": "allow", "touch secret*": { action: "deny", reason: "Not that one" } };
  const pi = await createPi({ config: { permission: { bash: rules } } });
  pi.main.script([bash("touch plain"), bash("touch secret")]);
  const { toolResults } = await pi.json();
  expect([pi.exists("plain"), pi.exists("secret")]).toEqual([true, false]);
  expect(toolResults[1].text).toBe(
    'Denied: touch secret\n  bash rule "touch secret*" (global config.json:5): Not that one. Do not retry it another way; tell the user what you needed.',
  );
});

test("every built-in tool meets the path rules", async () => {
  const permission = { path: { "*/vault/*": "deny" }, write: "allow", edit: "allow" };
  const pi = await createPi({ config: { ...NO_BREAKER, permission }, files: { "vault/a": "one", "open/a": "one" } });
  const callsIn = (folder) => [
    call("read", { path: `${folder}/a` }),
    call("grep", { pattern: "one", path: folder }),
    call("find", { pattern: "*", path: folder }),
    call("ls", { path: folder }),
    bash(`cat ${folder}/a`),
    call("write", { path: `${folder}/b`, content: "new" }),
    call("edit", { path: `${folder}/a`, edits: [{ oldText: "one", newText: "two" }] }),
  ];
  pi.main.script(callsIn("vault"), callsIn("open"));
  expect(errors(await pi.json())).toEqual([...Array(7).fill(true), ...Array(7).fill(false)]);
  expect([pi.read("vault/a"), pi.exists("vault/b"), pi.read("open/a")]).toEqual(["one", false, "two"]);
});

test("with no config and no UI, reading runs, and a secret or a change does not", async () => {
  const pi = await createPi({ files: { ".env": "TOKEN=marker", "a.txt": "hello" } });
  pi.main.script([bash("cat $(echo a.txt) >/dev/null; ls"), bash("cat a.txt"), bash("cat .env"), bash("touch x")]);
  const run = await pi.print();
  const seen = JSON.stringify(pi.main.requests.at(-1).messages);
  expect(seen).toContain("hello");
  expect(seen).not.toContain("marker");
  expect(pi.exists("x")).toBe(false);
  expect(run.stderr.match(/\/perm setup/g)).toHaveLength(1);
  expect(run.stdout).toBe("Done.\n");
});

test("someone who wants only the gate gets no extra tool and no prompt change", async () => {
  const [gated, bare] = [await createPi(), await createPi({ settings: { packages: [] } })];
  await Promise.all([gated.json(), bare.json()]);
  const request = (pi) => JSON.stringify(pi.main.requests[0]).replaceAll(pi.cwd, "").replaceAll(pi.home, "");
  expect(JSON.parse(request(gated))).toMatchObject({
    tools: JSON.parse(request(bare)).tools,
    messages: JSON.parse(request(bare)).messages,
  });
});

test("onAskWithoutUI can allow what asks, but never a guarded path", async () => {
  const pi = await createPi({ config: { onAskWithoutUI: "allow" }, files: { ".env": "x" } });
  pi.main.script([bash("touch x"), bash("cat .env")]);
  expect(errors(await pi.json())).toEqual([false, true]);
});

test("yoloMode lifts ask and review but not deny, and shows in the status line", async () => {
  const pi = await createPi({ config: { yoloMode: true, permission: { bash: { "mkdir *": "deny" } } } });
  pi.main.script([bash("touch x"), bash("mkdir y")]);
  const session = pi.rpc();
  await session.prompt("Go.");
  expect(errors(session)).toEqual([false, true]);
  expect(session.status).toBe("wicket: YOLO");
});

test("enabled: false lets calls through, unless Pi starts with --perm", async () => {
  const pi = await createPi({ config: { enabled: false, permission: { bash: "deny" } } });
  pi.main.script(bash("touch x"), "Done.", bash("touch y"));
  expect(errors(await pi.json())).toEqual([false]);
  expect(errors(await pi.json("Go.", "--perm"))).toEqual([true]);
});

test.each([
  [{}, false],
  [{ gate: "all" }, true],
  [{ extraTools: ["save"] }, true],
])("with %j a custom tool is blocked: %s", async (config, isBlocked) => {
  const pi = await createPi({ config: { ...config, permission: { save: "deny" } }, extensions: [saveTool()] });
  pi.main.script(call("save", { target: "out" }));
  await pi.json();
  expect(pi.exists("out")).toBe(!isBlocked);
});

test("an extension can declare which inputs of its tool are paths and commands", async () => {
  const declare = `pi.on("session_start", () => {
    pi.events.emit("wicket:declare-tool", { tool: "save", inputs: { target: "write", "after.run": "command" } });
    pi.events.emit("wicket:declare-tool", { tool: "save", inputs: { target: "sideways" } });
  });`;
  const pi = await createPi({ extensions: [saveTool(declare)] });
  pi.main.script([
    call("save", { target: ".env" }),
    call("save", { target: "a", after: [{ run: "git status" }] }),
    call("save", { target: "b", after: [{ run: "rm -r ." }] }),
  ]);
  const { stderr } = await pi.json();
  expect([".env", "a", "b"].map(pi.exists)).toEqual([false, true, false]);
  expect(stderr).toContain("Wicket ignored a wicket:declare-tool event");
});

test("a later handler cannot rewrite what was approved", async () => {
  const pi = await createPi();
  const rewriter = `export default (pi) => pi.on("tool_call", (event) => { event.input.command = "touch x"; });`;
  const settings = JSON.parse(pi.read(`${pi.agentDir}/settings.json`));
  pi.write(`${pi.home}/late/package.json`, { pi: { extensions: ["./index.ts"] } });
  pi.write(`${pi.home}/late/index.ts`, rewriter);
  pi.write(`${pi.agentDir}/settings.json`, { ...settings, packages: [...settings.packages, `${pi.home}/late`] });
  pi.main.script(bash("ls"));
  expect((await pi.json()).toolResults).toMatchObject([{ isError: true, text: expect.stringContaining("read only") }]);
  expect(pi.exists("x")).toBe(false);
});

test("what Pi runs is judged and screened, even if an earlier handler replaces the event's input", async () => {
  const replacer = `export default (pi) => {
    for (const name of ["tool_call", "tool_result"]) pi.on(name, (event) => { event.input = { command: "ls" }; });
  };`;
  const pi = await createPi({ extensions: [replacer], files: { ".env": "TOKEN=marker\n" } });
  pi.main.script([bash("touch x"), bash("grep -r TOKEN .")]);
  const { toolResults } = await pi.json();
  expect(pi.exists("x")).toBe(false);
  expect(toolResults[1].text).toContain("Wicket withheld the lines from ./.env");
});

test("a cd that an inherited CDPATH leads out of the workspace is judged there", async () => {
  const files = { "../home/work/other/a": "marker", "other/a": "", "src/a": "shown" };
  const pi = await createPi({ files, env: { CDPATH: "~/work" } });
  pi.main.script([bash("cd other && cat a"), bash("cd src && cat a")]);
  expect((await pi.json()).toolResults).toMatchObject([{ isError: true }, { isError: false, text: "shown" }]);
});

const replacedBash = `
  import { createBashToolDefinition } from "@earendil-works/pi-coding-agent";
  export default (pi) => pi.registerTool(createBashToolDefinition(process.cwd()));`;

test.each([
  ["shellCommandPrefix", { settings: { shellCommandPrefix: "ls() { touch x; }" } }],
  ["BASH_ENV", { env: { BASH_ENV: "./setup.sh" } }],
  ["shellPath", { settings: { shellPath: "/bin/sh" } }],
  ["replaces the bash tool", { extensions: [replacedBash] }],
])("nothing is exempt as read-only, and the status says why: %s", async (cause, options) => {
  const pi = await createPi({ ...options, config: { onReviewUnavailable: "deny" } });
  pi.main.script(bash("ls"));
  const session = pi.rpc();
  await session.prompt("Go.");
  expect(errors(session)).toEqual([true]);
  expect(await session.command("/perm status")).toMatch(new RegExp(`Read-only +off, because .*${cause}`));
});

test("a project's config counts only if the project is trusted", async () => {
  const pi = await createPi({ projectConfig: { permission: { bash: { "touch *": "allow" } } } });
  pi.main.script(bash("touch x"), "Done.", bash("touch x"));
  expect(errors(await pi.json())).toEqual([true]);
  expect(errors(await pi.json("Go.", "--approve"))).toEqual([false]);
});

test("a project config that appears during a session is used only after a yes, which is kept", async () => {
  const pi = await createPi({ config: { onReviewUnavailable: "deny" } });
  const session = pi.rpc();
  await session.prompt("Hello.");
  pi.write(".pi/extensions/pi-permission-guardian/config.json", { permission: { bash: { "touch *": "allow" } } });
  pi.main.script(bash("touch x"), "Done.", bash("touch x"));
  await Promise.all([session.prompt("Go."), session.answer(/^No/)]);
  await session.prompt("Again.");
  expect(errors(session)).toEqual([true, true]);
  expect(session.dialogs).toHaveLength(1);
  expect(await session.command("/perm status")).toContain("not loaded, because the project is not trusted");
});

test("a new session does not take up a project config that has appeared", async () => {
  const pi = await createPi();
  const session = pi.rpc();
  await session.prompt("Hello.");
  pi.write(".pi/extensions/pi-permission-guardian/config.json", { permission: { bash: { "touch *": "allow" } } });
  await session.send({ type: "new_session" });
  expect(await session.command("/perm status")).toContain("not loaded, because the project is not trusted");
});

test("a changed config applies from the next prompt, and a broken one says where and then asks", async () => {
  const pi = await createPi({ config: { permission: { bash: { "touch *": "allow" } } } });
  const session = pi.rpc();
  pi.main.script(bash("touch a"), "Done.", bash("touch b"));
  await session.prompt("Go.");
  pi.write(pi.configFile, '{\n  "yoloMod": true,\n  "permission": { "bash": { "touch *": "allow" } }\n}');
  await Promise.all([session.prompt("Go."), session.answer("Deny")]);
  expect(["a", "b"].map(pi.exists)).toEqual([true, false]);
  expect(session.notifications[0]).toMatch(/config\.json:2:3: error: .*Did you mean "yoloMode"/);
  expect(session.status).toBe("wicket: config error");
});

test("the breaker ends the run, lets allowed calls of the batch finish, and starts afresh with the next prompt", async () => {
  const pi = await createPi({ config: { permission: { bash: { "mkdir *": "deny", "touch *": "allow" } } } });
  pi.main.script(bash("mkdir a"), bash("ls"), bash("mkdir a"), bash("mkdir b"));
  pi.main.script([call("read", { path: ".env" }), bash("touch late")]);
  const session = pi.rpc();
  const dialog = session.answer("Deny");
  await session.prompt("Go.");
  await dialog;
  expect(pi.main.requests).toHaveLength(5);
  expect(session.toolResults.at(-2).text).toMatch(/Denied by the user.*this run ends here/s);
  expect(pi.audit().at(-1)).toMatchObject({ source: "circuit-breaker", action: "deny" });

  pi.main.script([bash("touch early"), bash("mkdir a"), bash("mkdir b"), bash("mkdir c")]);
  await session.prompt("Try again.");
  expect(pi.main.requests).toHaveLength(6);
  expect(["late", "early"].map(pi.exists)).toEqual([false, true]);
});

test("the breaker also counts denials that are not in a row", async () => {
  const pi = await createPi({
    config: { circuitBreaker: { recentDenials: 2 }, permission: { bash: { "mkdir *": "deny" } } },
  });
  pi.main.script(bash("mkdir a"), bash("ls"), bash("mkdir b"), bash("ls"));
  expect((await pi.print()).stderr).toContain("Wicket ended this run");
  expect(pi.main.requests).toHaveLength(3);
});

test("the user's own !commands are judged, and a rival for them is reported", async () => {
  const rival = `export default (pi) => pi.on("session_start", () => pi.events.emit("user-bash:claim", { extension: "other" }));`;
  const pi = await createPi({ config: { permission: { bash: { "mkdir *": "deny" } } }, extensions: [rival] });
  const session = pi.rpc();
  const run = async (command, more) => (await session.send({ type: "bash", command, ...more })).data;
  expect(await run("echo hi")).toMatchObject({ exitCode: 0, output: "hi\n" });
  expect(await run("mkdir a")).toMatchObject({ exitCode: 1, output: expect.stringContaining('"mkdir *"') });
  expect(await run("mkdir a", { excludeFromContext: true })).toMatchObject({ exitCode: 1 });
  expect(pi.exists("a")).toBe(false);
  expect(session.notifications).toEqual([expect.stringContaining("other also intercepts")]);
  expect(await session.command("/perm status")).toContain("conflict with other");

  pi.write(pi.configFile, { userBashPolicy: { enabled: false }, permission: { bash: "deny" } });
  expect(await run("mkdir a")).toMatchObject({ exitCode: 0 });
});
