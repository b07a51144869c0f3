// Walks a command line in the order that bash runs it, and gives each simple command as a unit.
import type { Parser } from "web-tree-sitter";
import { type Kernel, LimitError } from "../kernel/kernel.ts";
import { type Command, Doubt, Limit, Operator, Redirection, WordFlag } from "../kernel/splitter.ts";
import { type Arg, literal, programName, toArg } from "./arguments.ts";
import { effectsOf } from "./builtins.ts";
import { type Directories, entered, LOST, union } from "./directories.ts";
import type { Locator } from "./disk.ts";
import { GlobExpander } from "./globs.ts";
import { Scope } from "./scope.ts";
import { type Compound, parse, type Script, type Statement } from "./syntax.ts";
import type { Output, Unit } from "./unit.ts";
import { steersPrograms } from "./variables.ts";
import { scriptOf, type Wrapped, type Wrappers } from "./wrappers.ts";

export interface Tools {
  readonly kernel: Kernel;
  readonly wrappers: Wrappers;
  readonly grammar: Parser | undefined;
}

export interface Line {
  readonly units: readonly Unit[];
  /** Whether all of it was understood. If not, the units are the best reading of it. */
  readonly parses: boolean;
}

/** Where the shell may be after a command, by its exit status. */
interface Outcome {
  readonly success: Directories;
  readonly failure: Directories;
}

const MOST_PREFIXES = 3;
const MOST_STEPS = 200_000;
const MOST_TEXT = 2 * Limit.Input;
const AGENT: Output = { kind: "agent" };
const CAPTURED: Output = { kind: "captured" };
const MOVES = new Set(["cd", "pushd", "popd"]);
const REEVALUATES = "bash evaluates part of it a second time";

function either(directories: Directories): Outcome {
  return { success: directories, failure: directories };
}

function merged({ success, failure }: Outcome): Directories {
  return union(success, failure);
}

function isGlob({ wordFlags }: Arg): boolean {
  return (wordFlags & WordFlag.Glob) !== 0;
}

function nameIn(assignment: Arg): string {
  return assignment.text.replace(/\+?=.*/s, "");
}

/** A unit that only carries the words or redirects of a compound command is judged if they do something. */
function isNotable({ redirects, steering, listed, opaque, secret }: Unit): boolean {
  return redirects.length + steering.length + listed.length > 0 || opaque !== undefined || secret !== undefined;
}

/** The text that a command hands on: its heredocs and here-strings, or what it echoes. */
function textsOf({ words, redirects }: Command): string[] {
  const given = redirects.flatMap(
    ({ kind, body, targets }) => body ?? (kind === Redirection.HereString ? targets.map(({ value }) => value) : []),
  );
  const prints = words[0]?.value === "echo" || words[0]?.value === "printf";
  return prints ? words.slice(1).map(({ value }) => value) : given;
}

class Walker {
  units: Unit[] = [];
  doubts = 0;
  readonly #tools: Tools;
  readonly #locator: Locator;
  readonly #scope: Scope;
  #globs: GlobExpander | undefined;
  #joinedBy = Operator.Sequence;
  #depth = 0;
  #steps = 0;
  #textRead = 0;

  constructor(tools: Tools, locator: Locator) {
    this.#tools = tools;
    this.#locator = locator;
    this.#scope = new Scope(locator.place.home);
  }

