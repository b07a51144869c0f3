// What became of a call.
import type { Call, Decision, Vote } from "../policy/decision.ts";
import type { Review } from "./review/verdict.ts";

export type Source = "policy" | "reviewer" | "cache" | "session-grant" | "classifier" | "human" | "circuit-breaker";

export interface Request extends Call {
  readonly id: string;
  /** `user` is for a command that the user typed with `!`. */
  readonly origin: "agent" | "user";
  /** The child agent that made the call. */
  readonly child?: string | undefined;
}

/** Why a call ended as it did, where the source alone does not say. */
export type Circumstance = "no-ui" | "unavailable" | "aborted" | "failed" | "withheld";

export interface Ruling {
  readonly allowed: boolean;
  readonly source: Source;
  readonly circumstance?: Circumstance | undefined;
  readonly review?: Review | undefined;
  /** Why no review could be had, or what went wrong in the gate. */
  readonly problem?: string | undefined;
  /** What the person wrote for the agent. */
  readonly note?: string | undefined;
  /** Where the person had the approval kept. */
  readonly remembered?: "session" | "project" | "global" | undefined;
}

export interface Outcome {
  readonly request: Request;
  readonly decision: Decision;
  readonly ruling: Ruling;
  /** This call tripped the circuit breaker, or came after it. */
  readonly endsRun: boolean;
}

export const NO_DECISION: Decision = { action: "deny", adjustment: undefined, votes: [] };

export function objects({ action }: Vote): boolean {
  return action !== undefined && action !== "allow";
}

/** No grant, cache entry, reviewer or setting may stand in for the person's answer. */
export function needsPerson({ adjustment, votes }: Decision): boolean {
  return adjustment === "denied-but-unresolved" || votes.some(({ basis }) => basis.kind === "guard");
}
