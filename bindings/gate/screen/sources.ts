// Which kinds of file content a call may print, and the directories that its file names start from.
import { isFileTool } from "../../policy/config/schema.ts";
import { type Call, commandsIn } from "../../policy/decision.ts";
import type { Inspector } from "../../policy/inspector.ts";
import { arrivesWhole, isGitConfig, keepsLinesWhole } from "../../policy/read-only/git-settings.ts";
import { repositoryAt } from "../../policy/read-only/repository.ts";
import { toolPaths } from "../../policy/tool-paths.ts";
import type { Arg } from "../../shell/arguments.ts";
import type { Locator } from "../../shell/disk.ts";
import { type Output, reachesAgent, type Unit } from "../../shell/unit.ts";
import { type Hashes, hashesIn } from "./git-objects.ts";

/** The settings that a call prints: one file, or all that git reads in a directory. */
export interface ShownSettings {
  readonly kind: "file" | "directory";
  readonly path: string;
  readonly arrivesWhole: boolean;
}

export interface Sources {
  /** Where the names at the start of lines are from. Empty if nothing searches. */
  readonly searched: string[];
  /** Where the names in diffs are from. */
  readonly diffed: string[];
  /** The words of the searches, which the names that they print may start with. */
  readonly operands: string[];
  /** What may be searched by a search that does not follow links. git needs none, as it quotes names. */
  readonly roots: string[];
  /** What may be searched by a search that follows links. */
  readonly followed: string[];
  /** The objects that git is given by hash. */
  readonly objects: Hashes[];
  readonly settings: ShownSettings[];
  /** git searches, so a name may follow a revision, and may not be on disk. */
  hasHistory: boolean;
  /** One command's output may start on the unfinished last line of another's. */
  mayJoinLines: boolean;
  /** A filter may drop or move a search's line and keep a later one. */
  mayDropLines: boolean;
  /** It does more than print files whose names can be seen, in the call or in its output. */
  mayPrintAnyFile: boolean;
}

const SEARCHERS = new Set(["grep", "egrep", "fgrep", "ggrep", "rg", "ag", "ack", "ugrep"]);
const KEEPS_LINE_ENDS = new Set(["head", "tail", "sort", "uniq"]);
const SHOWS_OBJECTS = /^(?:show|grep|diff(?:-\w+)?)$/;
const GIT_DIFFS = /^(?:diff(?:-\w+)?|log|show|status|stash|format-patch|whatchanged|reflog|range-diff|commit)$/;
/** A word with which `git config` may print a URL or a header. */
const REACHES_URL = /url|remote|header|proxy|^-[a-z]*l|^--li|^list$|^--(?:get-)?r/i;
const CHANGES_REMOTE = /^(?:add|remove|rm|rename|set-\w+)$/;

function followsLinks(program: string, { expanded }: Unit): boolean {
  const option = program === "rg" ? /^-\w*L|^--follow/ : /^-\w*[RS]|^--der/;
  return expanded.some(({ text }) => option.test(text));
}

function rootsOf(unit: Unit, directories: readonly string[], inspector: Inspector, locator: Locator): string[] {
  const named = inspector.operandsReadBy(unit);
  const paths = named.length > 0 ? named : ["."];
  return directories.flatMap((directory) => paths.map((path) => locator.place.paths.place(directory, path)));
}

function printsSettings([, subcommand, ...rest]: readonly Arg[]): boolean {
  if (subcommand?.text === "config") return rest.some(({ text, isDynamic }) => isDynamic || REACHES_URL.test(text));
  if (subcommand?.text === "ls-remote") return rest.some(({ text }) => text.startsWith("--g"));
  if (subcommand?.text === "var") return rest.some(({ text, isDynamic }) => isDynamic || text === "-l");
  return subcommand?.text === "remote" && rest[0] !== undefined && !CHANGES_REMOTE.test(rest[0].text);
}

function addConfigFiles(sources: Sources, paths: readonly string[], isWhole: () => boolean, locator: Locator): void {
  for (const path of paths) {
    const { forms, real, kind } = locator.locate(path);
    if (kind === "file" && forms.some(isGitConfig))
      sources.settings.push({ kind: "file", path: real, arrivesWhole: isWhole() });
  }
}

function pathsNamedBy({ expanded, redirects }: Unit, directories: readonly string[], { place }: Locator): string[] {
  const inputs = redirects.flatMap(({ reads, target }) => (reads ? target : []));
  const names = new Set([...expanded.slice(1), ...inputs].map(({ text }) => text.replace(/^--[\w-]+=/, "")));
  return directories.flatMap((directory) => [...names].map((name) => place.paths.place(directory, name)));
}

function operandsOf({ expanded }: Unit): string[] {
  return expanded.slice(1).flatMap(({ text }) => (text === "" || text.startsWith("-") ? [] : text));
}

/** Whether the agent gets the output from its start, with no line left out before the last. */
function arrivesFromStart(output: Output): boolean {
  return reachesAgent(output, ([program]) => program?.text === "head");
}

function printsOnlyWhatItNames({ args, inner }: Unit): boolean {
  const isPlain = inner.length === 0 && !args.some(({ isDynamic }) => isDynamic);
  return isPlain && (args[0]?.text === "cd" || keepsLinesWhole(args));
}

