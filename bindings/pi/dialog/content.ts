// What the approval dialog says, as plain data. Every text here is safe to print.
import { resolve } from "node:path";
import type { KeyId } from "@earendil-works/pi-tui";
import type { Choice, Question } from "../../gate/approval.ts";
import { NO_MODEL } from "../../gate/gate.ts";
import { objects } from "../../gate/outcome.ts";
import { isShellTool } from "../../policy/config/schema.ts";
import type { Vote } from "../../policy/decision.ts";
import { brief, describeAdjustment, describeCause, describeSubject, visible } from "../../policy/explain.ts";
import { readText, textIfRead } from "../../scope/files.ts";
import { type Context, type Runtime, shortPath } from "../runtime.ts";

export type Tone = "plain" | "marked" | "added" | "removed" | "faint";
export type Line = readonly { readonly text: string; readonly tone: Tone }[];

export interface Content {
  readonly title: string;
  readonly body: readonly Line[];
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

const MOST_MARKS = 50;
const MOST_REASONS = 3;
/** Comparing two unrelated texts takes quadratic time. */
const MOST_COMPARED_LINES = 4000;
const MOST_UNSHARED_LINES = 1000;
const TONES: Readonly<Record<string, Tone>> = { "+": "added", "-": "removed", "@": "faint" };

function markedCommand(command: string, asking: readonly Vote[]): Line[] {
  const marks = new Uint8Array(command.length);
  for (const { subject, direction } of asking.slice(0, MOST_MARKS)) {
    const part = direction && !command.includes(subject) ? subject.replace(/^.*\//, "") : subject;
    for (let at = command.indexOf(part); part && at >= 0; at = command.indexOf(part, at + part.length))
      marks.fill(1, at, at + part.length);
  }
  let start = 0;
  return command.split("\n").map(({ length }) => {
    const line: Line[number][] = [];
    const end = start + length;
    for (let from = start, to = start + 1; to <= end; to++) {
      if (to < end && marks[to] === marks[from]) continue;
      line.push({ text: visible(command.slice(from, to)), tone: marks[from] ? "marked" : "plain" });
      from = to;
    }
    start = end + 1;
    return line;
  });
}

function isComparable(old: readonly string[], fresh: readonly string[]): boolean {
  if (old.length === 0 || old.length + fresh.length > MOST_COMPARED_LINES) return false;
  const known = new Set(old);
  const shared = fresh.filter((line) => known.has(line)).length;
  return old.length + fresh.length - 2 * shared <= MOST_UNSHARED_LINES;
}

function changedLines({ agent }: Runtime, old: readonly string[], fresh: readonly string[]): string[] {
  if (!isComparable(old, fresh)) return [...old.map((line) => `-${line}`), ...fresh.map((line) => `+${line}`)];
  const patch = agent.generateUnifiedPatch("file", `${old.join("\n")}\n`, `${fresh.join("\n")}\n`, 2).split("\n");
  const start = patch.findIndex((line) => line.startsWith("@@"));
  return start < 0 ? [] : patch.slice(start + 1, -1);
}

/** Line ends show only where the two texts differ in them: an edit that drops one joins two lines. */
function diff(runtime: Runtime, before: string, after: string): Line[] {
  if (before === after) return [[{ text: before === "" ? "(empty)" : "(no change)", tone: "faint" }]];
  const texts = [before, after].filter((text) => text !== "");
  const lineEnd = texts.every((text) => text.includes("\r\n")) ? /\r?\n/ : "\n";
  const end = texts.every((text) => text.endsWith("\n")) ? -1 : undefined;
  const linesOf = (text: string) => (text === "" ? [] : text.split(lineEnd).slice(0, end));
  return changedLines(runtime, linesOf(before), linesOf(after)).map((line) => {
    const text = line.startsWith("@@") ? "⋯" : visible(line.replaceAll("\t", "  "));
    return [{ text, tone: TONES[line[0] ?? ""] ?? "plain" }];
  });
}

function subjectOf(runtime: Runtime, { request, decision }: Question, cwd: string): Pick<Content, "title" | "body"> {
  const { tool, input } = request;
  if (isShellTool(tool)) {
    return { title: "Run this command?", body: markedCommand(String(input.command), decision.votes.filter(objects)) };
  }
  const path: Line = [{ text: visible(String(input.path)), tone: "marked" }];
  if (tool === "write") {
    const file = readText(resolve(cwd, decision.votes[0]?.subject.slice(tool.length + 1) ?? ""));
    const changes = diff(runtime, textIfRead(file) ?? "", String(input.content));
    return { title: file ? "Overwrite this file?" : "Create this file?", body: [path, ...changes] };
  }
  if (tool === "edit" && Array.isArray(input.edits)) {
    const gap: Line = [{ text: "⋯", tone: "faint" }];
    const changes = input.edits.flatMap(({ oldText, newText }) => [
      gap,
      ...diff(runtime, String(oldText), String(newText)),
    ]);
    return { title: "Edit this file?", body: [path, ...changes.slice(1)] };
  }
  const fields = Object.entries(input).map(
    ([key, value]): Line => [
      { text: `${visible(key)}: `, tone: "faint" },
      {
        text: visible(typeof value === "string" ? value : String(JSON.stringify(value))),
        tone: key === "path" ? "marked" : "plain",
      },
    ],
  );
  return { title: `Allow this ${brief(tool, 60)} call?`, body: fields };
}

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

function reasonsFor({ decision, background: { review, problem } }: Question, context: Context): string[] {
  const asking = decision.votes.filter(objects).toSorted((a, b) => weight(b) - weight(a));
  const described = asking.slice(0, MOST_MARKS).map((vote) => {
    const path = vote.direction && shortPath(context, vote.subject);
    const subject = path ? path.replace(/^.+(.{60})$/s, "…$1") : brief(vote.subject.replace(`${context.cwd}/`, ""), 48);
    const cause = `${vote.action === "deny" ? "DENIED by " : ""}${plainCause(vote)}`;
    return `${describeSubject({ ...vote, subject })}: ${cause}`;
  });
  const isAlso = (way: string, reason: string) => described.includes(reason.replace(/^(?:read|write) /, `${way} `));
  const reasons = [
    ...new Set(
      described.map((reason) =>
        isAlso("read", reason) && isAlso("write", reason)
          ? reason.replace(/^(?:read|write) /, "read or write ")
          : reason,
      ),
    ),
  ];
  if (reasons.length > MOST_REASONS) reasons.splice(MOST_REASONS - 1, Infinity, "and more parts, marked above");
  return [
    ...reasons,
    describeAdjustment(decision) ?? [],
    review ? `The reviewer would allow it, but rates it ${review.riskLevel} risk: ${visible(review.rationale)}` : [],
    problem === undefined || problem === NO_MODEL ? [] : `There was no review: ${visible(problem)}.`,
  ].flat();
}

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
