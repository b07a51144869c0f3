// What Pi's own settings mean for the gate.
import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import { globalForgeDir } from "./forge.ts";
import { globalConfigPath, projectDir, resolveUserPath, type Scope } from "./locations.ts";

export interface ShellSettings {
  readonly shellPath?: unknown;
  readonly shellCommandPrefix?: unknown;
}

interface PiSettings extends ShellSettings {
  readonly packages?: unknown;
  readonly extensions?: unknown;
}

export interface PiFacts {
  /** The places that Pi loads code or settings from, which may lie outside its own folders. */
  readonly loadedCode: string[];
  readonly shell: ShellSettings;
}

/** The tools that Pi switches on where nothing names others. */
export const DEFAULT_TOOLS: readonly string[] = ["read", "bash", "edit", "write"];

const REMOTE_SOURCE = /^(?:npm|git|github|https?|ssh|builtin):/;
/** `set -euo pipefail` and its like change no command's meaning. */
const HARMLESS_STATEMENT = /^(?:set(?: +-[eux]*o +(?:pipefail|errexit|nounset|xtrace)| +-[eux]+)+)?$/;
const FIXED_PATH = String.raw`(?:/|~/|\$HOME/|\$\{HOME\}/)[\w./@+-]*`;
/** An option, a variable with a plain value, or a file that is named from the root or the home folder. */
const FIXED_STATEMENT = new RegExp(
  String.raw`^(?:shopt -[su][ \w]+|export (?!\w*(?:PATH|ENV|PRELOAD)=)\w+=[\w-]*|(?:source|\.) +(?!"~)("?)${FIXED_PATH}\1)$`,
);
/** Guarded by their folder already, but each may be a link to somewhere else. */
const OFTEN_LINKED = ["settings.json", "mcp.json", "extensions", "skills", "prompts", "bin"];

/** Read exactly as Pi reads it: Pi takes bytes that are not UTF-8, and ignores all of a file that is not plain JSON. */
function settingsIn(folder: string): PiSettings {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(join(folder, "settings.json")))) ?? {};
  } catch {
    return {};
  }
}

function localSources({ packages, extensions }: PiSettings, folder: string): string[] {
  const sources = [packages, extensions]
    .flat()
    .map((entry) => (entry as { source?: unknown } | undefined)?.source ?? entry);
  return sources
    .filter(
      (source): source is string => typeof source === "string" && !REMOTE_SOURCE.test(source) && !/^[!-]/.test(source),
    )
    .map((source) => resolveUserPath(folder, source.replace(/^\+/, "")));
}

export function readPiFacts({ cwd, agentDir, trusted }: Scope): PiFacts {
  const layers = (trusted ? [agentDir, projectDir(cwd)] : [agentDir]).map((folder) => ({
    folder,
    settings: settingsIn(folder),
  }));
  return {
    loadedCode: [
      // Compiled code, which Pi runs in place of its own files and those of extensions.
      join(tmpdir(), "jiti"),
      process.env.NODE_COMPILE_CACHE || join(tmpdir(), "node-compile-cache"),
      globalConfigPath(agentDir),
      globalForgeDir(),
      ...OFTEN_LINKED.map((name) => join(agentDir, name)),
      ...layers.flatMap(({ settings, folder }) => localSources(settings, folder)),
    ],
    shell: Object.assign({}, ...layers.map(({ settings }) => settings)),
  };
}

function statementsOf(prefix: unknown): string[] {
  return String(prefix || "")
    .split(/[;\n]/)
    .map((statement) => statement.trim());
}

/** Why a command may not mean what it does in a plain bash. */
export function shellAlteration({ shellPath, shellCommandPrefix }: ShellSettings): string | undefined {
  if (shellPath && !/^bash(?:\.exe)?$/i.test(basename(String(shellPath)))) return "Pi's shellPath is not bash";
  if (!statementsOf(shellCommandPrefix).every((statement) => HARMLESS_STATEMENT.test(statement)))
    return "Pi's shellCommandPrefix could redefine commands";
  return undefined;
}

/** Whether starting the shell in another directory could run that directory's code before any command. */
export function dependsOnDirectory(
  { shellPath, shellCommandPrefix }: ShellSettings,
  bashEnv: string | undefined,
): boolean {
  const isFixed = (path: unknown): boolean => !path || isAbsolute(String(path)) || /^~\//.test(String(path));
  const isSameAnywhere = (statement: string): boolean =>
    HARMLESS_STATEMENT.test(statement) || FIXED_STATEMENT.test(statement);
  return !isFixed(shellPath) || !isFixed(bashEnv) || !statementsOf(shellCommandPrefix).every(isSameAnywhere);
}
