// Rules whose pattern holds a shell operator, such as `curl * | sh`. They are matched against a whole call.
import { type Fold, GlobSet, UNIT_END, UNIT_START } from "../../kernel/glob-set.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { ACTIONS, type Lattice, rankOf } from "../../kernel/lattice.ts";
import { type Command, Operator, Splitter } from "../../kernel/splitter.ts";
import type { Rule } from "../config/layer.ts";
import { ruled, type Verdict, type Vote, vote } from "../decision.ts";
import { commandVariantsOf } from "./command-rules.ts";
import { Openings } from "./openings.ts";

export interface Link {
  readonly joinedBy: Operator;
  readonly text: string;
}

/** Each of these is the global layer's lane, and the project's is the next. */
enum Lane {
  /** Patterns that span the whole call. */
  Whole = 0,
  /** Patterns that match any part of it, with one pair of lanes for each action. */
  ByAction = 2,
}

const TIGHTENING = ACTIONS.filter((action) => action !== "allow");
/** The mark tells it from the start of `&&`. */
const BACKGROUND_END = `&${UNIT_START}`;
const ENDS_IN_BACKGROUND = /(?<![&\\])&[\s)}'"]*(?:$|#|;|done\b|fi\b)/;
const SYMBOLS: Readonly<Record<Operator, string>> = {
  [Operator.Sequence]: ";",
  [Operator.And]: "&&",
  [Operator.Or]: "||",
  [Operator.Pipe]: "|",
  [Operator.Background]: "&",
};

/** The commands of a pattern that holds an operator outside quotes. */
export function chainIn(kernel: Kernel, pattern: string): Command[] | undefined {
  if (!/[|;&\n]/.test(pattern)) return undefined;
  const { commands } = new Splitter(kernel, pattern).split();
  return commands.length > 1 || commands[0]?.operator !== Operator.Sequence ? commands : undefined;
}

/** The marks keep an operator inside quotes from matching, and the space lets `sh *` match a bare `sh`. */
function marked(links: readonly Link[], spaced: (text: string) => string): string {
  let chain = "";
  for (const { joinedBy, text } of links)
    chain += (chain ? SYMBOLS[joinedBy] : "") + UNIT_START + spaced(text) + UNIT_END;
  return chain;
}

/** A denied chain is itself whatever is unresolved in it, such as the `sh` of `curl * | sh`, so its denial stands. */
export function chainVote(text: string, verdict: Verdict, others: readonly Vote[]): Vote {
  const isUnresolved = verdict.action === "deny" && others.some(({ unresolved }) => unresolved);
  return vote("pipeline", text, verdict, undefined, isUnresolved);
}

export class ChainRules {
  readonly openings: Openings;
  readonly #lattice: Lattice;
  readonly #rules: readonly Rule[];
  readonly #patterns: GlobSet;
  /** How many commands each rule names. */
  readonly #lengths: number[] = [];

  constructor(kernel: Kernel, lattice: Lattice, rules: readonly Rule[], home: string, fold?: Fold) {
    this.openings = new Openings(fold);
    this.#lattice = lattice;
    this.#rules = rules;
    this.#patterns = new GlobSet(kernel, fold);
    for (const [index, { pattern, layer, action }] of rules.entries()) {
      const offset = Number(layer === "project");
      const lane = Lane.ByAction + 2 * rankOf(action) + offset;
      for (const variant of commandVariantsOf(pattern, home)) {
        this.#patterns.add(variant, lane, index);
        const commands = chainIn(kernel, variant) ?? [];
        for (const start of [variant, commands[0]?.text ?? variant]) this.openings.add(start);
        const ending = commands.at(-1)?.operator === Operator.Background ? BACKGROUND_END : "";
        if (commands.length < 2 && !ending) continue;
        const links = commands.map(({ text }, at) => ({
          joinedBy: commands[at - 1]?.operator ?? Operator.Sequence,
          text,
        }));
        const chain = marked(links, (text) => (text.endsWith("*") ? text : `${text} `)) + ending;
        this.#patterns.add(`*${chain}*`, lane, index);
        this.#patterns.add(chain, Lane.Whole + offset, index);
        this.#lengths[index] = links.length;
      }
    }
  }

  get isEmpty(): boolean {
    return this.#rules.length === 0;
  }

  /**
   * The strictest rule for any part of the call, as it is written or in any of its readings. A later rule overrides
   * an earlier one only if it accounts for every command: otherwise the two may speak of different parts.
   */
  match(written: string, readings: readonly (readonly Link[])[]): Verdict | undefined {
    let verdict: Verdict | undefined;
    let overriders: number[] | undefined;
    // No later command records the operator that follows the last one.
    const ending = ENDS_IN_BACKGROUND.test(written) ? BACKGROUND_END : "";
    for (const links of readings) {
      this.#patterns.match(marked(links, (unit) => `${unit} `) + ending);
      const whole = [this.#spanning(0, links), this.#spanning(1, links)];
      overriders ??= whole;
      verdict = this.#strictest(whole, verdict);
    }
    this.#patterns.match(written);
    return this.#strictest(overriders ?? [0, 0], verdict);
  }

  /** Of the last match, a layer's rule that accounts for every command, or else the first of all. */
  #spanning(offset: number, links: readonly Link[]): number {
    const index = this.#patterns.best(Lane.Whole + offset);
    return index >= 0 && this.#lengths[index] === links.length ? index : 0;
  }

  /** Of the last match, leaving out each layer's rules before its overrider. */
  #strictest(overriders: readonly number[], soFar: Verdict | undefined): Verdict | undefined {
    let verdict = soFar;
    for (let offset = 0; offset < overriders.length; offset++) {
      for (const action of TIGHTENING) {
        const index = this.#patterns.best(Lane.ByAction + 2 * rankOf(action) + offset);
        if (index >= (overriders[offset] as number))
          verdict = this.#lattice.stricter(verdict, ruled(this.#rules[index]));
      }
    }
    return verdict;
  }
}
