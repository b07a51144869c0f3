// Takes a fresh clone to where the tests and the benchmark can run. It has to work before anything is installed.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { SOURCES } from "../../bindings/build/inputs.mjs";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "dist/cli.js");
export const PI_CLI = join(ROOT, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");

const PI_NODE = "22.19.0";

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Runs a program in view, and exits as it did if it fails.
 * @param {string} program @param {string[]} args @param {import("node:child_process").SpawnSyncOptions} [options] */
export function run(program, args, options) {
  const { error, status } = spawnSync(program, args, { stdio: "inherit", ...options });
  if (error) fail(`Could not start ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** @param {string} program @param {string[]} flags */
function works(program, ...flags) {
  return spawnSync(program, [...flags, program.endsWith("tmux") ? "-V" : "--version"]).status === 0;
}

/** Folders count too, so that deleting a file is a change. @param {string} path @returns {number} */
function lastChange(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  const children = stats?.isDirectory() ? readdirSync(path) : [];
  return Math.max(stats?.mtimeMs ?? 0, ...children.map((name) => lastChange(join(path, name))));
}

/** Installs the dependencies and builds `dist/`, where they are missing or stale. */
export function ensureBuilt() {
  if (!existsSync(join(ROOT, "node_modules/vitest"))) run("npm ci --include=dev", [], { cwd: ROOT, shell: true });
  // The types are written last, so a build that broke off counts as stale.
  const built = lastChange(join(ROOT, "dist/types"));
  if (SOURCES.every((source) => lastChange(join(ROOT, source)) < built)) return;
  run(process.execPath, ["bindings/build/build.mjs"], { cwd: ROOT });
}

/** The folder that holds `program` from conda-forge, fetched on first need.
 * @param {string} program @param {string} condaPackage @param {string} need */
function condaFolder(program, condaPackage, need) {
  const prefix = join(ROOT, "node_modules/.cache/wicket", program);
  const find = () =>
    ["bin", "Library/bin", "."].map((bin) => join(prefix, bin)).find((bin) => works(join(bin, program)));
  const cached = find();
  if (cached) return cached;
  if (!works("micromamba")) fail(`${need}. Install it, or install micromamba and this command will fetch it.`);
  console.error(`${need}: fetching ${condaPackage} from conda-forge.`);
  rmSync(prefix, { recursive: true, force: true });
  run("micromamba", ["create", "-qy", "-p", prefix, "--override-channels", "-c", "conda-forge", condaPackage]);
  return find() ?? fail(`${need}, and the one from conda-forge does not run here. Install it another way.`);
}

/** The path of a Node that can run Pi. */
export function nodeForPi() {
  if (process.versions.node.localeCompare(PI_NODE, "en", { numeric: true }) >= 0) return process.execPath;
  return join(condaFolder("node", "nodejs=24", `Pi needs Node ${PI_NODE} or newer`), "node");
}

/** A `PATH` with the programs behind Pi's grep and find tools, which Pi cannot fetch while offline. */
export function pathWithSearchTools() {
  const hasFd = works("fd", "--no-require-git") || works("fdfind", "--no-require-git");
  return [
    ...(works("rg") ? [] : [condaFolder("rg", "ripgrep", "Pi's grep tool needs ripgrep")]),
    ...(hasFd ? [] : [condaFolder("fd", "fd-find", "Pi's find tool needs fd 8.7 or newer")]),
    ...(works("tmux") ? [] : [condaFolder("tmux", "tmux", "The terminal tests need tmux")]),
    process.env.PATH,
  ].join(delimiter);
}

/** The folders to add to the `PATH` for the oracle's sandbox and tracer, which only Linux has. */
export function oracleTools() {
  if (process.platform !== "linux") return [];
  return [
    ...(works("bwrap") ? [] : [condaFolder("bwrap", "bubblewrap", "The oracle needs bubblewrap")]),
    ...(works("strace") ? [] : [condaFolder("strace", "strace", "The oracle needs strace")]),
  ];
}

const CHROMIUMS = ["chromium", "chromium-browser", "google-chrome", "Google Chrome", "chrome.exe"];
const CHROME_FOLDERS = ["/Applications/Google Chrome.app/Contents/MacOS", "C:/Program Files/Google/Chrome/Application"];

export const NO_CHROMIUM =
  "The browser tests need Chromium or Chrome. Install one (on Debian: sudo apt-get install chromium), or set WICKET_CHROMIUM to its path.";

/** The full path of a Chromium, if there is one. */
export function findChromium() {
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...CHROME_FOLDERS];
  const places = CHROMIUMS.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.WICKET_CHROMIUM || places.find(existsSync);
}

/** conda-forge has no Chromium, so only root can get one here. Without it, the other tests still run. */
export function ensureChromium() {
  if (findChromium()) return;
  if (process.getuid?.() === 0 && works("apt-get")) {
    console.error("The browser tests need Chromium: installing it with apt-get.");
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    for (const args of [["update"], ["install", "-y", "--no-install-recommends", "chromium"]])
      spawnSync("apt-get", ["-qq", ...args], { stdio: "inherit", env });
  }
  if (!findChromium()) console.error(NO_CHROMIUM);
}
