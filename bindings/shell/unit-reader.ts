// Fills in a unit from the words of one command, and notes what the command does to the shell.
import type { Kernel } from "../kernel/kernel.ts";
import {
  type Command,
  Doubt,
  type Expansions,
  type Redirect,
  Redirection,
  type Word,
  WordFlag,
} from "../kernel/splitter.ts";
import { type Arg, literal, programName, toArg } from "./arguments.ts";
import { type Effects, effectsOf } from "./builtins.ts";
import { either, entered, LOST, type Outcome, union } from "./directories.ts";
import type { Locator } from "./disk.ts";
import { GlobExpander } from "./globs.ts";
import type { Scope } from "./scope.ts";
import { type Unit, WRAPS } from "./unit.ts";
import { steersPrograms } from "./variables.ts";
import type { Wrapped, Wrappers } from "./wrappers.ts";

const MOST_PREFIXES = 3;
const MOVES = new Set(["cd", "pushd", "popd"]);
const RUNS_IN_THIS_SHELL = new Set(["eval", "builtin", "command", "time", "trap", "source", "."]);
const REEVALUATES = "bash evaluates part of it a second time";

function isGlob({ wordFlags }: Arg): boolean {
  return (wordFlags & WordFlag.Glob) !== 0;
}

function isAssignment({ flags }: Word): boolean {
  return (flags & WordFlag.Assignment) !== 0;
}

function isProgram({ wordFlags }: Arg): boolean {
  return (wordFlags & WordFlag.Assignment) === 0;
}

function nameIn(assignment: Pick<Arg, "text">): string {
  return assignment.text.replace(/\+?=.*/s, "");
}

export class UnitReader {
  private readonly kernel: Kernel;
  private readonly wrappers: Wrappers;
  private readonly locator: Locator;
  private readonly scope: Scope;
  private globs: GlobExpander | undefined;

  constructor(kernel: Kernel, wrappers: Wrappers, locator: Locator, scope: Scope) {
    this.kernel = kernel;
    this.wrappers = wrappers;
    this.locator = locator;
    this.scope = scope;
  }

  assign(name: string, unit: Unit): void {
    this.scope.assign(name);
    if (steersPrograms(name)) unit.steering.push(literal(name));
  }

  readExpansions({ doubt, variables }: Expansions, unit: Unit): void {
    if (doubt === Doubt.Reevaluation) unit.opaque = REEVALUATES;
    else if (doubt === Doubt.Expansion) unit.opaque = "what it expands to is not certain";
    if (doubt !== undefined) this.scope.distrustValues();
    for (const { name, assigns } of variables) {
      if (this.scope.mayBeSecret(name)) unit.secret ??= name;
      if (assigns) this.assign(name, unit);
    }
  }

  /** bash assigns from left to right and redirects last, so what it expands on the way sees values that are not followed. */
  readEarlyAssignments({ words, redirects }: Command, hasSubstitutions: boolean): void {
    if ((!hasSubstitutions && redirects.length === 0) || !words.some(isAssignment)) return;
    const assignments = words.filter(isAssignment);
    if (!hasSubstitutions && assignments.length < words.length) return;
    if (redirects.length === 0) assignments.pop();
    for (const { value } of assignments) this.scope.assign(nameIn({ text: value }));
  }

  /** Notes the command's redirects on the unit, and returns its words. */
  readWords({ redirects, words }: Command, unit: Unit): Arg[] {
    for (let index = 0; index < redirects.length; index++) {
      const { kind, targets } = redirects[index] as Redirect;
      if (kind !== Redirection.Read && kind !== Redirection.Write && kind !== Redirection.ReadWrite) continue;
      for (const target of this.expandGlobs(this.argsOf(targets, unit), unit)) {
        unit.redirects.push({ target, reads: kind !== Redirection.Write, writes: kind !== Redirection.Read });
      }
    }
    return this.argsOf(words, unit);
  }

  private argsOf(words: readonly Word[], { directories }: Unit): Arg[] {
    // Once it is optimised, `map` returns another kind of array, and all the code that reads words would start over.
    const args: Arg[] = [];
    for (let index = 0; index < words.length; index++) args.push(toArg(words[index] as Word, this.scope, directories));
    return args;
  }

  expandGlobs(args: readonly Arg[], unit: Unit): readonly Arg[] {
    return args.some(isGlob) ? this.expanded(args, unit) : args;
  }

