// A decision in words. Nothing here runs unless someone reads it.
import { HOLE } from "../kernel/kernel.ts";
import { rankOf } from "../kernel/lattice.ts";
import type { Diagnostic } from "./config/source.ts";
import type { Basis, Decision, Vote } from "./decision.ts";

const INVISIBLE = /[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]|(?! )\p{Zs}/gu;
const NAMED_ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t", [HOLE]: "…" };
const LONGEST_SUBJECT = 200;

const ADJUSTMENTS = {
  mixed: "Its other commands are allowed, so onMixedCommandActions decides.",
  "denied-but-unresolved": "Another part cannot be known before it runs, so a person decides.",
  yolo: "yoloMode allows it.",
};

/** Escapes control and invisible characters, so that text cannot move the cursor or hide part of itself. */
export function visible(text: string): string {
  if (!/[^ -~]/.test(text)) return text;
  return text.replace(INVISIBLE, (char) => NAMED_ESCAPES[char] ?? `\\u{${char.codePointAt(0)?.toString(16)}}`);
}

/** One visible line of bounded length. */
export function brief(text: string, length = LONGEST_SUBJECT): string {
  return visible(text.length > length ? `${text.slice(0, length)}…` : text);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function describeBasis(basis: Basis): string {
  switch (basis.kind) {
    case "rule": {
      const { pattern, surface, layer, file, line, reason } = basis.rule;
      const name = surface === "*" ? 'permission "*"' : `${surface} rule "${brief(pattern)}"`;
      const matched = basis.spelling === undefined ? "" : `, as ${brief(basis.spelling)}`;
      return `${name} (${layer} ${visible(file.replace(/^.*[/\\]/, ""))}:${line})${matched}${reason ? `: ${visible(reason)}` : ""}`;
    }
    case "profile":
      return `read-only profile "${visible(basis.name)}" (${basis.group}): ${visible(basis.reason)}`;
    case "stack": {
      const patterns = brief(basis.patterns.map((pattern) => `"${pattern}"`).join(", "));
      return `prompt stack ${visible(basis.stack)} ${basis.list === "deny" ? "denies" : "allows only"} ${patterns}`;
    }
    case "unresolved":
      return `unresolved: ${brief(basis.cause)}`;
    case "guard":
      return `guarded: ${basis.cause}`;
    case "default":
      if (basis.raisedBy === "broken-config") return "no rule, and a config file is broken or not loaded";
      return `no rule; the default for ${basis.raisedBy ? "a child agent" : visible(basis.surface)}`;
    case "ungated":
      return basis.cause;
    case "limit":
      return `too large to judge: ${basis.cause}`;
    case "invalid":
      return `not a valid call: ${basis.cause}`;
    default:
      return "no rule";
  }
}

export function describeSubject({ object, direction, subject }: Vote): string {
  if (object === "external") return `${direction} outside the workspace: ${brief(subject)}`;
  if (object === "redirect") return `redirect into ${brief(subject)}`;
  return direction ? `${direction} ${brief(subject)}` : brief(subject);
}

export function describeCause({ basis, readOnlyCancel }: Vote): string {
  return describeBasis(basis) + (readOnlyCancel ? `; not read-only (${brief(readOnlyCancel)})` : "");
}

/** The strictest vote. Of equals, one that the user's own words decided says most. */
export function decidingVote({ votes }: Decision): Vote | undefined {
  let best: Vote | undefined;
  let most = -2;
  for (const next of votes) {
    const weight = next.action ? 2 * rankOf(next.action) + Number(next.basis.kind !== "default") : -1;
    if (weight <= most) continue;
    best = next;
    most = weight;
  }
  return best;
}

export function describeAdjustment({ adjustment }: Decision): string | undefined {
  return adjustment && ADJUSTMENTS[adjustment];
}

/** Why a call got its action, in one line. */
export function explain(decision: Decision): string {
  const deciding = decidingVote(decision);
  if (!deciding) return "There is nothing to run.";
  const cause = `${describeSubject(deciding)}: ${describeCause(deciding)}`;
  return decision.adjustment ? `${cause}. ${describeAdjustment(decision)}` : cause;
}

/** The action, and then each vote with its cause. */
export function describeDecision(decision: Decision): string {
  const rows = decision.votes.map((vote) => {
    const indent = vote.direction ? "    " : "  ";
    return `${indent}${(vote.action ?? "-").padEnd(6)}  ${describeSubject(vote)}\n${indent}        ${describeCause(vote)}`;
  });
  const footer = rows.length === 0 ? explain(decision) : describeAdjustment(decision);
  return [decision.action, ...rows, ...(footer ? [`  ${footer}`] : [])].join("\n");
}

export function readOnlyCancelOf({ votes }: Decision): string | undefined {
  return votes.find(({ readOnlyCancel }) => readOnlyCancel)?.readOnlyCancel?.replaceAll(HOLE, "…");
}

export function describeDiagnostic({ file, line, column, severity, message }: Diagnostic): string {
  return visible(`${file}:${line}:${column}: ${severity}: ${message}`);
}
