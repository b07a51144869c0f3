// The four actions by name. The kernel orders and combines them.
import { Ballot, Count, Rank } from "../../kernel/layout.ts";
import type { Kernel } from "./kernel.ts";

/** In the order of `Rank`. */
export const ACTIONS = ["allow", "review", "ask", "deny"] as const;
export type Action = (typeof ACTIONS)[number];

export interface Voter {
  /** Absent for an object that abstains. */
  readonly action: Action | undefined;
  readonly object: string;
  readonly unresolved: boolean;
}

export interface Tally {
  readonly action: Action;
  /** Why the action is not simply the strictest vote. */
  readonly adjustment: "mixed" | "denied-but-unresolved" | "yolo" | undefined;
}

export function rankOf(action: Action): Rank {
  if (action === "allow") return Rank.Allow;
  if (action === "review") return Rank.Review;
  return action === "ask" ? Rank.Ask : Rank.Deny;
}

function adjustmentIn(outcome: number): Tally["adjustment"] {
  if (outcome & Count.Yolo) return "yolo";
  if (outcome & Count.Mixed) return "mixed";
  return outcome & Count.DeniedButUnresolved ? "denied-but-unresolved" : undefined;
}

export class Lattice {
  readonly #exports: Kernel["exports"];

  constructor(kernel: Kernel) {
    this.#exports = kernel.exports;
  }

  outranks(first: Action, second: Action): boolean {
    return this.#exports.outranks(rankOf(first), rankOf(second)) !== 0;
  }

  /** The first wins a tie. */
  stricter<A extends { action: Action } | undefined, B extends { action: Action } | undefined>(
    first: A,
    second: B,
  ): NonNullable<A> | NonNullable<B> | (A & B) {
    if (!first || !second) return (first ?? second) as A & B;
    return this.outranks(second.action, first.action) ? second : first;
  }

  count(votes: readonly Voter[], onMixed: Action, yolo: boolean): Tally {
    let ballots = 0;
    let denials = 0;
    for (const { action, object, unresolved } of votes) {
      if (action === undefined) continue;
      ballots |=
        1 << (rankOf(action) | (object === "command" ? Ballot.Command : 0) | (unresolved ? Ballot.Unresolved : 0));
      if (action === "deny") denials++;
    }
    const outcome = this.#exports.countVotes(ballots, denials, rankOf(onMixed), yolo);
    return { action: ACTIONS[outcome & Ballot.RankMask] as Action, adjustment: adjustmentIn(outcome) };
  }
}
