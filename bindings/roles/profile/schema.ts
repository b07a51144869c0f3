// An agent profile file, and how it names its stack.
import * as z from "zod/mini";
import type { ConfigFile } from "../../policy/config/layer.ts";
import { described } from "../../policy/config/schema.ts";
import { idSchema, nonBlank, optional, type Resource, readResource } from "../resource.ts";
import type { Result } from "../result.ts";
import { formatSelector, parseSelector, type ResourceKey, type ResourceScope } from "../selector.ts";

export const PROFILE_TYPE = "pi-forge.agent-profile";
export const thinkingLevelSchema = z.enum(["off", "minimal", "low", "medium", "high", "xhigh", "max"]);

/** The order of the keys is that of a profile's fingerprint. */
export const profileSchema = z.strictObject({
  $schema: z.optional(z.string()),
  schemaVersion: z.literal(1),
  type: z.literal(PROFILE_TYPE),
  id: idSchema,
  name: optional(z.string(), "A label for people."),
  description: optional(z.string(), "What the profile is for."),
  autoActivate: optional(z.boolean(), "Whether a fresh session starts with this profile. Default: false."),
  model: described(z.strictObject({ provider: nonBlank, id: nonBlank }), "Matched exactly."),
  thinkingLevel: described(thinkingLevelSchema, "It must be a level that the model has."),
  promptStack: described(
    z.nullable(z.string()),
    "A stack in the profile's own scope, or global:ID. null switches stacks off.",
  ),
});

export type Profile = z.output<typeof profileSchema>;
export type ModelName = Profile["model"];
export type ThinkingLevel = Profile["thinkingLevel"];

export function formatModel({ provider, id }: ModelName): string {
  return `${provider}/${id}`;
}

/** A bare ID stays in the profile's own scope, so that no file added later can change what it means. */
export function stackKeyFor(scope: ResourceScope, promptStack: string): Result<ResourceKey> {
  const selector = parseSelector(promptStack);
  if (!selector.value) return selector;
  const value = { scope: selector.value.scope ?? scope, id: selector.value.id };
  if (scope === "global" && value.scope === "project")
    return { problem: `A global profile cannot use the project's stack ${formatSelector(value)}.` };
  return { value };
}

export function readProfile(scope: ResourceScope, given: ConfigFile): Resource<Profile> {
  return readResource<Profile>(scope, given, {
    schema: profileSchema,
    check({ promptStack }, report) {
      const problem = promptStack === null ? undefined : stackKeyFor(scope, promptStack).problem;
      if (problem) report("error", ["promptStack"], `is not valid. ${problem}`);
    },
  });
}
