// A decision as data that explains itself.
import type { Action, Tally } from "../kernel/lattice.ts";
import type { Rule } from "./config/layer.ts";

export interface Call {
  readonly tool: string;
  readonly input: Readonly<Record<string, unknown>>;
  /** What a custom tool's inputs are, by field. `a.b` names a nested field, and lists are looked into. */
  readonly declared?: Declaration | undefined;
}

export type Direction = "read" | "write";
export type Declaration = Readonly<Record<string, Direction | "command">>;

/** Each value that a call has in a declared field. */
export function declaredInputs({ input, declared = {} }: Call): [Declaration[string], unknown][] {
  return Object.entries(declared).flatMap(([field, kind]) => {
    let values: unknown[] = [input];
    for (const key of field.split("."))
      values = values.flatMap((value) => (value as Call["input"] | null)?.[key] ?? []);
    return values.map((value): [Declaration[string], unknown] => [kind, value]);
  });
}

/** The shell text in a call. */
export function commandsIn(call: Call): string[] {
  if (call.tool === "bash") return [String(call.input.command)];
  return declaredInputs(call).flatMap(([kind, value]) => (kind === "command" ? String(value) : []));
}

export type Basis =
  /** `spelling` is the text that the rule matched, when that is not the subject itself. */
  | { readonly kind: "rule"; readonly rule: Rule; readonly spelling?: string }
  | { readonly kind: "profile"; readonly name: string; readonly group: string; readonly reason: string }
  | { readonly kind: "unresolved"; readonly cause: string }
  /** A prompt stack's tool policy. `patterns` holds the one that denies, or all of an `allow` list that has no match. */
  | {
      readonly kind: "stack";
      readonly stack: string;
      readonly list: "allow" | "deny";
      readonly patterns: readonly string[];
    }
  | { readonly kind: "guard"; readonly cause: string }
  | { readonly kind: "default"; readonly surface: string; readonly raisedBy?: "broken-config" | "subagent" }
  /** The call is not gated, is past a limit, or is not one that its tool takes. */
  | { readonly kind: "ungated" | "limit" | "invalid"; readonly cause: string }
  | { readonly kind: "abstains" };

export interface Verdict {
  readonly action: Action;
  readonly basis: Basis;
}

/** One object of a call, and what it says. */
export interface Vote {
  /** `external` is a path seen as lying outside the roots, and `redirect` a file that the shell writes. */
  readonly object: "command" | "pipeline" | "path" | "external" | "redirect" | "tool";
  readonly subject: string;
  readonly direction: Direction | undefined;
  /** Absent for a path that no rule speaks of. */
  readonly action: Action | undefined;
  readonly basis: Basis;
  readonly unresolved: boolean;
  /** Why a read-only profile that fits the command does not exempt it. */
  readonly readOnlyCancel: string | undefined;
}

export interface Decision extends Tally {
  readonly votes: readonly Vote[];
}

const ABSTAINS: Basis = { kind: "abstains" };

export function vote(
  object: Vote["object"],
  subject: string,
  verdict: Verdict | undefined,
  direction?: Direction,
  unresolved = verdict?.basis.kind === "unresolved",
  readOnlyCancel?: string,
): Vote {
  return {
    object,
    subject,
    direction,
    action: verdict?.action,
    basis: verdict?.basis ?? ABSTAINS,
    unresolved,
    readOnlyCancel,
  };
}

export function ruled(rule: Rule, spelling?: string): Verdict;
export function ruled(rule: Rule | undefined, spelling?: string): Verdict | undefined;
export function ruled(rule: Rule | undefined, spelling?: string): Verdict | undefined {
  return (
    rule && {
      action: rule.action,
      basis: spelling === undefined ? { kind: "rule", rule } : { kind: "rule", rule, spelling },
    }
  );
}
