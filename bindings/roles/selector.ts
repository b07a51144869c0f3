// How a stack or a profile is named: `reviewer`, `project:reviewer` or `global:reviewer`.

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

/** What was asked for, or why it cannot be had. */
export type Result<Value> =
  { readonly value: Value; readonly problem?: undefined } | { readonly value?: undefined; readonly problem: string };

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

/** Gives a value, or throws the problem for the user to read. */
export function required<Value>(result: Result<Value>): Value {
  if (result.problem !== undefined) throw new Error(result.problem);
  return result.value;
}
