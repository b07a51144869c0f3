// Walks a command line in the order that bash runs it, and gives each simple command as a unit.
/// <reference lib="es2024.string" />
import type { Parser } from "web-tree-sitter";
import type { Kernel } from "../kernel/kernel.ts";
import { type Command, Doubt, Operator, type Redirect, Redirection, WordFlag } from "../kernel/splitter.ts";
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

const CAPTURED: Output = { kind: "captured" };
/** How much of a call's loops is read once for each value, in characters. */
const MOST_UNROLLED = 32_768;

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

function copiesDescriptor({ kind }: Redirect): boolean {
  return kind === Redirection.Descriptor;
}

/** After `>&2` the output goes wherever an enclosing command has sent that descriptor. `2>&1` leaves it alone. */
function mayDivertOutput({ kind, targets }: Redirect): boolean {
  return kind === Redirection.Descriptor && targets.some(({ value }) => value !== "1");
}

class Walker {
  units: Unit[] = [];
  doubts = 0;
  /** A job in the background can cut into any line of the call's output, which then no longer arrives whole. */
  readonly toAgent: { kind: Output["kind"] } = { kind: "agent" };
  private readonly tools: Tools;
  private readonly scope: Scope;
  private readonly reader: UnitReader;
  private readonly budget = new Budget();
  private joinedBy = Operator.Sequence;
  private unrolled = 0;

  constructor(tools: Tools, locator: Locator) {
    this.tools = tools;
    this.scope = new Scope(locator.place.home, locator.place.inherited?.functions);
    this.reader = new UnitReader(tools.kernel, tools.wrappers, locator, this.scope);
  }

  run(source: Script | string, directories: Directories, output: Output): Outcome {
    const script = typeof source === "string" ? this.parse(source) : source;
    const { mark } = this.scope;
    const outcome = this.budget.nested(() => this.list(script, directories, output));
    this.scope.forgetSince(mark);
    return outcome;
  }

  private parse(text: string): Script {
    const { script, doubts } = parse(this.tools.kernel, this.tools.grammar, text, this.budget);
    this.doubts |= doubts;
    return script;
  }

  private list(script: Script, before: Directories, output: Output): Outcome {
    let outcome = either(before);
    let listStart = before;
    let operator = Operator.Sequence;
    let startMark = this.scope.mark;
    let sureMark = startMark;
    for (let first = 0, last = 0; first < script.length; first = ++last) {
      while (script[last]?.command.operator === Operator.Pipe && last + 1 < script.length) last++;
      if (first > 0) this.joinedBy = operator;
      const { success, failure } = outcome;
      const from = operator === Operator.And ? success : operator === Operator.Or ? failure : listStart;
      let ran =
        first === last
          ? this.statement(script[first] as Statement, from, output)
          : this.pipeline(script.slice(first, last + 1), from, output);
      if (script[first]?.command.negated) ran = { success: ran.failure, failure: ran.success };

      if (operator === Operator.And) outcome = { success: ran.success, failure: union(failure, ran.failure) };
      else if (operator === Operator.Or) outcome = { success: union(success, ran.success), failure: ran.failure };
      else outcome = ran;
      const { operator: next } = (script[last] as Statement).command;
      // The first command of a list always runs, and a later one is sure to have run only along a chain of `&&`.
      if (operator !== Operator.And && operator !== Operator.Or) sureMark = this.scope.mark;
      if (next === Operator.Background) {
        this.toAgent.kind = "captured";
        this.scope.forgetSince(startMark);
      } else if (operator === Operator.Or || next !== Operator.And) this.scope.forgetSince(sureMark);
      if (next !== Operator.And && next !== Operator.Or) startMark = this.scope.mark;
      operator = next;
      if (operator === Operator.Background) outcome = either(listStart);
      else if (operator === Operator.Sequence) listStart = merged(outcome);
    }
    return outcome;
  }

  /** Each stage is a subshell, unless an option keeps the last one in this shell. */
  private pipeline(stages: Script, from: Directories, output: Output): Outcome {
    let input: Output | undefined;
    let feeder: Unit | undefined;
    let outcome = either(from);
    const { mark } = this.scope;
    for (let index = 0; index < stages.length; index++) {
      const stage = stages[index] as Statement;
      if (index > 0) this.joinedBy = Operator.Pipe;
      const pipe: Output = index === stages.length - 1 ? output : { kind: "pipe" };
      const position = this.units.length;
      outcome = this.statement(stage, from, pipe, index > 0 ? stages[index - 1]?.command : undefined);
      this.scope.forgetSince(mark);
      // A substitution reads the same pipe as the command that holds it.
      const unit = stage.compound || stage.substitutions.length > 0 ? undefined : this.units[position];
      if (input) input.reader = unit;
      if (unit?.readsPipe) unit.feeder = feeder;
      feeder = stage.command.redirects.some(copiesDescriptor) ? undefined : unit;
      input = pipe;
    }
    return either(this.scope.mayBeRedefined ? union(from, merged(outcome)) : from);
  }

  private statement(statement: Statement, directories: Directories, given: Output, feeder?: Command): Outcome {
    const { command, compound } = statement;
    const output = command.redirects.some(mayDivertOutput) ? CAPTURED : given;
    const unit = this.unit(command.text, directories, output, feeder !== undefined && !/<|0>/.test(command.text));
    if (!compound) this.units.push(unit);
    const words = this.expand(statement, unit);
    if (compound) {
      if (isNotable(unit)) this.units.push(unit);
      this.joinedBy = unit.joinedBy;
      const { success, failure } = this.compound(compound, command.text.length, directories, output);
      // When a redirect fails, none of it runs.
      return { success, failure: command.redirects.length > 0 ? union(failure, directories) : failure };
    }
    return this.command(unit, this.reader.readAssignments(words, unit), feeder ? [command, feeder] : [command]);
  }