/** Where git runs, after each `-C`. */
function gitDirectories(
  unit: Unit,
  words: readonly Arg[],
  starts: readonly string[],
  { place }: Locator,
): readonly string[] {
  const globalOptions = unit.args.slice(0, unit.args.length - words.length + 1);
  const moves = globalOptions.filter((_, index) => globalOptions[index - 1]?.text === "-C");
  return starts.map((start) => moves.reduce((directory, { text }) => place.paths.place(directory, text), start));
}

function addGit(
  sources: Sources,
  unit: Unit,
  words: readonly Arg[],
  directories: readonly string[],
  locator: Locator,
): void {
  const subcommand = words[1]?.text ?? "";
  const operands = operandsOf(unit);
  if (printsSettings(words))
    for (const path of directories)
      sources.settings.push({ kind: "directory", path, arrivesWhole: arrivesWhole(unit.output) });
  // The word may be the value of another option, so it only adds places.
  const has = (option: string): boolean => words.some(({ text }) => text === option);
  const tops = directories.map((directory) => repositoryAt(directory, locator)?.top ?? directory);
  const hashes = SHOWS_OBJECTS.test(subcommand) ? hashesIn(operands) : [];
  if (hashes.length > 0) sources.objects.push(...directories.map((directory) => ({ directory, hashes })));
  if (subcommand === "grep") {
    for (const operand of operands) sources.operands.push(operand);
    sources.hasHistory = true;
    sources.searched.push(...directories);
    if (has("--full-name") || operands.some((operand) => /^[^:\s]+:\S/.test(operand))) sources.searched.push(...tops);
  } else if (GIT_DIFFS.test(subcommand)) {
    sources.diffed.push(...tops);
    if (has("--no-index") || has("--relative")) sources.diffed.push(...directories);
  }
}

function addUnit(sources: Sources, unit: Unit, inspector: Inspector, locator: Locator): void {
  const { cwd, startDir = cwd } = locator.place;
  for (const inner of unit.inner) addUnit(sources, inner, inspector, locator);
  const words = inspector.wordsOf(unit);
  const program = words[0]?.text ?? "";
  const directories = unit.directories.known.length > 0 ? unit.directories.known : [startDir];
  const isWhole = () =>
    (program === "git" ? words[1]?.text === "config" : keepsLinesWhole(words)) && arrivesWhole(unit.output);
  addConfigFiles(sources, pathsNamedBy(unit, directories, locator), isWhole, locator);
  if (program === "git") addGit(sources, unit, words, gitDirectories(unit, words, directories, locator), locator);
  if (!SEARCHERS.has(program) || inspector.showsOnlyNamed(unit, locator)) return;
  for (const operand of operandsOf(unit)) sources.operands.push(operand);
  sources.searched.push(...directories);
  const roots = followsLinks(program, unit) ? sources.followed : sources.roots;
  for (const root of rootsOf(unit, directories, inspector, locator)) roots.push(root);
}

/** Whether it may write to the output itself, or cut what another wrote in the middle of a line. */
function mayLeaveLineOpen({ args, readsPipe }: Unit): boolean {
  const [program, ...rest] = args.map(({ text }) => text);
  if (program === undefined || program === "cd") return false;
  if (program === "echo") return args.some(({ text, isDynamic }) => isDynamic || /^-[neE]+$|\\c/.test(text));
  return !readsPipe || !KEEPS_LINE_ENDS.has(program) || rest.some((word) => !/^-n$|^-?\d+$/.test(word));
}

export function sourcesOf(call: Call, inspector: Inspector, locator: Locator): Sources {
  const sources: Sources = {
    searched: [],
    diffed: [],
    operands: [],
    roots: [],
    followed: [],
    settings: [],
    objects: [],
    hasHistory: false,
    mayJoinLines: false,
    mayDropLines: false,
    mayPrintAnyFile: !isFileTool(call.tool) && call.tool !== "bash",
  };
  if (call.tool === "grep" || call.tool === "read") {
    const named = toolPaths(String(call.input.path ?? ""), locator);
    addConfigFiles(sources, named, () => true, locator);
    if (call.tool === "grep")
      sources.searched.push(...named.filter((path) => locator.locate(path).kind === "directory"));
  }
  const units = commandsIn(call).flatMap((command) => inspector.unitsOf(command));
  const rootCount = () => sources.roots.length + sources.followed.length;
  for (const unit of units) {
    const before = rootCount();
    addUnit(sources, unit, inspector, locator);
    const searches = rootCount() > before;
    // A wrapper may filter what it runs.
    sources.mayDropLines ||= searches && (unit.inner.length > 1 || !arrivesFromStart(unit.output));
    sources.mayPrintAnyFile ||= !printsOnlyWhatItNames(unit);
  }
  const mayJoinLines = units.filter(mayLeaveLineOpen).length > 1 || units.some(({ inner }) => inner.length > 1);
  return { ...sources, searched: [...new Set(sources.searched)], diffed: [...new Set(sources.diffed)], mayJoinLines };
}
