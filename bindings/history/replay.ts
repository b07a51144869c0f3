// Decides past calls again, and tallies the actions, their causes, and what has changed.
import { ACTIONS, type Action, rankOf } from "../kernel/lattice.ts";
import type { Call, Decision } from "../policy/decision.ts";
import { brief, decidingVote, explain } from "../policy/explain.ts";
import type { Policy } from "../policy/policy.ts";
import { causeOf } from "./causes.ts";
import { type Counted, Counter } from "./counter.ts";
import type { Entries, Policies } from "./history.ts";

export type Decider = Pick<Policy, "decide" | "decideNow" | "gates">;
export type Shares = Record<Action, number>;

export interface Change {
  readonly from: Action;
  readonly to: Action;
  readonly call: string;
  /** Why it gets the new action. */
  readonly reason: string;
}

export interface Changes {
  readonly total: number;
  /** The largest steps first. */
  readonly top: Counted<Change>[];
}

export interface Replay {
  readonly calls: number;
  /** Calls that lack what their tool needs, because the model left it out or the log holds only its hash. */
  readonly incomplete: number;
  readonly actions: Shares;
  /** Why calls go to review or to a person. Each call counts once, by its strictest vote. */
  readonly causes: Counted<{ cause: string }>[];
  /** Present if a draft was given. */
  readonly draftActions: Shares | undefined;
  /** From today's policy to the draft, or with no draft, from the logged actions to today's policy. */
  readonly looser: Changes;
  readonly stricter: Changes;
}

export interface ReplayOptions {
  readonly draft?: Policies<Decider> | undefined;
  /** The length of each list. */
  readonly top?: number | undefined;
}

export function interrupts(action: Action): boolean {
  return action === "review" || action === "ask";
}

export function isIncomplete({ votes }: Decision): boolean {
  return votes[0]?.basis.kind === "invalid";
}

/** One visible line. */
export function describeCall({ tool, input: { command, path } }: Call): string {
  const operand = command ?? path;
  return brief(tool === "bash" ? String(command) : typeof operand === "string" ? `${tool} ${operand}` : tool);
}

function noShares(): Shares {
  return { allow: 0, review: 0, ask: 0, deny: 0 };
}

/** Each size of step has its own counter, so that many small ones cannot crowd out a `deny` that became `allow`. */
class ChangeTally {
  #total = 0;
  readonly #byStep = ACTIONS.map(() => new Counter<Change>());

  add(call: Call, from: Action, decision: Decision): void {
    const to = decision.action;
    const text = describeCall(call);
    const change = (): Change => ({ from, to, call: text, reason: explain(decision) });
    this.#total++;
    this.#byStep[Math.abs(rankOf(to) - rankOf(from))]?.add(`${from} ${to} ${text}`, change);
  }

  result(limit: number): Changes {
    const top = this.#byStep.toReversed().flatMap((counter) => counter.top(limit));
    return { total: this.#total, top: top.slice(0, limit) };
  }
}

export async function replay(
  entries: Entries,
  policies: Policies<Decider>,
  { draft, top = 10 }: ReplayOptions = {},
): Promise<Replay> {
  const [actions, draftActions] = [noShares(), noShares()];
  const [looser, stricter] = [new ChangeTally(), new ChangeTally()];
  const causes = new Counter<{ cause: string }>();
  let [calls, incomplete] = [0, 0];
  const compare = (call: Call, from: Action, decision: Decision): void => {
    if (from !== decision.action)
      (rankOf(decision.action) < rankOf(from) ? looser : stricter).add(call, from, decision);
  };

  for await (const batch of entries) {
    for (const entry of batch) {
      const { kind, call, logged } = entry;
      if (kind !== "call") continue;
      const policy = await policies(entry);
      const decision = policy.decideNow(call) ?? (await policy.decide(call));
      if (isIncomplete(decision)) {
        incomplete++;
        continue;
      }
      calls++;
      actions[decision.action]++;
      const deciding = interrupts(decision.action) ? decidingVote(decision) : undefined;
      const cause = deciding && causeOf(deciding);
      if (cause) causes.add(cause, () => ({ cause: brief(cause) }));

      if (draft) {
        const drafted = await (await draft(entry)).decide(call);
        draftActions[drafted.action]++;
        compare(call, decision.action, drafted);
      } else if (logged && policy.gates(call.tool)) {
        // Another tool was judged by what it declared of its inputs, which the log does not hold.
        compare(call, logged, decision);
      }
    }
  }
  return {
    calls,
    incomplete,
    actions,
    causes: causes.top(top),
    draftActions: draft && draftActions,
    looser: looser.result(top),
    stricter: stricter.result(top),
  };
}
