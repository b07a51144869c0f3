// Reads command lines as the policy does, and runs generated ones in a real bash that can start no program.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { disk } from "../../bindings/host/disk.ts";
import { HOLE } from "../../bindings/kernel/kernel.ts";
import { ArgumentFlag } from "../../bindings/kernel/profile-table.ts";
import { WordFlag } from "../../bindings/kernel/splitter.ts";
import { Locator } from "../../bindings/shell/disk.ts";
import { loadGrammar } from "../../bindings/shell/grammar.ts";
import { Paths } from "../../bindings/shell/paths.ts";
import { readLine } from "../../bindings/shell/walker.ts";
import { Wrappers } from "../../bindings/shell/wrappers.ts";
import { newKernel, readAsset } from "../kernel/support.ts";
import { folderForSuite } from "../support/workspace.ts";

export const kernel = await newKernel();
export const grammar = await loadGrammar(readAsset);
const tools = { kernel, grammar, wrappers: new Wrappers(kernel) };

const NO_DISK = { kind: () => undefined, linkTarget: () => undefined, realPath: () => undefined, list: () => [] };
const NOWHERE = { paths: new Paths(false), disk: NO_DISK, platform: "linux", cwd: "/project", home: "/home/user" };

export const read = (text, place = {}) => readLine(text, tools, new Locator({ ...NOWHERE, ...place }));

export const isCertain = ({ parses, units }) => parses && units.every(({ opaque }) => opaque === undefined);

/** A unit's words, with `…` for each part that is not known. */
export const wordsOf = ({ args }) => args.map(({ text }) => text.replaceAll(HOLE, "…"));

/** Whether the arguments, for some value of their unknown parts, are these words. */
export function canBe([arg, ...args], words) {
  if (!arg) return words.length === 0;
  if (arg.flags & ArgumentFlag.Splits || arg.wordFlags & WordFlag.Glob) {
    return [...words, ""].some((_, taken) => canBe(args, words.slice(taken)));
  }
  const parts = arg.text.split(HOLE).map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const shape = arg.wordFlags & WordFlag.Pipe ? /^\/dev\/fd\/\d+$/ : new RegExp(`^${parts.join(".*")}$`, "s");
  return words.length > 0 && shape.test(words[0]) && canBe(args, words.slice(1));
}

const found = spawnSync("bash", ["-c", 'echo "$BASH_VERSINFO $BASH"'], { encoding: "utf8" }).stdout ?? "";
const [, version, BASH] = /^(\d+) (.*)/.exec(found) ?? [];
/** `command_not_found_handle` came with bash 4. */
export const hasBash = Number(version) >= 4 && process.platform !== "win32";

// With nothing on the PATH every program ends up in the handler. Those named `no…` fail, and loops are cut short.
// Newlines are replaced because bash flushes at each, which would interleave the stages of a pipeline.
const PRELUDE = `
command_not_found_handle() {
  printf '%s\\0' "$PWD" "\${@//$'\\n'/$'\\x1e'}" $'\\x1d' >&3
  [[ $1 != no* ]]
}
set -T
trap '((++STEPS < 200)) || exit' DEBUG
`;

/** A throwaway directory with these entries. A name that ends in a slash is a directory. */
export function sandbox(entries = []) {
  const root = folderForSuite();
  const place = { disk, cwd: join(root, "work"), home: join(root, "home") };
  for (const name of ["work", "home", "empty"]) mkdirSync(join(root, name));
  for (const entry of entries) {
    mkdirSync(dirname(join(place.cwd, `${entry}x`)), { recursive: true });
    if (!entry.endsWith("/")) writeFileSync(join(place.cwd, entry), "");
  }
  writeFileSync(join(root, "prelude"), PRELUDE);
  const env = { PATH: join(root, "empty"), HOME: place.home, BASH_ENV: join(root, "prelude"), LC_ALL: "C" };

  /** The programs that bash tried to run, each with its directory. */
  async function run(script, variables = {}) {
    const options = { cwd: place.cwd, env: { ...env, ...variables }, detached: true };
    const bash = spawn(BASH, ["--norc", "-c", "--", script], {
      ...options,
      stdio: ["ignore", "ignore", "ignore", "pipe"],
    });
    const chunks = [];
    bash.stdio[3].on("data", (chunk) => chunks.push(chunk));
    const timer = setTimeout(() => process.kill(-bash.pid, "SIGKILL"), 2000);
    await once(bash, "close");
    clearTimeout(timer);
    const calls = Buffer.concat(chunks).toString().replaceAll("\x1e", "\n").split("\x1d\0").slice(0, -1);
    return calls.map((call) => call.split("\0").slice(0, -1)).map(([cwd, ...words]) => ({ cwd, words }));
  }
  return { root, place, run };
}