  run(source: Script | string, directories: Directories, output: Output): Outcome {
    return this.#nested(() =>
      this.#list(typeof source === "string" ? this.#parse(source) : source, directories, output),
    );
  }

  #nested<Result>(walk: () => Result): Result {
    if (++this.#depth > Limit.Nesting) throw new LimitError(`it is nested more than ${Limit.Nesting} deep`);
    const result = walk();
    this.#depth--;
    return result;
  }

  #parse(text: string): Script {
    this.#textRead += text.length;
    if (this.#textRead > MOST_TEXT) throw new LimitError(`it holds more than ${Limit.Input} characters of commands`);
    const { script, doubts } = parse(this.#tools.kernel, this.#tools.grammar, text);
    this.doubts |= doubts;
    return script;
  }

  #list(script: Script, before: Directories, output: Output): Outcome {
    let outcome = either(before);
    let listStart = before;
    let operator = Operator.Sequence;
    for (let first = 0, last = 0; first < script.length; first = ++last) {
      while (script[last]?.command.operator === Operator.Pipe && last + 1 < script.length) last++;
      if (first > 0) this.#joinedBy = operator;
      const { success, failure } = outcome;
      const from = operator === Operator.And ? success : operator === Operator.Or ? failure : listStart;
      let ran =
        first === last
          ? this.#statement(script[first] as Statement, from, output)
          : this.#pipeline(script.slice(first, last + 1), from, output);
      if (script[first]?.command.negated) ran = { success: ran.failure, failure: ran.success };

      if (operator === Operator.And) outcome = { success: ran.success, failure: union(failure, ran.failure) };
      else if (operator === Operator.Or) outcome = { success: union(success, ran.success), failure: ran.failure };
      else outcome = ran;
      operator = (script[last] as Statement).command.operator;
      if (operator === Operator.Background) outcome = either(listStart);
      else if (operator === Operator.Sequence) listStart = merged(outcome);
    }
    return outcome;
  }

  /** Each stage is a subshell, unless an option keeps the last one in this shell. */
  #pipeline(stages: Script, from: Directories, output: Output): Outcome {
    let input: Output | undefined;
    let outcome = either(from);
    for (const [index, stage] of stages.entries()) {
      if (index > 0) this.#joinedBy = Operator.Pipe;
      const pipe: Output = index === stages.length - 1 ? output : { kind: "pipe" };
      const position = this.units.length;
      outcome = this.#statement(stage, from, pipe, stages[index - 1]?.command);
      if (input && !stage.compound) input.reader = this.units[position];
      input = pipe;
    }
    return either(this.#scope.mayBeRedefined ? union(from, merged(outcome)) : from);
  }

  #statement(statement: Statement, directories: Directories, output: Output, feeder?: Command): Outcome {
    const { command, compound } = statement;
    const unit = this.#unit(command.text, directories, output, feeder !== undefined && !/<|0>/.test(command.text));
    if (!compound) this.units.push(unit);
    const words = this.#expand(statement, unit);
    if (compound) {
      if (isNotable(unit)) this.units.push(unit);
      this.#joinedBy = unit.joinedBy;
      return this.#compound(compound, directories, output);
    }
    const programAt = words.findIndex(({ wordFlags }) => (wordFlags & WordFlag.Assignment) === 0);
    for (const assignment of programAt < 0 ? words : words.slice(0, programAt)) {
      if (steersPrograms(nameIn(assignment))) unit.steering.push(assignment);
      if (programAt < 0) this.#scope.assign(nameIn(assignment));
    }
    if (programAt < 0) return either(directories);
    return this.#command(
      unit,
      programAt === 0 ? words : words.slice(programAt),
      feeder ? [command, feeder] : [command],
    );
  }

  #unit(text: string, directories: Directories, output: Output, readsPipe: boolean): Unit {
    if (++this.#steps > MOST_STEPS) throw new LimitError("it has too many commands");
    const joinedBy = this.#joinedBy;
    this.#joinedBy = Operator.Sequence;
    return {
      text,
      args: [],
      expanded: [],
      prefixed: [],
      steering: [],
      redirects: [],
      listed: [],
      directories,
      inner: [],
      opaque: undefined,
      secret: undefined,
      mayBeRedefined: this.#scope.mayBeRedefined,
      joinedBy,
      readsPipe,
      output,
    };
  }

  #assign(name: string, unit: Unit): void {
    this.#scope.assign(name);
    if (steersPrograms(name)) unit.steering.push(literal(name));
  }

  /** Walks a statement's substitutions, notes its variables and redirects on the unit, and returns its words. */
  #expand({ command, substitutions }: Statement, unit: Unit): Arg[] {
    const { expansions, redirects, words } = command;
    if (expansions) {
      if (expansions.doubt === Doubt.Reevaluation) unit.opaque = REEVALUATES;
      else if (expansions.doubt === Doubt.Expansion) unit.opaque = "what it expands to is not certain";
      for (const { name, assigns } of expansions.variables) {
        if (this.#scope.mayBeSecret(name)) unit.secret ??= name;
        if (assigns) this.#assign(name, unit);
      }
      for (const substitution of substitutions) this.run(substitution, unit.directories, CAPTURED);
    }
    const variables = this.#scope.variablesIn(unit.directories);
    for (const { kind, targets } of redirects) {
      if (kind !== Redirection.Read && kind !== Redirection.Write && kind !== Redirection.ReadWrite) continue;
      const args = targets.map((target) => toArg(target, variables));
      for (const target of this.#expandGlobs(args, unit)) {
        unit.redirects.push({ target, reads: kind !== Redirection.Write, writes: kind !== Redirection.Read });
      }
    }
    return words.map((word) => toArg(word, variables));
  }

  #expandGlobs(args: readonly Arg[], unit: Unit): readonly Arg[] {
    if (!args.some(isGlob)) return args;
    const globs = this.#globs ?? new GlobExpander(this.#tools.kernel, this.#locator);
    this.#globs = globs;
    return args.flatMap((arg) => globs.expand(arg, unit.directories, unit.listed, unit.mayBeRedefined));
  }

  /** Fills in the unit's program and arguments. `feeders` are the commands whose text may be its input. */
  #command(unit: Unit, words: readonly Arg[], feeders: readonly Command[]): Outcome {
    let args = words;
    let wrapped = this.#unwrap(args, unit);
    while (wrapped?.isTransparent && unit.prefixed.length < MOST_PREFIXES) {
      unit.prefixed.push(args);
      args = wrapped.commands[0] as readonly Arg[];
      wrapped = this.#unwrap(args, unit);
    }
    unit.args = args;
    unit.expanded = this.#expandGlobs(args, unit);
    if (wrapped) {
      unit.opaque ??= `${args[0]?.plain} runs another command`;
      this.#walkInner(unit, wrapped, feeders);
    }

    const effects = effectsOf(args);
    if (effects?.reevaluates) unit.opaque ??= REEVALUATES;
    if (effects?.redefines) this.#scope.mayBeRedefined = true;
    for (const name of effects?.assigns ?? []) this.#assign(name, unit);
    return this.#outcomeOf(unit);
  }

  #unwrap(args: readonly Arg[], unit: Unit): Wrapped | undefined {
    const program = args[0];
    if (!program) return undefined;
    if (program.isDynamic || isGlob(program)) unit.opaque ??= "its program is not known before it runs";
    else if (this.#scope.isFunction(program.text)) unit.opaque ??= `${program.plain} is a function`;
    const wrapped = this.#tools.wrappers.unwrap(programName(program.text), args);
    if (!wrapped) return undefined;
    for (const assignment of wrapped.assignments)
      if (steersPrograms(nameIn(assignment))) unit.steering.push(assignment);
    // A glob among a prefix's own words would shift the command to another place.
    const ownWords = args.slice(0, args.length - (wrapped.commands[0]?.length ?? 0));
    return ownWords.some(isGlob) ? { ...wrapped, isTransparent: false } : wrapped;
  }

  #walkInner(unit: Unit, { commands, scripts, readsScriptFromInput }: Wrapped, feeders: readonly Command[]): void {
    const { units, doubts } = this;
    this.units = unit.inner;
    for (const args of commands) {
      const inner = this.#unit(scriptOf(args), unit.directories, unit.output, false);
      this.units.push(inner);
      this.#textRead += inner.text.length;
      this.#nested(() => this.#command(inner, args, feeders));
    }
    for (const script of readsScriptFromInput ? feeders.flatMap(textsOf) : scripts)
      this.run(script, unit.directories, unit.output);
    this.units = units;
    this.doubts = doubts;
  }

  #outcomeOf({ args, expanded, directories, prefixed, opaque }: Unit): Outcome {
    const program = args[0];
    if (program && MOVES.has(program.text) && opaque === undefined) {
      const success = entered(expanded, directories, this.#locator);
      // Behind a prefix it may run in another process, and move nothing.
      return { success: prefixed.length > 0 ? union(success, directories) : success, failure: directories };
    }
    if (opaque === undefined || !program) return either(directories);
    const runsHere =
      program.isDynamic ||
      MOVES.has(program.text) ||
      this.#scope.isFunction(program.text) ||
      /^(?:eval|builtin|command|time)$/.test(program.text);
    return either(runsHere ? union(directories, LOST) : directories);
  }

  #compound(compound: Compound, directories: Directories, output: Output): Outcome {
    switch (compound.kind) {
      case "group":
        return this.run(compound.body, directories, output);
      case "subshell":
        this.run(compound.body, directories, output);
        return either(directories);
      case "function":
        this.#scope.define(compound.name);
        this.run(compound.body, directories, output);
        return either(directories);
      default:
        for (const words of compound.words) this.#head(words, compound.variable, directories);
        return either(
          compound.kind === "loop"
            ? this.#loop(compound.parts, directories, output)
            : this.#branches(compound.parts, directories, output),
        );
    }
  }

  #head(statement: Statement, variable: string | undefined, directories: Directories): void {
    const joinedBy = this.#joinedBy;
    const unit = this.#unit(
      `${variable === undefined ? "case" : "for"} ${statement.command.text}`,
      directories,
      AGENT,
      false,
    );
    const words = this.#expand(statement, unit);
    if (variable !== undefined) {
      this.#expandGlobs(words, unit);
      this.#assign(variable, unit);
    }
    if (isNotable(unit)) this.units.push(unit);
    this.#joinedBy = joinedBy;
  }

  #branches(parts: readonly Script[], before: Directories, output: Output): Directories {
    return parts.reduce((from, part) => union(from, merged(this.run(part, from, output))), before);
  }

  /** What one round changes, the next starts with, so the body is walked again until nothing is new. */
  #loop(parts: readonly Script[], before: Directories, output: Output): Directories {
    const position = this.units.length;
    const joinedBy = this.#joinedBy;
    const { version } = this.#scope;
    const after = this.#branches(parts, before, output);
    if (after === before && version === this.#scope.version) return after;
    this.units.length = position;
    this.#joinedBy = joinedBy;
    return this.#loop(parts, after, output);
  }
}

/** Throws `GrammarNeeded` or `LimitError`. */
export function readLine(text: string, tools: Tools, locator: Locator): Line {
  const walker = new Walker(tools, locator);
  walker.run(text, { known: [locator.place.cwd], lost: false }, AGENT);
  // macOS still ships bash 3.2.
  const harmless = locator.place.platform === "darwin" ? 0 : 1 << Doubt.OldBash;
  return { units: walker.units, parses: (walker.doubts & ~harmless) === 0 };
}
