// The calls of one model reply. Pi has them all judged before any runs, so one can plant a link under another's path.
import { existsSync } from "node:fs";
import { type Outcome, objects } from "../gate/outcome.ts";
import { isFileTool } from "../policy/config/schema.ts";
import type { Vote } from "../policy/decision.ts";
import type { Policy } from "../policy/policy.ts";

function mayCreateLinks({ request, decision }: Outcome): boolean {
  if (request.tool !== "bash") return !isFileTool(request.tool);
  return decision.votes.some(({ object, basis }) => object === "command" && basis.kind !== "profile");
}

/** After `rm ~/logs/*` the pattern matches nothing, and so reads as one more path. */
function isGone({ direction, subject, unresolved }: Vote): boolean {
  return direction !== undefined && !unresolved && !existsSync(subject);
}

export class Batch {
  readonly #allowed = new WeakMap<object, Outcome>();
  readonly #hasRivals: boolean;
  #linkMakers = 0;

  /** With `hasRivals`, other agents work in the same files meanwhile, so a file tool's paths are always checked again. */
  constructor(hasRivals = false) {
    this.#hasRivals = hasRivals;
  }

  end(): void {
    this.#linkMakers = 0;
  }

  add(outcome: Outcome): void {
    this.#allowed.set(outcome.request.input, outcome);
    if (mayCreateLinks(outcome)) this.#linkMakers++;
  }

  addUnjudged(): void {
    this.#linkMakers++;
  }

  outcomeOf(input: object): Outcome | undefined {
    return this.#allowed.get(input);
  }

  /** An objection to one of the call's paths that was not there when the call was allowed. */
  async newObjection(outcome: Outcome, policy: Policy): Promise<Vote | undefined> {
    const isExposed = this.#hasRivals && isFileTool(outcome.request.tool);
    if (!isExposed && this.#linkMakers <= Number(mayCreateLinks(outcome))) return undefined;
    const { action, votes } = await policy.decide(outcome.request);
    const keyOf = (vote: Vote) =>
      JSON.stringify([vote.object, vote.subject, vote.direction, vote.action, vote.basis.kind]);
    const known = new Set(outcome.decision.votes.map(keyOf));
    const isNew = (vote: Vote) => objects(vote) && !known.has(keyOf(vote)) && !isGone(vote);
    return action === "allow" ? undefined : votes.find(isNew);
  }
}
