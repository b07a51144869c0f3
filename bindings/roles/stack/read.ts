// Reads a prompt stack, and checks what its schema cannot say.
import type { JSONPath } from "jsonc-parser";
import * as z from "zod/mini";
import type { ConfigFile } from "../../policy/config/layer.ts";
import { complaint, valueAt } from "../../policy/config/salvage.ts";
import { suggestion } from "../../policy/config/source.ts";
import { fileNameOf, type Report, type Resource, readResource } from "../resource.ts";
import type { ResourceScope } from "../selector.ts";
import { restricts } from "./name-filter.ts";
import {
  HISTORY_SLOT,
  historyOptionsSchema,
  isEnabled,
  isHistory,
  type RegexRule,
  type SlotItem,
  type Stack,
  stackSchema,
} from "./schema.ts";

type Written = Readonly<Record<string, unknown>>;

/** A `regex` that is no object only earns a warning. */
const lenientSchema = z.pipe(
  z.transform(
    (written: Written) => (z.util.isObject(written.regex) ? written : { ...written, regex: undefined }) as unknown,
  ),
  stackSchema,
);

/** The indexes of the values that an earlier one equals. */
function repeatsIn(values: readonly string[]): number[] {
  const seen = new Set<string>();
  return values.flatMap((value, index) => {
    const isRepeat = seen.has(value);
    seen.add(value);
    return isRepeat ? index : [];
  });
}

/** Unknown keys are ignored. One that looks like a slip is reported, as an error where it would leave tools on. */
function checkSpelling(
  written: unknown,
  read: object | undefined,
  known: object,
  path: JSONPath,
  report: Report,
): void {
  for (const key of read ? Object.keys(written as Written) : []) {
    const hint = key in known ? "" : suggestion(key, Object.keys(known));
    if (!hint) continue;
    const value = (written as Written)[key];
    const isToolPolicy = path[0] === "tools" || (hint.includes('"tools"') && z.util.isObject(value));
    report(isToolPolicy ? "error" : "warning", [...path, key], `is not a field.${hint}`);
  }
}

function checkNamePolicy(stack: Stack, field: "tools" | "skills", report: Report, written: Written): void {
  const { allow = [], deny = [] } = stack[field] ?? {};
  checkSpelling(written[field], stack[field], { allow, deny }, [field], report);
  if (allow.length > 0 && deny.length > 0) report("error", [field], "has both allow and deny; keep one.");
  for (const [list, patterns] of Object.entries({ allow, deny }))
    for (const index of repeatsIn(patterns)) report("warning", [field, list, index], "repeats an earlier pattern.");
}

function checkHistory({ options = {}, role }: SlotItem, path: JSONPath, report: Report): void {
  if (role === "system") report("warning", [...path, "role"], "has no effect: the history is always messages.");
  checkSpelling(options, options, historyOptionsSchema.shape, [...path, "options"], report);
  for (const issue of historyOptionsSchema.safeParse(options).error?.issues ?? []) {
    const option = issue.path as JSONPath;
    report("warning", [...path, "options", ...option], `${complaint(issue, valueAt(options, option))} It is ignored.`);
  }
}

function checkItems({ items, context }: Stack, slots: ReadonlySet<string>, report: Report): void {
  for (const index of repeatsIn(items.map(({ id }) => id)))
    report("error", ["items", index, "id"], "is the ID of an earlier item too.");
  let histories = 0;
  for (const [index, item] of items.entries()) {
    const path = ["items", index];
    if (item.kind === "slot" && item.slot !== HISTORY_SLOT && !slots.has(item.slot)) {
      const hint = suggestion(item.slot, [HISTORY_SLOT, ...slots]);
      report("warning", [...path, "slot"], `is not built in, and is empty unless a module registers it.${hint}`);
    }
    if (!isEnabled(item)) continue;
    if (!isHistory(item)) {
      if (!item.role) report("warning", path, "has no role, so it yields nothing.");
      continue;
    }
    checkHistory(item as SlotItem, path, report);
    if (histories++ > 0 && !context?.allowDuplicateChatHistory)
      report("warning", path, "is a second chat-history slot, and is skipped.");
  }
  if (histories === 0) report("warning", ["items"], "has no enabled chat-history slot, so the conversation goes last.");
}

function checkRule(rule: RegexRule, path: JSONPath, report: Report): void {
  const { pattern, flags, stage, effect, targets, minDepth = 0, maxDepth = Infinity } = rule;
  try {
    RegExp(pattern, flags);
  } catch (error) {
    report("error", [...path, "pattern"], `cannot be read: ${(error as Error).message}.`);
  }
  if (maxDepth < minDepth) report("error", [...path, "maxDepth"], "must not be below minDepth.");
  if (stage === "history" && targets) report("warning", [...path, "targets"], "has no effect at the history stage.");
  if (effect === "display" || effect === "both")
    report("warning", [...path, "effect"], `"${effect}" is not supported, so the rule does nothing.`);
  if (effect !== "finalize") return;
  if (stage !== "compiled") report("error", [...path, "stage"], 'must be "compiled" for the effect "finalize".');
  if (targets?.includes("system"))
    report("error", [...path, "targets"], 'cannot hold "system" for the effect "finalize".');
  report("warning", [...path, "effect"], '"finalize" rewrites replies in the transcript; the original is not kept.');
}

function checkStack(stack: Stack, slots: ReadonlySet<string>, report: Report, written: Written): void {
  if (written.schemaVersion !== 1) report("warning", ["schemaVersion"], "should be 1, and is read as 1.");
  if ("state" in written) report("info", ["state"], "is obsolete, and is ignored.");
  if ("regex" in written && !stack.regex) report("warning", ["regex"], "must be an object. It is ignored.");
  checkSpelling(written, stack, stackSchema.shape, [], report);
  checkNamePolicy(stack, "tools", report, written);
  checkNamePolicy(stack, "skills", report, written);
  if (restricts(stack.skills) && (stack.mode ?? "replace") !== "replace")
    report("warning", ["skills"], `filters only the skills slot; in ${stack.mode} mode Pi's prompt lists every skill.`);
  checkItems(stack, slots, report);
  const rules = stack.regex?.rules ?? [];
  for (const index of repeatsIn(rules.map(({ id }) => id)))
    report("error", ["regex", "rules", index, "id"], "is the ID of an earlier rule too.");
  for (const [index, rule] of rules.entries()) checkRule(rule, ["regex", "rules", index], report);
}

/** `slots` holds the names of the slots that can be rendered. */
export function readStack(scope: ResourceScope, given: ConfigFile, slots: ReadonlySet<string>): Resource<Stack> {
  return readResource<Stack>(scope, given, {
    schema: lenientSchema,
    check(stack, report, written) {
      checkStack(stack, slots, report, written);
      if (stack.autoActivate === undefined && fileNameOf(given.file) === "default.json")
        report("warning", ["autoActivate"], UNDECIDED_DEFAULT);
    },
  });
}

export const UNDECIDED_DEFAULT =
  "is not set, and default.json is no longer activated by its name. Set it to true, or to false to end this warning.";
