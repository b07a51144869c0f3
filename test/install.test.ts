import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { bash, createPi, temporaryFolder } from "./support/pi.ts";
import { ROOT } from "./support/setup.mjs";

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
    npm_config_cache: join(homedir(), ".npm"),
    ...Object.fromEntries(inherited),
  };
}

test("installed from git, Wicket builds itself and gates calls", { timeout: 300_000 }, async () => {
  const base = temporaryFolder();
  snapshotWorkTree(join(base, "owner/repo"));
  const pi = await createPi({
    config: { permission: { bash: { "touch *": "deny" } } },
    settings: { packages: [] },
    env: npmSettings(),
  });

  const install = await pi.run("install", `git:${await serveRepositories(base)}/owner/repo`);
  expect(install.exitCode, install.stdout + install.stderr).toBe(0);
  const installed = join(pi.agentDir, "git/127.0.0.1/owner/repo");
  expect(existsSync(join(installed, "dist/kernel.wasm"))).toBe(true);
  expect(existsSync(join(installed, "node_modules/assemblyscript"))).toBe(false);

  pi.main.script([bash("echo hello"), bash("touch marker")]);
  const { toolResults, stderr } = await pi.json();
  expect(toolResults, stderr).toMatchObject([
    { isError: false, text: expect.stringContaining("hello") },
    { isError: true, text: expect.stringContaining("touch *") },
  ]);
  expect(pi.exists("marker")).toBe(false);
});
