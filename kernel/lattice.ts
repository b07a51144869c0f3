// The order of the actions, and how a call's votes become one action.
import { Ballot, Count, Rank } from "./layout";

export function outranks(first: Rank, second: Rank): bool {
  return first > second;
}

function cast(ballots: i32, ballot: i32): bool {
  return (ballots & (1 << ballot)) !== 0;
}

function strictest(ranks: i32): i32 {
  return 31 - clz(ranks | (1 << Rank.Allow));
}

/** A bit for each rank that some ballot with exactly these flags has. */
function ranksOf(ballots: i32, flags: i32): i32 {
  return (ballots >> flags) & 0b1111;
}

/**
 * `ballots` has a bit for each distinct ballot. A denial softens in two cases: to `ask` when another part of the call
 * is unresolved, and to `onMixed` when it is a lone denied command among allowed ones.
 */
export function countVotes(ballots: i32, denials: i32, onMixed: Rank, yolo: bool): i32 {
  const unresolved = ranksOf(ballots, Ballot.Unresolved) | ranksOf(ballots, Ballot.Unresolved | Ballot.Command);
  const ranks = ranksOf(ballots, 0) | ranksOf(ballots, Ballot.Command) | unresolved;
  let outcome = strictest(ranks);

  if (outcome === Rank.Deny) {
    // Only a person may lift this `ask`, and in yolo mode nobody is asked.
    if (unresolved !== 0) return yolo || cast(unresolved, Rank.Deny) ? Rank.Deny : Rank.Ask | Count.DeniedButUnresolved;
    const mixed = denials === 1 && ranksOf(ballots, Ballot.Command) === ((1 << Rank.Allow) | (1 << Rank.Deny));
    if (mixed && onMixed !== Rank.Deny) outcome = max(onMixed, strictest(ranks & ~(1 << Rank.Deny))) | Count.Mixed;
  }
  const rank = outcome & Ballot.RankMask;
  return yolo && (rank === Rank.Review || rank === Rank.Ask) ? Rank.Allow | Count.Yolo : outcome;
}
