// One piece of work for a child, with its clocks.
import { randomBytes } from "node:crypto";
import { MINUTE, type Values } from "./settings.ts";

export type Ending = "completed" | "blocked" | "failed" | "cancelled" | "timed_out";

/** As fieldnotes and `forge_subagent` spell them. */
export const RECORDED_ENDINGS = {
  completed: "completed",
  blocked: "failed",
  failed: "failed",
  cancelled: "cancelled",
  timed_out: "timed-out",
} as const satisfies Record<Ending, string>;

export interface Outcome {
  readonly status: Ending;
  /** The child's report, or as much as there is of one. */
  readonly report: string;
  /** Why it stopped, unless the child itself said that it was done. */
  readonly problem?: string | undefined;
}

export interface Question {
  readonly id: string;
  readonly text: string;
  readonly askedBy: "child" | "parent";
  readonly since: number;
}

/** A longer timer would fire at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

export function after(milliseconds: number, act: () => void): NodeJS.Timeout {
  return setTimeout(act, Math.min(milliseconds, LONGEST_TIMER));
}

/** Random, so that an id from before a resume names nothing. */
export function newId(kind: string): string {
  return `${kind}-${randomBytes(3).toString("hex")}`;
}

export function describeDuration(milliseconds: number): string {
  const [size, unit] = milliseconds > MINUTE ? [MINUTE, "min"] : [1000, "s"];
  return `${Number((milliseconds / size).toFixed(1))} ${unit}`;
}

export class Task {
  readonly id = newId("task");
  readonly childId: string;
  /** Resolves once the task has ended and been cleared up after. */
  readonly done: Promise<Outcome>;
  question: Question | undefined;
  /** Set as soon as the task ends. */
  outcome: Outcome | undefined;
  readonly #limit: NodeJS.Timeout;
  /** It holds on to the child, which a finished task outlives. */
  #lastWords: (() => string) | undefined;
  #waits: NodeJS.Timeout[] = [];
  #resolve!: (outcome: Outcome) => void;

  constructor(childId: string, limit: number, lastWords: () => string, clearUp: (outcome: Outcome) => Promise<void>) {
    this.childId = childId;
    this.#lastWords = lastWords;
    this.#limit = after(limit, () => this.stop("timed_out", `It did not finish within ${describeDuration(limit)}.`));
    this.done = new Promise<Outcome>((resolve) => {
      this.#resolve = resolve;
    }).then((outcome) => clearUp(outcome).then(() => outcome));
  }

  get state(): Ending | "running" | "waiting" {
    return this.outcome?.status ?? (this.question ? "waiting" : "running");
  }

  /** The settings are those of the task's own directory. */
  await(question: Question, { timeout, staleWaitThreshold }: Values, remind: () => void): void {
    if (this.question) throw new Error(`${this.id} still waits for a reply to ${this.question.id}.`);
    this.question = question;
    const problem = `Its ${question.askedBy === "child" ? "question" : "parent's question"} got no reply within ${describeDuration(timeout * MINUTE)}: ${question.text}`;
    this.#waits = [after(timeout * MINUTE, () => this.stop("blocked", problem))];
    if (staleWaitThreshold > 0) this.#waits.push(after(staleWaitThreshold * MINUTE, remind).unref());
  }

  resume(): void {
    this.question = undefined;
    for (const timer of this.#waits.splice(0)) clearTimeout(timer);
  }

  /** Only the first ending counts. */
  finish(outcome: Outcome): void {
    if (this.outcome) return;
    this.outcome = outcome;
    this.#lastWords = undefined;
    clearTimeout(this.#limit);
    this.resume();
    this.#resolve(outcome);
  }

  /** Ends it from outside, with what the child has said so far. */
  stop(status: Ending, problem: string): void {
    if (this.#lastWords) this.finish({ status, problem, report: this.#lastWords() });
  }
}

export function describeOutcome({ report, problem }: Outcome): string {
  if (problem === undefined) return report || "It gave no report.";
  return report ? `${problem}\n\nPartial report:\n${report}` : problem;
}
