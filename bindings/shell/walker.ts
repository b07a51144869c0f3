// Walks a command line in the order that bash runs it, and gives each simple command as a unit.
/// <reference lib="es2024.string" />
import type { Parser } from "web-tree-sitter";
import type { Kernel } from "../kernel/kernel.ts";
import { type Command, Doubt, Operator, Redirection } from "../kernel/splitter.ts";
import type { Arg } from "./arguments.ts";
import { Budget } from "./budget.ts";
import { type Directories, either, LOST, merged, type Outcome, union } from "./directories.ts";
import type { Locator } from "./disk.ts";
import { Scope } from "./scope.ts";
import type { Compound, Script, Statement } from "./script.ts";
import { parse } from "./syntax.ts";
import type { Output, Unit } from "./unit.ts";
import { UnitReader } from "./unit-reader.ts";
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

const AGENT: Output = { kind: "agent" };
const CAPTURED: Output = { kind: "captured" };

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
  readonly #scope: Scope;
  readonly #reader: UnitReader;
  readonly #budget = new Budget();
  #joinedBy = Operator.Sequence;

  constructor(tools: Tools, locator: Locator) {
    this.#tools = tools;
    this.#scope = new Scope(locator.place.home);
    this.#reader = new UnitReader(tools.kernel, tools.wrappers, locator, this.#scope);
  }

  run(source: Script | string, directories: Directories, output: Output): Outcome {
    const script = typeof source === "string" ? this.#parse(source) : source;
    return this.#budget.nested(() => this.#list(script, directories, output));
  }

  #parse(text: string): Script {
    const { script, doubts } = parse(this.#tools.kernel, this.#tools.grammar, text, this.#budget);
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
      // A substitution reads the same pipe as the command that holds it.
      if (input && !stage.compound && stage.substitutions.length === 0) input.reader = this.units[position];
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
      const { success, failure } = this.#compound(compound, directories, output);
      // When a redirect fails, none of it runs.
      return { success, failure: command.redirects.length > 0 ? union(failure, directories) : failure };
    }
    return this.#command(unit, this.#reader.readAssignments(words, unit), feeder ? [command, feeder] : [command]);
  }

  #unit(text: string, directories: Directories, output: Output, readsPipe: boolean): Unit {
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

  /** Walks a statement's substitutions, and returns its words. */
  #expand({ command, substitutions }: Statement, unit: Unit): Arg[] {
    this.#budget.spendOn(command);
    if (command.expansions) this.#reader.readExpansions(command.expansions, unit);
    for (const substitution of substitutions) this.run(substitution, unit.directories, CAPTURED);
    return this.#reader.readWords(command, unit);
  }

  /** `feeders` are the commands whose text may be its input. */
  #command(unit: Unit, words: readonly Arg[], feeders: readonly Command[]): Outcome {
    const wrapped = this.#reader.readProgram(words, unit);
    if (wrapped) this.#walkInner(unit, wrapped, feeders);
    return this.#reader.readEffects(unit);
  }

  #walkInner(unit: Unit, { commands, scripts, readsScriptFromInput }: Wrapped, feeders: readonly Command[]): void {
    const { units, doubts } = this;
    this.units = unit.inner;
    for (const args of commands) {
      const inner = this.#unit(scriptOf(args), unit.directories, unit.output, false);
      this.units.push(inner);
      this.#budget.spend(args.length, inner.text.length);
      this.#budget.nested(() => this.#command(inner, args, feeders));
    }
    for (const script of readsScriptFromInput ? feeders.flatMap(textsOf) : scripts)
      this.run(script, unit.directories, unit.output);
    this.units = units;
    this.doubts = doubts;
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
        // It runs wherever it is called.
        this.run(compound.body, union(directories, LOST), output);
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
      this.#reader.expandGlobs(words, unit);
      this.#reader.assign(variable, unit);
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
  // bash gets UTF-8, in which all lone surrogates are the same character.
  walker.run(text.toWellFormed(), { known: [locator.place.cwd], lost: false }, AGENT);
  // macOS still ships bash 3.2.
  const harmless = locator.place.platform === "darwin" ? 0 : 1 << Doubt.OldBash;
  return { units: walker.units, parses: (walker.doubts & ~harmless) === 0 };
}
