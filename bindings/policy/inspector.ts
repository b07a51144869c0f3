// Questions about commands, paths and patterns that come up after a decision, answered by the same kernel.
import { Fold, GlobSet } from "../kernel/glob-set.ts";
import { HOLE, type Kernel, LimitError } from "../kernel/kernel.ts";
import { Splitter } from "../kernel/splitter.ts";
import type { Arg } from "../shell/arguments.ts";
import { Locator, type Place } from "../shell/disk.ts";
import type { Unit } from "../shell/unit.ts";
import type { Line } from "../shell/walker.ts";
import type { CommandParts } from "./command-parts.ts";
import { type Vote, vote } from "./decision.ts";
import { chainIn } from "./rules/chain-rules.ts";
import { isBare, variantsOf } from "./rules/command-rules.ts";
import { undisguised } from "./spellings.ts";

const MOST_NESTING = 4;

export class Inspector {
  readonly place: Place;
  readonly #kernel: Kernel;
  readonly #parts: CommandParts;
  readonly #read: (text: string, locator: Locator) => Line;

  constructor(kernel: Kernel, place: Place, parts: CommandParts, read: (text: string, locator: Locator) => Line) {
    this.place = place;
    this.#kernel = kernel;
    this.#parts = parts;
    this.#read = read;
  }

  /** The units of a command that has been decided, so that any grammar it needs is loaded. */
  unitsOf(command: string): readonly Unit[] {
    return this.#read(command, new Locator(this.place)).units;
  }

  /** A unit's words, with the program by its base name and git without its global options. */
  wordsOf({ args }: Unit): readonly Arg[] {
    return undisguised(args, this.#parts.wrappers);
  }

  /** Whether a reader prints no content from a file that it does not name. */
  showsOnlyNamed(unit: Unit, locator: Locator): boolean {
    return this.#parts.exemptions.showsOnlyNamed(unit, locator);
  }

  /** The files and folders that a known reader is given. */
  operandsReadBy(unit: Unit): string[] {
    return this.#parts.exemptions.operandsReadBy(unit);
  }

  /**
   * The bodies that are not empty, also those in quoted words. Undefined if some word is past a limit as a script, or
   * the end of a substitution is not found.
   */
  heredocsIn(command: string): string[] | undefined {
    const bodies: string[] = [];
    try {
      return this.#addBodies(bodies, command, 0) ? bodies : undefined;
    } catch (error) {
      if (error instanceof LimitError) return undefined;
      throw error;
    }
  }

  #addBodies(bodies: string[], command: string, depth: number): boolean {
    if (depth > MOST_NESTING || !command.includes("<<")) return true;
    for (const { redirects, expansions, words } of new Splitter(this.#kernel, command).split().commands) {
      const spans = expansions?.substitutions ?? [];
      if (spans.some(({ end }) => end === command.length)) return false;
      const nested = [...spans.map(({ start, end }) => command.slice(start, end)), ...words.map(({ value }) => value)];
      if (!nested.every((text) => this.#addBodies(bodies, text, depth + 1))) return false;
      for (const { body } of redirects) if (body) bodies.push(body);
    }
    return true;
  }

  /** The votes on reading a file, for whoever shows its content without a tool call that names it. */
  votesOnReading(path: string, locator: Locator): Vote[] {
    const location = locator.locate(path);
    const votes: Vote[] = [];
    this.#parts.paths.judge(votes, location, "read", locator);
    const byTool = this.#parts.paths.onToolSurface("read", location.forms, false);
    if (byTool?.basis.kind === "rule" && !isBare(byTool.basis.rule)) votes.push(vote("tool", path, byTool));
    return votes;
  }

  /** Whether a rule's pattern matches a text. */
  covers(pattern: string, text: string): boolean {
    return this.#matches(pattern, [text], false);
  }

  /** Whether some text matches both patterns. */
  overlaps(pattern: string, other: string): boolean {
    const opened = variantsOf(other, this.place.home).map((variant) => variant.replace(/[*?]+/g, HOLE));
    return this.#matches(pattern, opened, true);
  }

  /** Whether a pattern holds a shell operator, and so is matched against whole calls. */
  isChain(pattern: string): boolean {
    return chainIn(this.#kernel, pattern) !== undefined;
  }

  /** Lends an empty set of patterns. No call may be decided meanwhile. */
  withGlobSet<Result>(fold: Fold, use: (set: GlobSet) => Result): Result {
    const set = new GlobSet(this.#kernel, fold);
    try {
      return use(set);
    } finally {
      set.release();
    }
  }

  #matches(pattern: string, texts: readonly string[], fillsHoles: boolean): boolean {
    return this.withGlobSet(Fold.None, (set) => {
      for (const variant of variantsOf(pattern, this.place.home)) set.add(variant, 0, 0);
      return texts.some((text) => set.match(text, fillsHoles).best(0) === 0);
    });
  }
}
