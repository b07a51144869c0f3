// What the agent and the user are told of an outcome.
import { decidingVote, describeCause, describeSubject, explain, visible } from "../policy/explain.ts";
import type { Outcome, Ruling } from "./outcome.ts";

const NO_WORKAROUND = "Do not retry it another way; tell the user what you needed.";
const RUN_ENDED = "Too many calls were blocked, so this run ends here. The user will say how to go on.";

function refusal({ decision, ruling }: Outcome): string {
  const { source, circumstance, review, problem, note } = ruling;
  if (circumstance === "failed")
    return `Not run: Wicket cannot judge calls (${visible(problem ?? "")}). This says nothing about the call; tell the user.`;
  if (circumstance === "aborted") return "Not run: the call was aborted before it was decided.";
  const deciding = decidingVote(decision);
  const subject = deciding ? describeSubject(deciding) : "";
  const cause = deciding ? describeCause(deciding) : "";
  if (problem !== undefined && source !== "human") {
    const nobody = circumstance === "no-ui" ? ", and there is nobody to ask" : "";
    return `Not run: ${subject}\n  It needs a review (${cause}), but the review did not happen: ${visible(problem)}${nobody}. This is not a refusal, and does not mean that the call is unsafe. Do not work around it; tell the user.`;
  }
  if (source === "human") {
    const why = note
      ? `Their note: ${note}\n  Follow the note, and do not work around the denial.`
      : `It needed their approval (${cause}). ${NO_WORKAROUND}`;
    return `Denied by the user: ${subject}\n  ${why}`;
  }
  if (circumstance === "no-ui") {
    const risk = review ? ` The reviewer rated it ${review.riskLevel} risk: ${visible(review.rationale)}` : "";
    return `Denied: ${subject}\n  It needs a person's approval (${cause}), and there is nobody to ask.${risk} ${NO_WORKAROUND}`;
  }
  if (review)
    return `Denied by the reviewer: ${subject}\n  ${visible(review.rationale)} (${review.riskLevel} risk; ${cause}). ${NO_WORKAROUND}`;
  return `Denied: ${subject}\n  ${cause}${cause.endsWith(".") ? "" : "."} ${NO_WORKAROUND}`;
}

/** For whoever made a call that does not run. */
export function messageFor(outcome: Outcome): string {
  const { request, decision, ruling } = outcome;
  if (request.origin === "user")
    return `Not run: it was ${describeRuling(ruling)}.${decision.votes.length > 0 ? `\n  ${explain(decision)}` : ""}`;
  if (ruling.source === "circuit-breaker") return `Not run. ${RUN_ENDED}`;
  return outcome.endsRun ? `${refusal(outcome)}\n${RUN_ENDED}` : refusal(outcome);
}

/** Who or what settled the call, for the user. */
export function describeRuling({ allowed, source, circumstance, review, problem, remembered }: Ruling): string {
  const result = allowed ? "allowed" : "blocked";
  const because = problem === undefined ? "" : ` (${visible(problem)})`;
  if (circumstance === "aborted") return "aborted before it was decided";
  if (circumstance === "failed") return `blocked because the gate failed${because}`;
  if (circumstance === "withheld") return `run, but its result was withheld${because}`;
  if (circumstance === "no-ui") return `${result} by onAskWithoutUI${because}`;
  if (circumstance === "unavailable") return `${result} by onReviewUnavailable, not by a review${because}`;
  if (source === "human") {
    const kept = remembered === "session" ? "grant" : "rule";
    return remembered ? `${result} by you, with a ${remembered} ${kept}` : `${result} by you`;
  }
  const verdict = review ? ` (${review.riskLevel} risk: ${visible(review.rationale)})` : "";
  return `${result} by ${source === "session-grant" ? "a session grant" : `the ${source.replace("-", " ")}`}${verdict}`;
}
