import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, symlinkSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { createFamily, done, resultsIn, textOf } from "./delegation/family.ts";
import { serve } from "./editor/support.ts";
import { bash, temporaryFolder } from "./support/pi.ts";
import { ROOT } from "./support/setup.mjs";
import { NODE } from "./support/system-node.ts";

const SLOW = { timeout: 600_000 };
const CONFIG = { permission: { bash: { "touch *": "deny" } } };
const LOOP = "for f in hello; do echo $f; done";
const STACK = {
  schemaVersion: 1,
  id: "brief",
  autoActivate: true,
  items: [{ kind: "block", id: "a", role: "system", content: "Be brief." }],
};
const PROGRAM = `import { type Action, loadPolicy } from "pi-wicket";
const policy = await loadPolicy({ global: ${JSON.stringify(CONFIG)} });
const action: Action = (await policy.decide({ tool: "bash", input: { command: "(touch a)" } })).action;
// @ts-expect-error
policy.settings.noSuchSetting;
console.log(action);`;

const execute = promisify(execFile);

/** Commits the work tree as it stands, without what git ignores, to a repository of its own. */
function snapshotWorkTree(repository: string) {
  const env = { PATH: process.env.PATH };
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  const git = (...args: string[]) =>
    execFileSync("git", [...identity, "--git-dir", repository, "--work-tree", ROOT, ...args], { cwd: ROOT, env });
  execFileSync("git", ["init", "--quiet", "--bare", repository], { env });
  git("add", "--all");
  git("commit", "--message", "Snapshot");
}

/** `git daemon` cannot report a port that it picked, so this listens and hands it each connection. */
async function serveRepositories(base: string) {
  const server = createServer({ pauseOnConnect: true }, (socket) => {
    const args = ["daemon", "--inetd", "--export-all", `--base-path=${base}`];
    spawn("git", args, { stdio: [socket, socket, "ignore"] }).on("close", () => socket.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `git://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** npm keeps the user's registry, proxy and cache, although Pi's home is a new one. */
function npmSettings() {
  const inherited = Object.entries(process.env).filter(([name]) => /^npm_config_|_proxy$|^NODE_EXTRA_CA/i.test(name));
  return {
    npm_config_userconfig: join(homedir(), ".npmrc"),
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
    npm_config_cache: join(homedir(), ".npm"),
    ...Object.fromEntries(inherited),
  };
}

const createUser = () => createFamily({ settings: { packages: [] }, env: npmSettings() });
const npm = ({ env }, cwd, ...args) => execute("npm", args, { cwd, env });

async function piInstall(pi, source) {
  const { exitCode, stdout, stderr } = await pi.run("install", source);
  expect(exitCode, stdout + stderr).toBe(0);
}

/** Makes the workspace a program that depends on Wicket, and has Pi load that copy. */
async function npmInstall(pi, source) {
  pi.write("package.json", {});
  await npm(pi, pi.cwd, "install", source);
  const installed = join(pi.cwd, "node_modules/pi-wicket");
  await piInstall(pi, installed);
  expect((await npm(pi, pi.cwd, "exec", "--no", "--", "wicket", "check", "ls")).stdout).toMatch(/^allow/);
  return installed;
}

/** `program` is a folder from which the package can be imported by its name. */
async function expectAllToRun(pi, installed, program) {
  const node = async (...args) => (await execute(NODE, args, { cwd: pi.cwd, env: pi.env })).stdout;
  const cli = join(installed, "dist/cli.js");
  await node(cli, "init");
  expect(await node(cli, "check", LOOP)).toMatch(/^allow/);
  pi.write(pi.configFile, CONFIG);

  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  await node(
    tsc,
    "--ignoreConfig",
    "--strict",
    "--module",
    "nodenext",
    pi.write(join(program, "program.mts"), PROGRAM),
  );
  expect(await node(join(program, "program.mjs"))).toBe("deny\n");

  const editor = await serve(pi, ["--no-open"], cli);
  for (const path of ["/", "/editor/served.js", "/editor/served.css", "/editor/worker.js", "/kernel.wasm"])
    expect((await fetch(editor.origin + path)).status, path).toBe(200);
  expect(JSON.stringify(await editor.api("GET", "/api/policy"))).toContain("touch *");

  pi.write(join(pi.home, ".pi/forge/prompt-stacks/brief.json"), STACK);
  pi.parent.script([bash(LOOP), bash("touch marker")]);
  pi.handOver("worker");
  pi.child.script(bash("touch marker"), done("The child's report."));
  const { toolResults, stderr } = await pi.json();
  expect(toolResults.slice(0, 2), stderr).toMatchObject([
    { isError: false, text: expect.stringContaining("hello") },
    { isError: true, text: expect.stringContaining("touch *") },
  ]);
  expect(textOf(pi.parent.requests[0].messages[0])).toContain("Be brief.");
  expect(resultsIn(pi.child.requests[1])).toEqual([expect.stringContaining("touch *")]);
  expect(toolResults.at(-1).text).toContain("The child's report.");
  expect(pi.exists("marker")).toBe(false);
}

test("the command line, the library, the editor and the extension run from the tarball", SLOW, async () => {
  const [pi, repository, clone] = [await createUser(), temporaryFolder(), temporaryFolder()];
  snapshotWorkTree(repository);
  // Packing builds `dist/` anew, and other tests are using this checkout's.
  await execute("git", ["clone", repository, clone], { env: pi.env });
  symlinkSync(join(ROOT, "node_modules"), join(clone, "node_modules"), "junction");
  const tarball = (await npm(pi, clone, "pack", "--silent")).stdout.trim().split("\n").at(-1);
  await expectAllToRun(pi, await npmInstall(pi, join(clone, tarball)), pi.cwd);
});

test("they run from npm's install of a git URL", SLOW, async () => {
  const [pi, repository] = [await createUser(), temporaryFolder()];
  snapshotWorkTree(repository);
  await expectAllToRun(pi, await npmInstall(pi, `git+${pathToFileURL(repository)}`), pi.cwd);
});

test("they run from Pi's install of a git URL, which keeps no build tool", SLOW, async () => {
  const [pi, base] = [await createUser(), temporaryFolder()];
  snapshotWorkTree(join(base, "owner/repo"));
  await piInstall(pi, `git:${await serveRepositories(base)}/owner/repo`);
  const installed = join(pi.agentDir, "git/127.0.0.1/owner/repo");
  expect(existsSync(join(installed, "node_modules/assemblyscript"))).toBe(false);
  await expectAllToRun(pi, installed, installed);
});
