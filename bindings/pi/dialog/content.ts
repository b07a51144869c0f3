// What the approval dialog says, as plain data. Every text here is safe to print.
import type { KeyId } from "@earendil-works/pi-tui";
import type { Choice, Question } from "../../gate/approval.ts";
import { brief, visible } from "../../policy/explain.ts";
import { type Context, type Runtime, shortPath } from "../runtime.ts";
import { reasonsFor } from "./reasons.ts";
import { type Subject, subjectOf } from "./subject.ts";

export interface Content extends Subject {
  /** Why the person is asked, most weighty first. */
  readonly reasons: readonly string[];
  readonly patterns: string | undefined;
  readonly complaint: string | undefined;
}

export interface Offer<Value> {
  readonly value: Value;
  readonly key: KeyId;
  readonly label: string;
}

const KEYS = { once: "y", session: "s", project: "p", global: "g", edit: "e", deny: "n", note: "m" } as const;
export const LABELS: Readonly<Record<Choice, string>> = {
  once: "Allow once",
  session: "Allow until my next message",
  project: "Always in this project",
  global: "Always everywhere",
  edit: "Edit the pattern",
  deny: "Deny",
  note: "Deny with a note",
};

export function offersOf({ choices }: Question): Offer<Choice>[] {
  return choices.map((value) => ({ value, key: KEYS[value], label: LABELS[value] }));
}

export function contentOf(runtime: Runtime, question: Question, context: Context): Content {
  const patterns = question.patterns.map(({ kind, surface, text }) =>
    visible(kind === "command" ? text : `${surface.replace(/^.*_(?=read$|write$)/, "")} ${shortPath(context, text)}`),
  );
  const { title, body } = subjectOf(runtime, question, context.cwd);
  const { child } = question.request;
  return {
    title: child ? `Child ${brief(child, 40)}: ${title}` : title,
    body: question.startDir ? [[{ text: `In ${visible(question.startDir)}`, tone: "faint" }], ...body] : body,
    reasons: reasonsFor(question, context),
    patterns: patterns.length > 0 ? patterns.join("  +  ") : undefined,
    complaint: question.complaint && brief(question.complaint),
  };
}
