// How a stack or a profile is named: `reviewer`, `project:reviewer` or `global:reviewer`.
import type { Result } from "./result.ts";

/** In order of precedence. */
export const SCOPES = ["project", "global"] as const;
export type ResourceScope = (typeof SCOPES)[number];

export interface Selector {
  readonly scope?: ResourceScope | undefined;
  readonly id: string;
}

export interface ResourceKey extends Selector {
  readonly scope: ResourceScope;
}

export const ID = /^[A-Za-z0-9][A-Za-z0-9._-]*$/;
export const ID_RULE = 'must start with a letter or digit, and hold only those, ".", "_" and "-"';

export function parseSelector(given: string): Result<Selector> {
  const text = given.trim();
  const colon = text.indexOf(":");
  const scope = SCOPES.find((name) => text.startsWith(`${name}:`));
  const id = text.slice(colon + 1);
  if (colon >= 0 && !scope)
    return { problem: `"${text}" has the unknown scope "${text.slice(0, colon)}"; write project: or global:.` };
  if (id === "") return { problem: `"${text}" has no ID.` };
  return ID.test(id) ? { value: { scope, id } } : { problem: `The ID in "${text}" ${ID_RULE}.` };
}

export function formatSelector({ scope, id }: Selector): string {
  return scope ? `${scope}:${id}` : id;
}

/** These words switch stacks off. A stack of that name is reached with its scope. */
export function isOptOut(text: string): boolean {
  return text === "none" || text === "off";
}
