// A config compiled into the kernel's tables, and the votes that it gives a call.
import type { Parser } from "web-tree-sitter";
import { Fold } from "../kernel/glob-set.ts";
import type { Kernel } from "../kernel/kernel.ts";
import { Lattice } from "../kernel/lattice.ts";
import { Locator, type Place } from "../shell/disk.ts";
import { type Line, readLine } from "../shell/walker.ts";
import { Wrappers } from "../shell/wrappers.ts";
import { CommandJudge } from "./command-judge.ts";
import type { CommandParts } from "./command-parts.ts";
import type { LayerName, Rule } from "./config/layer.ts";
import { isFileTool, type Settings } from "./config/schema.ts";
import { type Call, declaredInputs, type Vote, vote } from "./decision.ts";
import { type ChildKind, Defaults, type Matches } from "./defaults.ts";
import { Inspector } from "./inspector.ts";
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
  readonly child: ChildKind | undefined;
}

export interface Layers {
  readonly rules: readonly Rule[];
  readonly broken: readonly LayerName[];
  readonly user: Settings;
  readonly merged: Settings;
}

/** The call's input is not what its tool takes. */
export class InvalidCall extends Error {}

const NEEDS_PATH = new Set(["read", "write", "edit"]);

function textIn({ tool, input }: Call, field: string, isOptional = false): string {
  const value = input[field] ?? (isOptional ? "" : undefined);
  if (typeof value !== "string") throw new InvalidCall(`${tool} needs a string as its "${field}"`);
  return value;
}

export class Judge {
  grammar: Parser | undefined;
  readonly lattice: Lattice;
  readonly inspector: Inspector;
  readonly #kernel: Kernel;
  readonly #place: Place;
  readonly #rules: readonly Rule[];
  readonly #parts: CommandParts;
  readonly #commands: CommandJudge;
  readonly #powerShell: CommandParts;
  readonly #customTools = new Map<string, CommandRules>();

  constructor(kernel: Kernel, { rules, broken, user, merged }: Layers, surroundings: Surroundings) {
    const { place, shellAltered, child } = surroundings;
    const lattice = new Lattice(kernel);
    this.lattice = lattice;
    this.#kernel = kernel;
    this.#place = place;
    this.#rules = rules;

    const rootsOf = ({ workingDirectory }: Settings) =>
      workingDirectory.allowRoots.map((root) => place.paths.resolve(place.cwd, expandHome(root, place.home)));
    const own = new Set(rootsOf(user));
    const roots = { user: [...own], project: rootsOf(merged).filter((root) => !own.has(root)) };
    const defaults = new Defaults(lattice, rules, merged, broken, child);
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
    this.inspector = new Inspector(kernel, place, this.#parts, (text, locator) => this.#read(text, locator));
  }

  #read(text: string, locator: Locator): Line {
    return readLine(text, { kernel: this.#kernel, wrappers: this.#parts.wrappers, grammar: this.grammar }, locator);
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

  /** Throws `GrammarNeeded`, `LimitError` or `InvalidCall`. A tool that is not gated is judged by its inputs alone. */
  votes(call: Call, isGated: boolean): Vote[] {
    if (typeof call.input !== "object" || call.input === null)
      throw new InvalidCall(`${call.tool} needs an object as its input`);
    const locator = new Locator(this.#place);
    if (call.tool === "bash") return this.#withStart(this.#bashVotes(textIn(call, "command"), locator), locator);
    if (call.tool === "powershell")
      return this.#withStart(judgePowerShell(textIn(call, "command"), this.#powerShell, locator), locator);
    if (isFileTool(call.tool)) return this.#fileToolVotes(call, locator);
    return [...(isGated ? [this.#customToolVote(call.tool)] : []), ...this.#declaredVotes(call, locator)];
  }

  /** Starting in another directory is judged as a `cd` into it would be. */
  #withStart(votes: Vote[], locator: Locator): Vote[] {
    const { startDir } = this.#place;
    if (startDir !== undefined) this.#parts.paths.judge(votes, locator.locate(startDir), "read", locator);
    return votes;
  }

  #bashVotes(text: string, locator: Locator): Vote[] {
    return this.#commands.judge(text, this.#read(text, locator), locator);
  }

  #declaredVotes(call: Call, locator: Locator): Vote[] {
    const votes: Vote[] = [];
    for (const [kind, text] of declaredInputs(call)) {
      if (typeof text !== "string") throw new InvalidCall(`${call.tool} needs strings as its paths and commands`);
      if (kind === "command") for (const one of this.#bashVotes(text, locator)) votes.push(one);
      else
        for (const path of this.#pathsOf(text, locator))
          this.#parts.paths.judge(votes, locator.locate(path), kind, locator);
    }
    return votes;
  }

  #fileToolVotes(call: Call, locator: Locator): Vote[] {
    const { tool } = call;
    const { paths } = this.#parts;
    const votes: Vote[] = [];
    for (const path of this.#pathsOf(textIn(call, "path", !NEEDS_PATH.has(tool)), locator)) {
      const location = tool === "write" ? locator.locate(path) : locator.locateExisting(path);
      votes.push(vote("tool", `${tool} ${path}`, paths.onToolSurface(tool, location.forms, true)));
      // An edit shows the file's text in its diff and its errors.
      if (tool !== "write") paths.judge(votes, location, "read", locator);
      if (tool === "write" || tool === "edit") paths.judge(votes, location, "write", locator);
      const glob = tool === "grep" ? textIn(call, "glob", true) : "";
      for (const name of glob === "" ? [] : samplesOf(glob)) {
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
