// The rules of one surface that are matched against commands, in each of a command's spellings.
import { FLAGS, type Fold, GlobSet } from "../../kernel/glob-set.ts";
import { HOLE, type Kernel } from "../../kernel/kernel.ts";
import { ACTIONS, type Action, type Lattice, rankOf } from "../../kernel/lattice.ts";
import { LAYERS, type Rule } from "../config/layer.ts";
import { ruled, type Verdict } from "../decision.ts";
import type { Matches } from "../defaults.ts";
import { optionsEnd, withoutLongOptions, withUsualFlags } from "../option-synonyms.ts";
import { Openings } from "./openings.ts";

/** Each of these is the global layer's lane, and the project's is the next. */
enum Lane {
  Last = 0,
  /** Only the rules that name short flags. */
  Flagged = 2,
  /** One pair of lanes for each action. */
  ByAction = 4,
}

enum FlagLane {
  Same = 0,
  /** The command has the rule's flags and more. */
  More = 2,
}

const HOME_IN_PATTERN = /(?<=^|[ =])~(?=[/* ]|$)|\$HOME\b|\$\{HOME\}/g;
/** First a whole word of fixed text in quotes, which is captured. */
const QUOTED_OR_BLANK = /(?<=[ \t])(["'])([^"'$`\\*?]+)\1(?=[ \t]|$)|"[^"]*"|'[^']*'|\\.|[ \t]+/g;
const SHORT_FLAGS = /^-[A-Za-z]+$/;
const MAY_BE_FLAGS = new RegExp(`^(?:-[A-Za-z]*)?${HOLE}`);
/** Their long options have one dash, so those are not bundles of flags. */
const WITHOUT_CLUSTERS = new Set([
  "find",
  "go",
  "java",
  "terraform",
  "tofu",
  "gcc",
  "clang",
  "openssl",
  "ffmpeg",
  "xcodebuild",
]);

export function isBare({ pattern }: Pick<Rule, "pattern">): boolean {
  return pattern === "*" || pattern === "**";
}

/** `git *` also matches `git`, and `~` also matches the home directory that it stands for. */
export function variantsOf(pattern: string, home: string): string[] {
  const spellings = new Set([pattern, pattern.replace(HOME_IN_PATTERN, () => home)]);
  return [...spellings].flatMap((text) => (text.endsWith(" *") ? [text, text.slice(0, -2)] : [text]));
}

/** A pattern is also known by its plain spelling, or a stray space or needless quotes would keep it from matching. */
export function commandVariantsOf(pattern: string, home: string): string[] {
  const plain = pattern.trim().replace(QUOTED_OR_BLANK, (piece: string, _quote?: string, word?: string) => {
    if (word !== undefined) return /^[\w./:@+-]+$/.test(word) ? word : `'${word}'`;
    return /^[ \t]/.test(piece) ? " " : piece;
  });
  return (plain === pattern ? [pattern] : [pattern, plain]).flatMap((spelling) => variantsOf(spelling, home));
}

/** The words that are not short flags, and the flags' letters in order. */
function partFlags(written: readonly string[]): { rest: string; letters: string[] } {
  const words = withUsualFlags(written);
  const end = optionsEnd(words);
  const isFlag = (word: string, index: number): boolean => index < end && SHORT_FLAGS.test(word);
  const letters = [...new Set(words.filter(isFlag).join("").replaceAll("-", ""))].sort();
  return { rest: words.filter((word, index) => index !== end && !isFlag(word, index)).join(" "), letters };
}

export class CommandRules {
  /** Each layer's last bare `*`. */
  readonly bare: Readonly<Matches>;
  /** Of the other rules. */
  readonly openings: Openings;
  readonly #lattice: Lattice;
  readonly #rules: readonly Rule[];
  readonly #patterns: GlobSet;
  readonly #byFlags: GlobSet;
  readonly #flaggedPrograms = new Set<string>();

  constructor(kernel: Kernel, lattice: Lattice, rules: readonly Rule[], home: string, fold?: Fold) {
    const bareIn = (name: string) => ruled(rules.findLast((rule) => rule.layer === name && isBare(rule)));
    this.bare = { global: bareIn("global"), project: bareIn("project") };
    this.openings = new Openings(fold);
    this.#lattice = lattice;
    this.#rules = rules;
    this.#patterns = new GlobSet(kernel, fold);
    this.#byFlags = new GlobSet(kernel, fold);
    for (const [index, rule] of rules.entries()) {
      const layer = LAYERS.indexOf(rule.layer);
      for (const pattern of commandVariantsOf(rule.pattern, home)) {
        if (!isBare(rule)) this.openings.add(pattern);
        this.#patterns.add(pattern, Lane.Last + layer, index);
        if (rule.action !== "allow")
          this.#patterns.add(pattern, Lane.ByAction + 2 * rankOf(rule.action) + layer, index);
        this.#addByFlags(pattern, rule, index, layer);
      }
    }
  }

  /** The flags go last and sorted, where a pattern can ask for exactly these or for at least these. */
  #addByFlags(pattern: string, { action }: Rule, index: number, layer: number): void {
    const words = pattern.split(" ");
    const program = words[0] as string;
    const { rest, letters } = partFlags(words);
    if (letters.length === 0 || WITHOUT_CLUSTERS.has(program)) return;
    this.#flaggedPrograms.add(/[*?]/.test(program) ? "*" : program);
    this.#patterns.add(pattern, Lane.Flagged + layer, index);
    this.#byFlags.add(rest + FLAGS + letters.join(""), FlagLane.Same + layer, index);
    this.#byFlags.add(
      `${rest}${FLAGS}*${letters.join("*")}*`,
      FlagLane.More + layer,
      rankOf(action) * this.#rules.length + index,
    );
  }

  get isEmpty(): boolean {
    return this.#rules.length === 0;
  }

  #ruleAt(value: number): Rule | undefined {
    return value < 0 ? undefined : this.#rules[value % this.#rules.length];
  }

  /** Adds each layer's winner for a spelling, if it is specific and `counts`, and is the strictest so far. */
  collect(matches: Matches, spelling: string, written: string, counts?: (rule: Rule) => boolean): void {
    this.#patterns.match(spelling);
    const global = this.#ruleAt(this.#patterns.best(Lane.Last));
    const project = this.#ruleAt(this.#patterns.best(Lane.Last + 1));
    const shown = spelling === written ? undefined : spelling;
    if (global && !isBare(global) && (counts?.(global) ?? true))
      matches.global = this.#lattice.stricter(matches.global, ruled(global, shown));
    if (project && !isBare(project) && (counts?.(project) ?? true))
      matches.project = this.#lattice.stricter(matches.project, ruled(project, shown));
  }

  /** The stricter of the layers' specific winners. */
  specific(spelling: string): Verdict | undefined {
    const matches: Matches = { global: undefined, project: undefined };
    this.collect(matches, spelling, "");
    return this.#lattice.stricter(matches.global, matches.project);
  }

  /** Whether a rule for this program names short flags. */
  hasFlagRules(program: string): boolean {
    return (this.#flaggedPrograms.has(program) || this.#flaggedPrograms.has("*")) && !WITHOUT_CLUSTERS.has(program);
  }

  /** The rule that matches only once short flags are merged and sorted. */
  byFlags(words: readonly string[], fillsHoles = false): Verdict | undefined {
    if (!this.hasFlagRules(words[0] ?? "")) return undefined;
    if (!fillsHoles && !withUsualFlags(words).some((word) => SHORT_FLAGS.test(word))) return undefined;
    this.#patterns.match(words.join(" "));
    const asWritten = LAYERS.map((_, layer) => ({
      flagged: this.#ruleAt(this.#patterns.best(Lane.Flagged + layer)),
      last: this.#patterns.best(Lane.Last + layer),
    }));
    const found = this.#winnersByFlags(words, fillsHoles);
    const fewer = withoutLongOptions(words);
    const hidden = fewer && this.#winnersByFlags(fewer, fillsHoles);
    let verdict: Verdict | undefined;
    for (const [layer, { flagged, last }] of asWritten.entries()) {
      const rule = this.#ruleAt(found[layer] ?? -1);
      if (rule !== flagged) verdict = this.#lattice.stricter(verdict, ruled(rule));
      // A long option does not get a command past a rule, unless a later rule matches it as it is written.
      const index = hidden?.[layer] ?? -1;
      if (index > last) verdict = this.#lattice.stricter(verdict, ruled(this.#rules[index]));
    }
    return verdict;
  }

  /** The index of each layer's rule, or -1. */
  #winnersByFlags(words: readonly string[], fillsHoles: boolean): number[] {
    const { rest, letters } = partFlags(words);
    this.#byFlags.match(rest + FLAGS + letters.join(""), fillsHoles);
    return LAYERS.map((_, layer) => {
      const same = this.#byFlags.best(FlagLane.Same + layer);
      const value = same >= 0 && !fillsHoles ? same : this.#byFlags.best(FlagLane.More + layer);
      return value < 0 ? value : value % this.#rules.length;
    });
  }

  /** The strictest rule that would match if one of the words with holes turned out to be short flags. */
  byUnknownFlags(words: readonly string[]): Verdict | undefined {
    if (!this.hasFlagRules(words[0] ?? "")) return undefined;
    let verdict: Verdict | undefined;
    for (const [index, word] of words.entries()) {
      if (word === "--") break;
      if (!MAY_BE_FLAGS.test(word)) continue;
      this.#byFlags.match(partFlags(words.toSpliced(index, 1)).rest + FLAGS + HOLE, true);
      for (const layer of LAYERS.keys())
        verdict = this.#lattice.stricter(verdict, ruled(this.#ruleAt(this.#byFlags.best(FlagLane.More + layer))));
    }
    return verdict;
  }

  /** A rule stricter than `action` that would win for some text in the spelling's holes. */
  possible(spelling: string, action: Action): Rule | undefined {
    this.#patterns.match(spelling);
    const certain = [this.#patterns.best(Lane.Last), this.#patterns.best(Lane.Last + 1)];
    this.#patterns.match(spelling, true);
    for (const stricter of ACTIONS.filter((other) => this.#lattice.outranks(other, action))) {
      for (const [layer, winner] of certain.entries()) {
        const index = this.#patterns.best(Lane.ByAction + 2 * rankOf(stricter) + layer);
        if (index > winner) return this.#rules[index];
      }
    }
    return undefined;
  }
}
