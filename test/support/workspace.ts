// A throwaway workspace on the real disk, and policies that decide calls in it. No command is ever run.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { afterAll } from "vitest";
import { disk } from "../../bindings/host/disk.ts";
import { createEngine } from "../../bindings/policy/engine.ts";
import { Policy } from "../../bindings/policy/policy.ts";
import { globalConfigPath, projectConfigPath } from "../../bindings/scope/locations.ts";
import { readAsset } from "../kernel/support.ts";

export const engine = createEngine(readAsset);

export const REFERENCE = readFileSync(new URL("../../schemas/reference.json", import.meta.url), "utf8");

const FILES = `README.md f.txt package.json .env src/main.ts src/util.ts src/.env certs/server.pem docs/guide.md
  dist/out.js {home}/.ssh/id_rsa {outside}/data.txt`.split(/\s+/);
const LINKS = { "notes.txt": ".env", keys: "{home}/.ssh", out: "{outside}" };

export const bash = (command) => ({ tool: "bash", input: { command } });

/** A folder that is removed after the last test of the file or the `describe`. */
export function folderForSuite() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "wicket-")));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  return root;
}

/**
 * A git repository that holds `FILES` and `LINKS`, beside a home and an outside folder. Call it outside any test: it
 * is removed after the file or `describe` block. In every path, config and call, `{cwd}`, `{home}` and `{outside}`
 * stand for those folders.
 */
export function createWorkspace() {
  const root = folderForSuite();
  const places = { cwd: join(root, "app"), home: join(root, "home"), outside: join(root, "outside") };
  const { cwd, home } = places;
  const agentDir = join(home, ".pi/agent");
  const configFiles = { global: globalConfigPath(agentDir), project: projectConfigPath(cwd) };

  const placed = (text) => text.replace(/(?<!\$)\{(cwd|home|outside)\}/g, (_, name) => places[name]);
  const textOf = (content) => placed(typeof content === "string" ? content : JSON.stringify(content, null, 2));

  function withFolder(path) {
    const file = resolve(cwd, placed(path));
    mkdirSync(dirname(file), { recursive: true });
    return file;
  }

  /** The content is text, bytes, or a value to write as JSON. */
  const put = (path, content = "x\n") =>
    writeFileSync(withFolder(path), content instanceof Uint8Array ? content : textOf(content));
  const link = (path, target) => symlinkSync(placed(target), withFolder(path));

  /** Each layer is an object or a file's exact text. Nothing is written to disk. */
  function policy(layers = {}, environment = {}) {
    const fileOf = (name) =>
      layers[name] === undefined ? undefined : { file: configFiles[name], text: textOf(layers[name]) };
    const configs = { global: fileOf("global"), project: fileOf("project") };
    return Policy.load(engine, configs, { cwd, home, platform: process.platform, disk, ...environment });
  }

  /** A call, or a bash command, with its folders filled in. */
  const call = (given) => JSON.parse(placed(JSON.stringify(typeof given === "string" ? bash(given) : given)));
  const decide = async (given, layers, environment) => (await policy(layers, environment)).decide(call(given));
  const actionOf = async (given, layers, environment) => (await decide(given, layers, environment)).action;

  for (const file of FILES) put(file);
  for (const [path, target] of Object.entries(LINKS)) link(path, target);
  execFileSync("git", ["init", "-q"], { cwd });
  return { root, ...places, agentDir, configFiles, placed, put, link, policy, call, decide, actionOf };
}
