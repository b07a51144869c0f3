// Asks a person about one call, and keeps their answer for as long as they say.
import type { Decision } from "../policy/decision.ts";
import type { Policy } from "../policy/policy.ts";
import type { Request, Ruling } from "./outcome.ts";
import type { Grants } from "./remember/grants.ts";
import { type Pattern, problemWith, propose } from "./remember/patterns.ts";
import { type EditableConfig, textAllowing } from "./remember/saved-rules.ts";
import { type Target, targetsOf } from "./remember/targets.ts";

export type Choice = "once" | "session" | "project" | "global" | "edit" | "deny" | "note";

export interface Question {
  readonly request: Request;
  readonly decision: Decision;
  /** What the reviewer said, or why it could not. */
  readonly background: Pick<Ruling, "review" | "problem">;
  /** Where the call runs, if that is not the workspace. */
  readonly startDir: string | undefined;
  readonly patterns: readonly Pattern[];
  /** What is wrong with the patterns, or with saving them. */
  readonly complaint: string | undefined;
  readonly choices: readonly Choice[];
}

/** Each method gives undefined if the person dismisses it. */
export interface Person {
  choose(question: Question): Promise<Choice | undefined>;
  write(label: string, initial: string): Promise<string | undefined>;
}

export interface Approval {
  readonly request: Request;
  readonly decision: Decision;
  readonly background: Question["background"];
  readonly policy: Policy;
  readonly person: Person;
  /** Absent where grants are switched off. */
  readonly grants: Grants | undefined;
  readonly configs: () => readonly EditableConfig[];
  readonly signal: AbortSignal;
}

async function savesFor(
  { configs, request, policy }: Approval,
  patterns: readonly Pattern[],
  targets: readonly Target[],
) {
  const saves = new Map<Choice, () => Promise<void>>();
  for (const config of configs()) {
    const text = await textAllowing(config, request, patterns, targets, policy);
    if (text !== undefined) saves.set(config.layer, () => config.save(text));
  }
  return saves;
}

async function edited(patterns: readonly Pattern[], person: Person): Promise<readonly Pattern[]> {
  const result: Pattern[] = [];
  for (const pattern of patterns) {
    const text = await person.write(`Pattern for ${pattern.surface} (* matches anything)`, pattern.text);
    if (text === undefined) return patterns;
    result.push({ ...pattern, text: text.trim() || pattern.text });
  }
  return result;
}

export async function askPerson(approval: Approval): Promise<Ruling> {
  const { request, decision, background, policy, person, grants, signal } = approval;
  const targets = targetsOf(request, decision, policy.inspector) ?? [];
  const proposed = propose(targets, policy.inspector);
  let patterns: readonly Pattern[] = proposed;
  let failure: string | undefined;

  while (!signal.aborted) {
    const problem = patterns.length > 0 ? problemWith(patterns, targets, policy.inspector) : undefined;
    const isUsable = patterns.length > 0 && problem === undefined;
    const saves = isUsable ? await savesFor(approval, patterns, targets) : new Map<Choice, never>();
    const keeping: Choice[] = [...(isUsable && grants ? (["session"] as const) : []), ...saves.keys()];
    const shown = keeping.length > 0 || patterns !== proposed ? patterns : [];
    const choices: Choice[] = ["once", ...keeping, ...(shown.length > 0 ? (["edit"] as const) : []), "deny"];
    if (request.origin === "agent") choices.push("note");
    const choice = await person.choose({
      request,
      decision,
      background,
      startDir: policy.inspector.place.startDir,
      patterns: shown,
      complaint: failure ?? problem,
      choices,
    });
    failure = undefined;
    if (signal.aborted) break;

    const answer = { source: "human", ...background } as const;
    if (choice === undefined || choice === "deny" || !choices.includes(choice)) return { ...answer, allowed: false };
    if (choice === "once") return { ...answer, allowed: true };
    if (choice === "edit") {
      patterns = await edited(patterns, person);
    } else if (choice === "note") {
      const note = await person.write("Note for the agent", "");
      if (note !== undefined) return { ...answer, allowed: false, note: note.trim() || undefined };
    } else {
      try {
        if (choice === "session") grants?.add(request.tool, patterns, targets);
        else await saves.get(choice)?.();
        return { ...answer, allowed: true, remembered: choice };
      } catch (error) {
        failure = `The rule was not saved: ${(error as Error).message}`;
      }
    }
  }
  return { allowed: false, source: "human", circumstance: "aborted" };
}
