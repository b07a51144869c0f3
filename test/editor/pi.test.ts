import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { bash, call, createPi, hang } from "../support/pi.ts";
import { CLI } from "../support/setup.mjs";
import { openTerminal } from "../support/terminal.ts";
import { eventually, inPi, openPage, STACKS, stack, urlIn } from "./support.ts";

const FILE = `${STACKS.project}/a.json`;

const answers = (url) =>
  fetch(url.replace("/?", "/api/policy?")).then(
    ({ status }) => status,
    () => "stopped",
  );

function allTextBelow(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1")).join("\n");
}

test("a config that is saved in the browser decides Pi's next call", async () => {
  const { pi, session, url } = await inPi({ config: { permission: { bash: { "touch *": "allow" } } } }, [], "/perm ui");
  const { paste, button, shows } = await openPage(url);
  await paste("global config", '{ "permission": { "bash": { "touch *": "deny" } } }');
  pi.main.script(async () => {
    await button("Save").click();
    await shows("Saved");
    return bash("touch marker");
  });
  await session.prompt("Go.");
  expect(session.toolResults).toMatchObject([{ isError: true, text: expect.stringContaining("touch *") }]);
});

test("both commands share one server, which outlasts a new session until it is restarted or stopped", async () => {
  const { session, url, api } = await inPi({ files: { [FILE]: stack("a", "A") } });
  expect(`${urlIn(await session.command("/perm ui"))}#stacks`).toBe(url);
  await session.send({ type: "new_session" });
  const checked = await api("POST", "/api/stacks/a/check", { text: JSON.stringify(stack("a", "{{activeModel}}")) });
  expect(checked.body.preview.system).toBe("scripted/main");

  const second = urlIn(await session.command("/preset ui restart"));
  expect([await answers(url), await answers(second)]).toEqual(["stopped", 200]);
  expect(await session.command("/preset ui stop")).toBe("The editor is stopped.");
  expect(await answers(second)).toBe("stopped");
  expect(await session.command("/preset ui start")).toContain("Use: ui [stop|restart]");
  await session.command("/perm ui");
  expect((await session.close()).exitCode).toBe(0);
});

