// A config compiled into the kernel's tables, and the votes that it gives a call.
import type { Parser } from "web-tree-sitter";
import { Fold } from "../kernel/glob-set.ts";
import type { Kernel } from "../kernel/kernel.ts";
import { Lattice } from "../kernel/lattice.ts";
import { Locator, type Place } from "../shell/disk.ts";
import { readLine } from "../shell/walker.ts";
import { Wrappers } from "../shell/wrappers.ts";
import { CommandJudge, type CommandParts } from "./command-judge.ts";
import type { Rule } from "./config/layer.ts";
import { FILE_TOOLS, type Settings } from "./config/schema.ts";
import { type Call, type Vote, vote } from "./decision.ts";
import { Defaults, type Matches } from "./defaults.ts";
import { PathJudge } from "./path-judge.ts";
import { reading } from "./path-uses.ts";
import { judgePowerShell } from "./powershell-judge.ts";
import { Exemptions } from "./read-only/exemption.ts";
import { samplesOf } from "./read-only/searches.ts";
import { ChainRules, chainIn } from "./rules/chain-rules.ts";
import { CommandRules } from "./rules/command-rules.ts";
import { expandHome, PathRules, type Protected } from "./rules/path-rules.ts";
import { toolPaths } from "./tool-paths.ts";

export interface Surroundings extends Protected {
  readonly place: Place;
  /** Why no command's name can be trusted, if that is so. */
  readonly shellAltered: string | undefined;
}

export interface Layers {
  readonly rules: readonly Rule[];
  readonly broken: boolean;
  readonly user: Settings;
  readonly merged: Settings;
}

/** The call's input is not what its tool takes. */
export class InvalidCall extends Error {}

const FILE_TOOL_NAMES: ReadonlySet<string> = new Set(FILE_TOOLS);
const NEEDS_PATH = new Set(["read", "write", "edit"]);

function textIn({ tool, input }: Call, field: string, isOptional = false): string {
  const value = input[field] ?? (isOptional ? "" : undefined);
  if (typeof value !== "string") throw new InvalidCall(`${tool} needs a string as its "${field}"`);
  return value;
}

export class Judge {
  readonly lattice: Lattice;
  readonly #kernel: Kernel;
  readonly #place: Place;
  readonly #rules: readonly Rule[];
  readonly #parts: CommandParts;
  readonly #commands: CommandJudge;
  readonly #powerShell: CommandParts;
  readonly #customTools = new Map<string, CommandRules>();

  constructor(kernel: Kernel, { rules, broken, user, merged }: Layers, surroundings: Surroundings) {
    const { place, shellAltered } = surroundings;
    const lattice = new Lattice(kernel);
    this.lattice = lattice;
    this.#kernel = kernel;
    this.#place = place;
    this.#rules = rules;

    const rootsOf = ({ workingDirectory }: Settings) =>
      workingDirectory.allowRoots.map((root) => place.paths.resolve(place.cwd, expandHome(root, place.home)));
    const roots = { user: rootsOf(user), project: rootsOf(merged).filter((root) => !rootsOf(user).includes(root)) };
    const defaults = new Defaults(lattice, rules, broken, merged.onUnresolvedFacts);
    const paths = new PathJudge(new PathRules(kernel, rules, place, surroundings), roots, defaults, lattice);
    const changed =
      JSON.stringify(merged.workingDirectory) === JSON.stringify(user.workingDirectory)
        ? undefined
        : merged.workingDirectory;
    this.#parts = {
      ...this.#shellRules("bash"),
      lattice,
      defaults,
      paths,
      exemptions: new Exemptions(kernel, paths, user.workingDirectory, changed, shellAltered),
      wrappers: new Wrappers(kernel),
      sinks: ["/dev/null", ...merged.workingDirectory.readOnly.sinks],
    };
    this.#commands = new CommandJudge(this.#parts);
    this.#powerShell = { ...this.#parts, ...this.#shellRules("powershell", Fold.Case) };
  }

  #shellRules(tool: string, fold?: Fold): Pick<CommandParts, "rules" | "chains"> {
    const own = this.#rules.filter(({ surface }) => surface === tool);
    const chains = new Set(own.filter(({ pattern }) => chainIn(this.#kernel, pattern)));
    return {
      rules: new CommandRules(
        this.#kernel,
        this.lattice,
        own.filter((rule) => !chains.has(rule)),
        this.#place.home,
        fold,
      ),
      chains: new ChainRules(this.#kernel, this.lattice, [...chains], this.#place.home, fold),
    };
  }

  /** Throws `GrammarNeeded`, `LimitError` or `InvalidCall`. */
  votes(call: Call, grammar: Parser | undefined): Vote[] {
    const locator = new Locator(this.#place);
    if (call.tool === "bash") {
      const text = textIn(call, "command");
      const line = readLine(text, { kernel: this.#kernel, wrappers: this.#parts.wrappers, grammar }, locator);
      return this.#commands.judge(text, line, locator);
    }
    if (call.tool === "powershell") return judgePowerShell(textIn(call, "command"), this.#powerShell, locator);
    return FILE_TOOL_NAMES.has(call.tool) ? this.#fileToolVotes(call, locator) : [this.#customToolVote(call.tool)];
  }

  #fileToolVotes(call: Call, locator: Locator): Vote[] {
    const { tool } = call;
    const { paths } = this.#parts;
    const votes: Vote[] = [];
    for (const path of this.#pathsOf(textIn(call, "path", !NEEDS_PATH.has(tool)), locator)) {
      const location = locator.locate(path);
      votes.push(vote("tool", `${tool} ${path}`, paths.onToolSurface(tool, location.forms, true)));
      // An edit shows the file's text in its diff and its errors.
      if (tool !== "write") paths.judge(votes, location, "read", locator);
      if (tool === "write" || tool === "edit") paths.judge(votes, location, "write", locator);
      for (const name of tool === "grep" ? samplesOf(textIn(call, "glob", true)) : []) {
        paths.judgeUse(votes, reading(name, true), { known: [path], lost: false }, locator);
      }
    }
    return votes;
  }

  #pathsOf(given: string, locator: Locator): string[] {
    try {
      return toolPaths(given, locator);
    } catch {
      throw new InvalidCall("its path is a file: URL that names no local file");
    }
  }

  /** Nothing is known of its input, so its patterns are matched against its name. */
  #customToolVote(tool: string): Vote {
    const { defaults } = this.#parts;
    const matches: Matches = { global: undefined, project: undefined };
    if (this.#rules.some(({ surface }) => surface === tool)) {
      const rules = this.#customTools.get(tool) ?? this.#shellRules(tool).rules;
      this.#customTools.set(tool, rules);
      rules.collect(matches, tool, tool);
      matches.global ??= rules.bare.global;
      matches.project ??= rules.bare.project;
    }
    return vote("tool", tool, defaults.across(matches) ?? defaults.for(tool));
  }
}
