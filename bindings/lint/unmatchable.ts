// Rules that no call can match.
import type { Rule } from "../policy/config/layer.ts";
import { isShellTool } from "../policy/config/schema.ts";
import type { Policy } from "../policy/policy.ts";
import { expandHome, isPathSurface } from "../policy/rules/path-rules.ts";

type Mistakes = readonly (readonly [RegExp, string])[];

const IN_ANY_PATTERN: Mistakes = [
  [/^$/, "it is empty"],
  [/^\^/, "a pattern is not a regular expression; only * and ? are special"],
  [/^!(?! )/, "! does not negate a pattern; write the exception as a later rule"],
  [/^(?:Bash|Read|Write|Edit)\(.*\)$/s, "the surface names the tool already; write only what is in the brackets"],
];

const IN_PATHS: Mistakes = [
  [/^\s|(?<!\\)\s$/, "it starts or ends with white space"],
  [/\{[^{}]*,[^{}]*\}/, "braces do not list alternatives; write one rule for each"],
  [/^\$(?!HOME\b|\{HOME\})[A-Z{]|^%\w+%/, "only ~ and $HOME are expanded"],
  [/^[*?].*\/\.{0,2}\//s, 'paths are matched with no "//", "." or ".." in them'],
];

function mistakeIn(pattern: string, mistakes: Mistakes): string | undefined {
  return mistakes.find(([sign]) => sign.test(pattern))?.[1];
}

function ofPath({ surface, pattern }: Rule, { inspector: { place } }: Policy): string | undefined {
  const path = place.paths.native(expandHome(pattern, place.home));
  const isInside = place.paths.root(path) === "" && !/^[*?]|\.\./.test(path);
  return (
    mistakeIn(pattern, IN_PATHS) ??
    (surface.startsWith("external") && isInside
      ? "a relative pattern is inside the workspace, and this surface is for what is outside"
      : undefined)
  );
}

function ofCustomTool({ surface, pattern }: Rule, policy: Policy): string | undefined {
  if (/[*?]/.test(surface)) return "a tool's name cannot hold a wildcard";
  if (!policy.gates(surface)) return `${surface} is not gated; add it to extraTools, or set gate to "all"`;
  return policy.inspector.covers(pattern, surface)
    ? undefined
    : "a custom tool's patterns are matched against its name";
}

/** Why a rule can never match, if so. */
export function whyUnmatchable(rule: Rule, policy: Policy): string | undefined {
  const { surface, pattern } = rule;
  const mistake = mistakeIn(pattern, IN_ANY_PATTERN);
  if (mistake || surface === "*" || isShellTool(surface)) return mistake;
  return isPathSurface(surface) ? ofPath(rule, policy) : ofCustomTool(rule, policy);
}