test("the token is in no argument, file or request, and the browser's ticket is guarded and works once", async () => {
  const pi = await createPi({ config: { debugLog: true, permission: { "*": "allow", external_directory: "allow" } } });
  pi.env.BROWSER = pi.write("../browser", '#!/bin/sh\necho "$@" > "$HOME/opened"\n');
  chmodSync(pi.env.BROWSER, 0o755);
  const session = pi.rpc();
  const token = new URL(urlIn(await session.command("/perm ui"))).searchParams.get("token");
  await eventually(() => pi.read("../home/opened")).toMatch(/^file:\S+\.html\n$/);
  const link = pi.read("../home/opened").trim();
  const file = fileURLToPath(link);
  const address = /url=([^"]+)/.exec(pi.read(file))[1];
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(allTextBelow(join(pi.cwd, ".."))).not.toContain(token);

  pi.main.script(call("read", { path: file }), bash(`cat ${join(file, "../*")}`));
  const prompt = session.prompt("Go.");
  for (const _ of [1, 2]) expect((await session.answer(undefined)).title).toContain("it holds credentials");
  await prompt;

  const first = await openPage(link);
  await first.shows("Try a call", first.page.locator("main"));
  expect(pi.exists(file)).toBe(false);
  const second = await openPage(address);
  await second.shows("This link has been used", second.page.getByRole("alert"));
  await session.prompt("Again.");
  expect(allTextBelow(join(pi.cwd, "..")) + JSON.stringify(pi.main.requests)).not.toContain(token);
});

test("an address on a terminal, which a click would put among a browser's arguments, is used up by the first page", async () => {
  const terminal = await openTerminal(await createPi({ env: { BROWSER: "no-such-browser" } }));
  await terminal.submit("/perm ui");
  const url = urlIn(await terminal.shows("token="));
  expect(await answers(url)).toBe(200);
  const { page, shows } = await openPage(url);
  await terminal.shows("gives a new address");
  expect(await answers(url)).toBe(401);
  await page.reload();
  await shows("Try a call", page.locator("main"));
});

test("an address on a terminal is also used up when the browser opens by its ticket", async () => {
  const pi = await createPi({ env: { BROWSER: "true" } });
  const terminal = await openTerminal(pi);
  await terminal.submit("/perm ui");
  const url = urlIn(await terminal.shows("token="));
  const tickets = join(pi.configFile, "../tickets");
  const { page, shows } = await openPage(pathToFileURL(join(tickets, readdirSync(tickets)[0])).href);
  await shows("Try a call", page.locator("main"));
  expect(await answers(url)).toBe(401);
});

test("the editor outlasts /reload, and still acts on the session", async () => {
  const reloader = 'export default (pi) => pi.registerCommand("again", { handler: (_, context) => context.reload() });';
  const { pi, session, api } = await inPi({ files: { [FILE]: stack("a", "A") }, extensions: [reloader] });
  await session.send({ type: "prompt", message: "/again" });
  await eventually(async () => (await api("POST", "/api/stacks/a/apply", { before: pi.read(FILE) })).status).toBe(200);
  await session.prompt("Go.");
  expect(pi.main.requests[0].messages[0].content).toBe("A");
  expect(await session.command("/preset ui stop")).toBe("The editor is stopped.");
});

test("a custom tool is judged by the inputs that its extension has declared", async () => {
  const declaration = { tool: "upload", inputs: { file: "read" } };
  const extension = `export default (pi) => pi.on("session_start", () => pi.events.emit("wicket:declare-tool", ${JSON.stringify(declaration)}));`;
  const { url } = await inPi({ extensions: [extension] }, [], "/perm ui");
  const { field, paste, list, shows } = await openPage(url);
  await field("Tool").fill("upload");
  await paste("Call", '{"file": ".env"}');
  await shows("it may hold secrets", list("Votes"));
});

test("no address is printed where an agent would read it", async () => {
  const pi = await createPi({ config: { yoloMode: true } });
  const { stdout, stderr } = await pi.print("/perm ui");
  expect(stdout + stderr).toContain("only in a session that a person runs");

  pi.main.script(bash(`"${process.execPath}" "${CLI}" editor --no-open`));
  expect((await pi.json()).toolResults[0].text).toContain("the model would see the editor's token");

  pi.env.PI_SESSION_ID = "of-the-agent-that-started-this-one";
  expect(await pi.rpc().command("/preset ui")).toContain("only in a session that a person runs");
});

test("a stack is activated, saved into the session, and its request captured without secrets", async () => {
  const module = 'export default (api) => api.registerMacro({ name: "team", render: () => "Platform" });';
  const files = { [FILE]: stack("a", "First"), ".pi/forge/extensions/team.mjs": module };
  const { pi, session, url } = await inPi({ files });
  const { row, field, button, region, shows } = await openPage(url);
  await button("Activate").click();
  await shows("active", row("project:a"));
  await field("Content").fill("For {{team}}");
  await shows("For Platform", region("Compiled prompt"));
  await button("Save").click();
  await shows("Saved");

  await button("Capture next").click();
  await shows("Waiting for the next request", region("Payload"));
  await session.prompt("My key is sk-abcdefghijklmnopqrstuvwx.");
  expect(pi.main.requests[0].messages[0].content).toBe("For Platform");
  await shows("My key is [redacted].", region("Payload"));
  await shows("For Platform", region("Payload"));
  await button("Switch off").click();
  await shows("No stack is active.", region("Session"));
});

test("while the agent works, stacks wait and the draft is kept", async () => {
  const { pi, session, url, api } = await inPi({ files: { [FILE]: stack("a", "A") } });
  const { field, button, shows } = await openPage(url);
  await field("Content").fill("B");
  pi.main.script(hang);
  await session.send({ type: "prompt", message: "Go." });
  await eventually(() => button("Save").getAttribute("title")).toContain("The agent is working");
  expect((await api("POST", "/api/stacks/a/apply", { before: pi.read(FILE) })).status).toBe(409);
  await session.abort();
  await button("Save").click();
  await shows("Saved project:a");
});

test("in an untrusted project, global stacks can be looked at, and nothing changed or applied", async () => {
  const files = { [FILE]: stack("a", "A"), [`${STACKS.global}/b.json`]: stack("b", "The user's") };
  const { pi, url, api } = await inPi({ files, projectConfig: {} }, ["--no-approve"]);
  const { row, list, field, button, region, shows } = await openPage(url);
  await shows("The user's", region("Compiled prompt"));
  await list("Items")
    .getByRole("button", { name: /^history/ })
    .click();
  await field("Slot").selectOption({ label: "tools" });
  expect(await button("Save").getAttribute("title")).toContain("not trusted");
  await shows("This project is not trusted", region("global:b"));
  expect(await row("project:a").count()).toBe(0);
  for (const name of ["New stack", "Delete", "Activate"]) expect(await button(name).isDisabled()).toBe(true);
  const before = pi.read(`${STACKS.global}/b.json`);
  expect((await api("POST", "/api/stacks/global:b/apply", { before })).status).toBe(403);
  expect((await api("PUT", "/api/policy/project", { before: "{}", text: "{ }" })).status).toBe(403);
});
