// Whether a profile can be applied, found out before anything changes.
import type { Kernel } from "../../kernel/kernel.ts";
import { type Diagnostic, isError } from "../../policy/config/source.ts";
import type { Catalog } from "../catalog.ts";
import { diagnosticAt, isUsable, type Resource, type Usable } from "../resource.ts";
import type { Result } from "../result.ts";
import { formatSelector } from "../selector.ts";
import { matchNames } from "../stack/name-filter.ts";
import type { Stack } from "../stack/schema.ts";
import { formatModel, type ModelName, type Profile, stackKeyFor, type ThinkingLevel } from "./schema.ts";

/** What only a running Pi knows. */
export interface Capabilities {
  readonly kernel: Kernel;
  /** Every registered tool, active or not. */
  readonly tools: readonly string[];
  /** Undefined for a model that Pi does not know. */
  model(name: ModelName): { readonly hasCredentials: boolean; readonly levels: readonly ThinkingLevel[] } | undefined;
}

export interface Ready {
  readonly profile: Usable<Profile>;
  readonly stack: Usable<Stack> | undefined;
}

export interface Preflight {
  /** The file's own included. */
  readonly diagnostics: readonly Diagnostic[];
  /** Absent if any of them is an error. */
  readonly ready: Ready | undefined;
}

function stackOf({ key, definition }: Usable<Profile>, stacks: Catalog<Stack>): Result<Usable<Stack> | undefined> {
  if (definition.promptStack === null) return { value: undefined };
  const wanted = stackKeyFor(key.scope, definition.promptStack);
  if (!wanted.value) return wanted;
  const selector = formatSelector(wanted.value);
  // The catalog would suggest a project's stack, which a global profile may not use.
  if (key.scope === "global" && !stacks.get(wanted.value)) return { problem: `There is no stack "${selector}".` };
  return stacks.resolve(selector);
}

function checkModel(profile: Usable<Profile>, capabilities: Capabilities): Diagnostic[] {
  const { model, thinkingLevel } = profile.definition;
  const known = capabilities.model(model);
  const name = formatModel(model);
  const error = (field: string, message: string) => [diagnosticAt(profile, "error", [field], message)];
  if (!known) return error("model", `Pi has no model ${name}; /model lists those that it has.`);
  if (!known.hasCredentials) return error("model", `Pi has no credentials for ${name}; /login adds them.`);
  if (known.levels.includes(thinkingLevel)) return [];
  return error("thinkingLevel", `${name} has no thinking level "${thinkingLevel}"; it has ${known.levels.join(", ")}.`);
}

function checkTools(stack: Usable<Stack>, { kernel, tools }: Capabilities): Diagnostic[] {
  return (stack.definition.tools?.allow ?? []).flatMap((pattern, index) =>
    matchNames(kernel, [pattern], tools).some(Boolean)
      ? []
      : diagnosticAt(stack, "warning", ["tools", "allow", index], `"${pattern}" matches no registered tool.`),
  );
}

/** Without `capabilities` it checks only what the files say. */
export function preflight(profile: Resource<Profile>, stacks: Catalog<Stack>, capabilities?: Capabilities): Preflight {
  const diagnostics = [...profile.diagnostics];
  if (!isUsable(profile)) return { diagnostics, ready: undefined };
  const { value: stack, problem } = stackOf(profile, stacks);
  if (capabilities) diagnostics.push(...checkModel(profile, capabilities));
  if (problem) diagnostics.push(diagnosticAt(profile, "error", ["promptStack"], problem));
  if (stack && capabilities) diagnostics.push(...checkTools(stack, capabilities));
  return { diagnostics, ready: diagnostics.some(isError) ? undefined : { profile, stack } };
}
