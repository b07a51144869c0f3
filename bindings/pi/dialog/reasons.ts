// Why a person is asked, in plain words. Every text here is safe to print.
import type { Question } from "../../gate/approval.ts";
import { NO_MODEL } from "../../gate/gate.ts";
import { objects } from "../../gate/outcome.ts";
import type { Vote } from "../../policy/decision.ts";
import { brief, describeAdjustment, describeCause, describeSubject, visible } from "../../policy/explain.ts";
import { type Context, shortPath } from "../runtime.ts";

const MOST_VOTES = 50;
const MOST_REASONS = 3;

function plainCause(vote: Vote): string {
  const { basis, object, readOnlyCancel } = vote;
  if (basis.kind === "guard") return `${basis.cause}, so you decide each time`;
  if (basis.kind === "unresolved") return brief(basis.cause);
  if (basis.kind !== "default" || basis.raisedBy) return describeCause(vote);
  if (readOnlyCancel) return `it may do more than read (${brief(readOnlyCancel, 60)})`;
  return object === "command" ? "not known to only read, and no rule allows it" : "no rule allows it";
}

/** Only a few reasons fit, and the least telling is that no rule speaks of a command. */
function weight({ action, basis, object }: Vote): number {
  return [object === "external", basis.kind === "rule", basis.kind === "guard", action === "deny"].lastIndexOf(true);
}

function reasonOf(vote: Vote, context: Context): string {
  const path = vote.direction && shortPath(context, vote.subject);
  const subject = path ? path.replace(/^.+(.{60})$/s, "…$1") : brief(vote.subject.replace(`${context.cwd}/`, ""), 48);
  return `${describeSubject({ ...vote, subject })}: ${vote.action === "deny" ? "DENIED by " : ""}${plainCause(vote)}`;
}

/** A path that is both read and written for one cause takes one line. */
function withoutRepeats(reasons: readonly string[]): string[] {
  const inWay = (way: string, reason: string) => reason.replace(/^(?:read|write) /, `${way} `);
  const goesBothWays = (reason: string) => ["read", "write"].every((way) => reasons.includes(inWay(way, reason)));
  return [...new Set(reasons.map((reason) => (goesBothWays(reason) ? inWay("read or write", reason) : reason)))];
}

export function reasonsFor({ decision, background: { review, problem } }: Question, context: Context): string[] {
  const asking = decision.votes.filter(objects).toSorted((a, b) => weight(b) - weight(a));
  const reasons = withoutRepeats(asking.slice(0, MOST_VOTES).map((vote) => reasonOf(vote, context)));
  if (reasons.length > MOST_REASONS) reasons.splice(MOST_REASONS - 1, Infinity, "and more parts, marked above");
  return [
    ...reasons,
    describeAdjustment(decision) ?? [],
    review ? `The reviewer would allow it, but rates it ${review.riskLevel} risk: ${visible(review.rationale)}` : [],
    problem === undefined || problem === NO_MODEL ? [] : `There was no review: ${visible(problem)}.`,
  ].flat();
}
