// Lays a project's switches over the user's. The project can tighten them, add to lists, and choose models.
import { ACTIONS, type Action } from "../../kernel/lattice.ts";
import type { Layer } from "./layer.ts";
import { valueAt } from "./salvage.ts";
import { configSchema, RISK_LEVELS, type Settings } from "./schema.ts";

export type MergedSettings = Settings & { readonly onReviewUnavailable: Action };

/** Gives the value that applies, and is told whether the user wrote theirs or has the default. */
type Merge = (user: never, project: never, userWrote: boolean) => unknown;

function stricter<Value>(strictness: (value: Value) => number): Merge {
  return (user: Value, project: Value) => (strictness(project) >= strictness(user) ? project : user);
}

const byOrder = (loosestFirst: readonly unknown[]) => stricter((value) => loosestFirst.indexOf(value));
const onlyOn = byOrder([false, true]);
const onlyOff = byOrder([true, false]);
const onlyHigher = stricter((value: number) => value);
const onlyLower = stricter((value: number) => -value);
const onlyLowerButOn = stricter((value: number) => (value === 0 ? -Infinity : -value));
const added = (user: unknown[], project: unknown[]) => [...new Set([...user, ...project])];
const shared = (user: unknown[], project: unknown[]) => project.filter((item) => user.includes(item));
const narrowed = (user: unknown[], project: unknown[], userWrote: boolean) =>
  userWrote ? shared(user, project) : project;
const chosen = (_: unknown, project: unknown) => project;
/** A project may not blind the reviewer, nor show it what the user chose to hold back. */
const neverLess = (user: number | boolean, project: number | boolean, userWrote: boolean) =>
  userWrote || project < user ? user : project;

export const MERGES: Readonly<Record<string, Merge>> = {
  enabled: onlyOn,
  yoloMode: onlyOff,
  // It copies the session's content to disk.
  debugLog: onlyOff,
  "auditLog.enabled": onlyOn,
  "auditLog.retentionDays": onlyHigher,
  gate: byOrder(["side-effect", "all"]),
  extraTools: added,
  // With no reviewer, `review` blocks the call.
  onReviewUnavailable: byOrder(["allow", "ask", "review", "deny"]),
  onUnresolvedFacts: byOrder(ACTIONS),
  onAskWithoutUI: byOrder(ACTIONS),
  onMixedCommandActions: byOrder(ACTIONS),
  "reviewer.model": chosen,
  "reviewer.reasoningEffort": chosen,
  "reviewer.timeoutMs": onlyHigher,
  "reviewer.maxEvidenceRounds": neverLess,
  "reviewer.evidenceTools": neverLess,
  "reviewer.transcript": neverLess,
  "reviewer.transcriptBudgetChars": neverLess,
  "reviewer.maxAllowRiskLevel": byOrder(RISK_LEVELS.toReversed()),
  "userBashPolicy.enabled": onlyOn,
  "userBashPolicy.autoReview": onlyOff,
  "userBashPolicy.model": chosen,
  "userBashPolicy.reasoningEffort": chosen,
  "classifier.enabled": onlyOff,
  "classifier.model": chosen,
  "classifier.reasoningEffort": chosen,
  "classifier.timeoutMs": chosen,
  "classifier.maxLag": onlyLower,
  "circuitBreaker.consecutiveDenials": onlyLowerButOn,
  "circuitBreaker.recentDenials": onlyLowerButOn,
  "circuitBreaker.windowSize": onlyHigher,
  "cache.enabled": onlyOff,
  "cache.ttlMs": onlyLower,
  "cache.maxEntries": chosen,
  "sessionGrants.enabled": onlyOff,
  "subagentPolicy.enabled": onlyOn,
  "subagentPolicy.defaultAction": byOrder(ACTIONS),
  "subagentPolicy.allowSessionGrants": onlyOff,
  "workingDirectory.allowRoots": added,
  "workingDirectory.readOnly.profiles": narrowed,
  "workingDirectory.readOnly.commands": added,
  "workingDirectory.readOnly.unsafeOptions": added,
  "workingDirectory.readOnly.sinks": shared,
  "workingDirectory.readOnlyCommands": narrowed,
};

export function settingsOf(layer: Layer | undefined, anyBroken: boolean, project?: Layer): MergedSettings {
  const { $schema: _, permission: __, examples: ___, ...settings } = configSchema.parse(layer?.written ?? {});
  // A missing reviewer is a matter of set-up, and should not look like a refusal.
  const hasReviewer = (project?.written.reviewer?.model ?? settings.reviewer.model) !== null;
  return {
    ...settings,
    onReviewUnavailable: settings.onReviewUnavailable ?? (hasReviewer && !anyBroken ? "deny" : "ask"),
  };
}

/** Reports each attempt to loosen a switch on the project's source. */
export function mergeSettings(global: Layer | undefined, project: Layer, anyBroken: boolean): MergedSettings {
  const merged = settingsOf(global, anyBroken, project);
  const wanted = settingsOf(project, anyBroken);
  for (const [name, merge] of Object.entries(MERGES)) {
    const path = name.split(".");
    if (valueAt(project.written, path) === undefined) continue;
    const value = valueAt(wanted, path);
    const result = merge(valueAt(merged, path) as never, value as never, valueAt(global?.written, path) !== undefined);
    (valueAt(merged, path.slice(0, -1)) as Record<string, unknown>)[path.at(-1) as string] = result;
    const ignored = Array.isArray(value)
      ? value.filter((item) => !(result as unknown[]).includes(item))
      : result === value
        ? []
        : [value];
    if (ignored.length === 0) continue;
    const message = `A project cannot loosen ${name}, so ${ignored.map((item) => JSON.stringify(item)).join(", ")} is ignored.`;
    project.source.report("warning", project.source.offsetOf(path, "value"), message);
  }
  return merged;
}
