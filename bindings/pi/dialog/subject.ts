// The call that a dialog asks about: a marked command, a diff or a tool's fields. Every text here is safe to print.
import { resolve } from "node:path";
import type { Question } from "../../gate/approval.ts";
import { objects } from "../../gate/outcome.ts";
import { isShellTool } from "../../policy/config/schema.ts";
import type { Vote } from "../../policy/decision.ts";
import { brief, visible } from "../../policy/explain.ts";
import { readText, textIfRead } from "../../scope/files.ts";
import type { Runtime } from "../runtime.ts";

export type Tone = "plain" | "marked" | "added" | "removed" | "faint";
export type Line = readonly { readonly text: string; readonly tone: Tone }[];

export interface Subject {
  readonly title: string;
  readonly body: readonly Line[];
}

const MOST_MARKS = 50;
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

export function subjectOf(runtime: Runtime, { request, decision }: Question, cwd: string): Subject {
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