  private unit(text: string, directories: Directories, output: Output, readsPipe: boolean): Unit {
    const joinedBy = this.joinedBy;
    this.joinedBy = Operator.Sequence;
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
      mayBeRedefined: this.scope.mayBeRedefined,
      joinedBy,
      readsPipe,
      feeder: undefined,
      output,
    };
  }

  /** Walks a statement's substitutions, and returns its words. */
  private expand({ command, substitutions }: Statement, unit: Unit): Arg[] {
    this.budget.spendOn(command);
    this.reader.readEarlyAssignments(command, substitutions.length > 0);
    if (command.expansions) this.reader.readExpansions(command.expansions, unit);
    for (let index = 0; index < substitutions.length; index++)
      this.run(substitutions[index] as Script | string, unit.directories, CAPTURED);
    return this.reader.readWords(command, unit);
  }

  /** `feeders` are the commands whose text may be its input. */
  private command(unit: Unit, words: readonly Arg[], feeders: readonly Command[]): Outcome {
    const wrapped = this.reader.readProgram(words, unit);
    if (wrapped) this.walkInner(unit, wrapped, feeders);
    return this.reader.readEffects(unit);
  }

  private walkInner(
    unit: Unit,
    { commands, scripts, readsScriptFromInput }: Wrapped,
    feeders: readonly Command[],
  ): void {
    const { units, doubts } = this;
    this.units = unit.inner;
    for (const args of commands) {
      const inner = this.unit(scriptOf(args), unit.directories, unit.output, false);
      this.units.push(inner);
      this.budget.spend(args.length, inner.text.length);
      this.budget.nested(() => this.command(inner, args, feeders));
    }
    for (const script of readsScriptFromInput ? feeders.flatMap(textsOf) : scripts)
      this.run(script, unit.directories, unit.output);
    this.units = units;
    this.doubts = doubts;
  }

  private compound(compound: Compound, length: number, directories: Directories, output: Output): Outcome {
    switch (compound.kind) {
      case "group":
        return this.run(compound.body, directories, output);
      case "subshell":
        this.run(compound.body, directories, output);
        return either(directories);
      case "function":
        this.scope.define(compound.name);
        // It runs wherever it is called.
        this.run(compound.body, union(directories, LOST), output);
        return either(directories);
      default: {
        const { words, variable, parts } = compound;
        const [values] = words.map((head) => this.head(head, variable, directories));
        const walkParts = (from: Directories) => this.branches(parts, from, output);
        if (compound.kind === "branches") return either(walkParts(directories));
        const walkEach = (from: Directories) =>
          variable && compound.takesEach && values && this.mayUnroll(values.length * length)
            ? values.reduce((before, value) => this.withValue(variable, value, () => walkParts(before)), from)
            : walkParts(from);
        return either(this.loop(walkEach, directories));
      }
    }
  }

  private mayUnroll(characters: number): boolean {
    if (this.unrolled + characters > MOST_UNROLLED) return false;
    this.unrolled += characters;
    return true;
  }

  private withValue(variable: string, value: string, walk: () => Directories): Directories {
    const { mark } = this.scope;
    this.scope.assign(variable, value);
    const after = walk();
    this.scope.forgetSince(mark);
    return after;
  }

  /** Returns the values that a loop's variable may take, if all are known. */
  private head(statement: Statement, variable: string | undefined, directories: Directories): string[] | undefined {
    const joinedBy = this.joinedBy;
    const unit = this.unit(
      `${variable === undefined ? "case" : "for"} ${statement.command.text}`,
      directories,
      this.toAgent,
      false,
    );
    const words = this.expand(statement, unit);
    const values = variable === undefined ? [] : this.reader.expandGlobs(words, unit).slice(2);
    if (variable !== undefined) this.reader.assign(variable, unit);
    if (isNotable(unit)) this.units.push(unit);
    this.joinedBy = joinedBy;
    const areKnown =
      values.length > 0 && values.every(({ isDynamic, wordFlags }) => !isDynamic && !(wordFlags & WordFlag.Pipe));
    return areKnown ? values.map(({ text }) => text) : undefined;
  }

  private branches(parts: readonly Script[], before: Directories, output: Output): Directories {
    return parts.reduce((from, part) => union(from, merged(this.run(part, from, output))), before);
  }

  /** What one round changes, the next starts with, so the body is walked again until nothing is new. */
  private loop(walk: (from: Directories) => Directories, before: Directories): Directories {
    const position = this.units.length;
    const joinedBy = this.joinedBy;
    const { version } = this.scope;
    const after = walk(before);
    if (after === before && version === this.scope.version) return after;
    this.units.length = position;
    this.joinedBy = joinedBy;
    return this.loop(walk, after);
  }
}

/** Throws `GrammarNeeded` or `LimitError`. */
export function readLine(text: string, tools: Tools, locator: Locator): Line {
  const walker = new Walker(tools, locator);
  // bash gets UTF-8, in which all lone surrogates are the same character.
  walker.run(
    text.toWellFormed(),
    { known: [locator.place.startDir ?? locator.place.cwd], lost: false },
    walker.toAgent,
  );
  // macOS still ships bash 3.2.
  const harmless = locator.place.platform === "darwin" ? 0 : 1 << Doubt.OldBash;
  return { units: walker.units, parses: (walker.doubts & ~harmless) === 0 };
}
