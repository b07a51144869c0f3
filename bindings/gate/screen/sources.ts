// Which kinds of file content a call may print, and the directories that its file names start from.
import { type Call, commandsIn } from "../../policy/decision.ts";
import type { Inspector } from "../../policy/inspector.ts";
import { repositoryAt } from "../../policy/read-only/repository.ts";
import { toolPaths } from "../../policy/tool-paths.ts";
import type { Locator } from "../../shell/disk.ts";
import type { Unit } from "../../shell/unit.ts";

export interface Sources {
  /** Where the names at the start of lines are from. Empty if nothing searches. */
  readonly searched: string[];
  /** Where the names in diffs are from. */
  readonly diffed: string[];
}

const SEARCHERS = new Set(["grep", "egrep", "fgrep", "ggrep", "rg", "ag", "ack", "ugrep"]);
const GIT_DIFFS = /^(?:diff(?:-\w+)?|log|show|status|stash|format-patch|whatchanged|reflog|range-diff|commit)$/;

function addUnit(sources: Sources, unit: Unit, inspector: Inspector, locator: Locator): void {
  const { paths, cwd } = locator.place;
  for (const inner of unit.inner) addUnit(sources, inner, inspector, locator);
  const words = inspector.wordsOf(unit);
  const [program = "", subcommand = ""] = words.map(({ text }) => text);
  let directories = unit.directories.known.length > 0 ? unit.directories.known : [cwd];
  if (SEARCHERS.has(program)) sources.searched.push(...directories);
  if (program !== "git") return;

  const globalOptions = unit.args.slice(0, unit.args.length - words.length + 1);
  for (const [index, { text }] of globalOptions.entries()) {
    if (globalOptions[index - 1]?.text === "-C")
      directories = directories.map((directory) => paths.place(directory, text));
  }
  const has = (option: string): boolean => words.some(({ text }) => text === option);
  const tops = directories.map((directory) => repositoryAt(directory, locator)?.top ?? directory);
  if (subcommand === "grep") sources.searched.push(...(has("--full-name") ? tops : directories));
  else if (GIT_DIFFS.test(subcommand)) sources.diffed.push(...(has("--no-index") ? directories : tops));
}

export function sourcesOf(call: Call, inspector: Inspector, locator: Locator): Sources {
  const sources: Sources = { searched: [], diffed: [] };
  if (call.tool === "grep") {
    const searched = toolPaths(String(call.input.path ?? ""), locator);
    sources.searched.push(...searched.filter((path) => locator.locate(path).kind === "directory"));
  }
  for (const command of commandsIn(call))
    for (const unit of inspector.unitsOf(command)) addUnit(sources, unit, inspector, locator);
  return { searched: [...new Set(sources.searched)], diffed: [...new Set(sources.diffed)] };
}