  private expanded(args: readonly Arg[], unit: Unit): readonly Arg[] {
    const globs = this.globs ?? new GlobExpander(this.kernel, this.locator);
    this.globs = globs;
    return args.flatMap((arg) => globs.expand(arg, unit.directories, unit.listed, unit.mayBeRedefined));
  }

  /** Returns the words from the program on. Assignments last only when there is no program. */
  readAssignments(words: readonly Arg[], unit: Unit): readonly Arg[] {
    const programAt = words.findIndex(isProgram);
    if (programAt === 0) return words;
    for (const [index, assignment] of (programAt < 0 ? words : words.slice(0, programAt)).entries()) {
      const name = nameIn(assignment);
      if (steersPrograms(name)) unit.steering.push(assignment);
      // In POSIX mode it lasts after some builtins too.
      if (programAt > 0) this.scope.unsettle(name);
      else {
        // A later assignment sees the earlier ones, which its words were read without.
        const isCertain = !assignment.isDynamic && (index === 0 || !(assignment.wordFlags & WordFlag.Expands));
        const replaces = assignment.text[name.length] === "=" && unit.redirects.length === 0;
        this.scope.assign(name, isCertain && replaces ? assignment.text.slice(name.length + 1) : undefined);
      }
    }
    return programAt < 0 ? [] : words.slice(programAt);
  }

  /** Sets the unit's program and arguments. Returns what it runs in turn, if it is an opaque wrapper. */
  readProgram(words: readonly Arg[], unit: Unit): Wrapped | undefined {
    let args = words;
    let wrapped = this.unwrap(args, unit);
    while (wrapped?.isTransparent && unit.prefixed.length < MOST_PREFIXES) {
      unit.prefixed.push(args);
      args = wrapped.commands[0] as readonly Arg[];
      wrapped = this.unwrap(args, unit);
    }
    unit.args = args;
    unit.expanded = this.expandGlobs(args, unit);
    if (wrapped) unit.opaque ??= `${args[0]?.plain}${WRAPS}`;
    if (unit.opaque !== undefined) this.scope.distrustValues();
    return wrapped;
  }

  private unwrap(args: readonly Arg[], unit: Unit): Wrapped | undefined {
    const program = args[0];
    if (!program) return undefined;
    if (program.isDynamic || isGlob(program)) unit.opaque ??= "its program is not known before it runs";
    else if (this.scope.isFunction(program.text)) unit.opaque ??= `${program.plain} is a function`;
    const wrapped = this.wrappers.unwrap(programName(program.text), args);
    if (!wrapped) return undefined;
    for (const assignment of wrapped.assignments)
      if (steersPrograms(nameIn(assignment))) unit.steering.push(assignment);
    // A glob among a prefix's own words would shift the command to another place.
    const ownWords = args.slice(0, args.length - (wrapped.commands[0]?.length ?? 0));
    return ownWords.some(isGlob) ? { ...wrapped, isTransparent: false } : wrapped;
  }

  /** Applies what the unit does to the shell, and returns where it leaves it. */
  readEffects(unit: Unit): Outcome {
    const effects = effectsOf(unit.expanded);
    if (effects) this.apply(effects, unit);
    return this.outcomeOf(unit);
  }

  private apply({ reevaluates, redefines, assigns }: Effects, unit: Unit): void {
    if (reevaluates) unit.opaque ??= REEVALUATES;
    if (redefines) this.scope.redefine();
    if (reevaluates || assigns.length > 0) this.scope.distrustValues();
    for (const name of assigns) this.assign(name, unit);
  }

  private outcomeOf({ args, expanded, directories, prefixed, steering, opaque, listed }: Unit): Outcome {
    const program = args[0];
    if (!program) return either(directories);
    const moves = MOVES.has(program.text);
    if (opaque !== undefined) {
      const { text, isDynamic } = program;
      const mayMove =
        moves || isDynamic || isGlob(program) || RUNS_IN_THIS_SHELL.has(text) || this.scope.isFunction(text);
      return either(mayMove ? union(directories, LOST) : directories);
    }
    if (!moves) return either(directories);
    let success = entered(expanded, directories, this.locator, listed);
    if (steering.length > 0 || this.scope.mayMisleadCd) success = union(success, LOST);
    // Behind a prefix it may run in another process, and move nothing.
    return { success: prefixed.length > 0 ? union(success, directories) : success, failure: directories };
  }
}
