import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, CONFIG, call, createPi, temporaryFolder } from "../support/pi.ts";
import { ROOT } from "../support/setup.mjs";
import { openTerminal } from "../support/terminal.ts";

const RELOADER = `export default (pi) => pi.registerCommand("again", { handler: (_, context) => context.reload() });`;

/** Pi with a copy of Wicket that the test may damage. */
async function withCopy(...extensions) {
  const copy = temporaryFolder();
  for (const path of ["package.json", "dist", "bindings/pi/wicket.ts"])
    cpSync(join(ROOT, path), join(copy, path), { recursive: true });
  return { copy, pi: await createPi({ settings: { packages: [copy] }, extensions }) };
}

test("a kernel that fails to load on /reload blocks every call with the cause, until it is back", async () => {
  const { copy, pi } = await withCopy(RELOADER);
  const kernel = join(copy, "dist/kernel.wasm");
  const intact = readFileSync(kernel);
  pi.main.script(bash("ls"), "Done.", bash("ls"), "Done.", bash("ls"));
  const session = pi.rpc();
  await session.prompt("Go.");

  writeFileSync(kernel, "not WebAssembly");
  expect(await session.command("/again")).toContain("Wicket failed to load");
  await session.prompt("Go.");
  expect(session.status).toContain("FAILED");
  expect((await session.send({ type: "bash", command: "ls" })).data.exitCode).toBe(1);

  writeFileSync(kernel, intact);
  await session.prompt("Go.");
  expect(session.toolResults).toMatchObject([
    { isError: false },
    { isError: true, text: expect.stringMatching(/Wicket cannot judge calls \(WebAssembly/) },
    { isError: false },
  ]);
});

test("typing a command whose code an update has replaced does not end Pi", async () => {
  const { copy, pi } = await withCopy();
  const terminal = await openTerminal(pi);
  for (const name of readdirSync(join(copy, "dist")))
    if (/^(?:subcommands|start)-/.test(name)) rmSync(join(copy, "dist", name));
  for (const command of ["/perm s", "/preset l", "/shepherd s"]) {
    terminal.type(command);
    await terminal.shows(command);
    await terminal.press("C-u");
  }
  await terminal.submit("Go.");
  await terminal.shows("Done.");
});

test("a missing bundle blocks every call with the cause", async () => {
  const { copy, pi } = await withCopy();
  rmSync(join(copy, "dist/pi.js"));
  pi.main.script(bash("ls"));
  expect((await pi.json()).toolResults).toMatchObject([{ isError: true, text: expect.stringContaining("pi.js") }]);
});

test("a missing grammar blocks only the calls that need it", async () => {
  const { copy, pi } = await withCopy();
  rmSync(join(copy, "dist/tree-sitter-bash.wasm"));
  pi.main.script(bash("for x in 1; do ls; done"), bash("ls"));
  expect((await pi.json()).toolResults).toMatchObject([
    { isError: true, text: expect.stringContaining("tree-sitter-bash.wasm") },
    { isError: false },
  ]);
});

test("after a trap the call is blocked, and the gate recovers by itself", async () => {
  const trapOnce = `
    const { Instance } = WebAssembly;
    export default () => {
      WebAssembly.Instance = function (module) {
        WebAssembly.Instance = Instance;
        const checkProfile = () => { throw new WebAssembly.RuntimeError("unreachable"); };
        return { exports: { ...new Instance(module).exports, checkProfile } };
      };
    };`;
  const pi = await createPi({ extensions: [trapOnce] });
  pi.main.script(bash("ls"), bash("ls"));
  expect((await pi.json()).toolResults).toMatchObject([
    { isError: true, text: expect.stringContaining("cannot judge calls (unreachable)") },
    { isError: false },
  ]);
});

test("while the config cannot be loaded a person decides each time, and the user's denials hold", async () => {
  const pi = await createPi({ config: { permission: { bash: { "mkdir *": "deny" } } }, files: { a: "x" } });
  const session = pi.rpc();
  await session.prompt("Hello.");
  pi.write(join(".pi", CONFIG), {});
  pi.write(join(pi.agentDir, "trust.json"), "{ broken");
  pi.main.script([bash("mkdir b"), call("read", { path: "a" })]);
  const [, { title, options }] = await Promise.all([session.prompt("Go."), session.answer("Allow once")]);
  expect(title).toContain("not loaded");
  expect(options).toEqual(["Allow once", "Deny", "Deny with a note"]);
  expect(session.toolResults).toMatchObject([{ text: expect.stringContaining('"mkdir *"') }, { text: "x" }]);
  expect(session.notifications[0]).toMatch(/The config is not loaded \(.*trust\.json/);
});
