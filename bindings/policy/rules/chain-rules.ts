// Rules whose pattern holds a shell operator, such as `curl * | sh`. They are matched against a whole call.
import { type Fold, GlobSet, UNIT_END, UNIT_START } from "../../kernel/glob-set.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import type { Lattice } from "../../kernel/lattice.ts";
import { type Command, Operator, Splitter } from "../../kernel/splitter.ts";
import type { Rule } from "../config/layer.ts";
import { ruled, type Verdict } from "../decision.ts";
import { variantsOf } from "./command-rules.ts";

export interface Link {
  readonly joinedBy: Operator;
  readonly text: string;
}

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

export class ChainRules {
  readonly #lattice: Lattice;
  readonly #rules: readonly Rule[];
  readonly #patterns: GlobSet;

  constructor(kernel: Kernel, lattice: Lattice, rules: readonly Rule[], home: string, fold?: Fold) {
    this.#lattice = lattice;
    this.#rules = rules;
    this.#patterns = new GlobSet(kernel, fold);
    for (const [index, { pattern, layer }] of rules.entries()) {
      const lane = Number(layer === "project");
      for (const variant of variantsOf(pattern, home)) {
        this.#patterns.add(variant, lane, index);
        const commands = chainIn(kernel, variant) ?? [];
        if (commands.length < 2) continue;
        const links = commands.map(({ text }, at) => ({
          joinedBy: commands[at - 1]?.operator ?? Operator.Sequence,
          text,
        }));
        this.#patterns.add(`*${marked(links, (text) => (text.endsWith("*") ? text : `${text} `))}*`, lane, index);
      }
    }
  }

  get isEmpty(): boolean {
    return this.#rules.length === 0;
  }

  /** The strictest rule for the call as it is written, or for any of its readings. An `allow` says nothing. */
  match(written: string, readings: readonly (readonly Link[])[]): Verdict | undefined {
    let verdict: Verdict | undefined;
    for (const text of [written, ...readings.map((links) => marked(links, (unit) => `${unit} `))]) {
      this.#patterns.match(text);
      for (const lane of [0, 1]) {
        const index = this.#patterns.best(lane);
        if (index >= 0) verdict = this.#lattice.stricter(verdict, ruled(this.#rules[index]));
      }
    }
    return verdict?.action === "allow" ? undefined : verdict;
  }
}
