// Rules that later ones leave nothing to decide.
import { Fold } from "../kernel/glob-set.ts";
import { HOLE } from "../kernel/kernel.ts";
import type { Rule } from "../policy/config/layer.ts";
import type { Inspector } from "../policy/inspector.ts";
import { variantsOf } from "../policy/rules/command-rules.ts";
import { isPathSurface, patternSpellings } from "../policy/rules/path-rules.ts";

const ANY_WORKSPACE = Array(8).fill(HOLE).join("/");

enum Lane {
  Stars,
  /** A `?` would match the mark that stands for a `*`, though it covers only one character of it. */
  WithQuestionMarks,
}

/**
 * Each of one layer's and one surface's rules that is dead, with a rule that overrides it. A pattern covers another if
 * it matches the other's text with each wildcard replaced by a mark that no literal equals. Going from the last rule
 * to the first, that is one match for each against the set of those after it.
 */
export function overriddenRules(given: readonly Rule[], inspector: Inspector): Map<Rule, Rule> {
  const { paths, cwd } = inspector.place;
  // The user's rules hold in every workspace, so one that is overridden only in this one is not dead.
  const place = { ...inspector.place, cwd: given[0]?.layer === "global" ? paths.root(cwd) + ANY_WORKSPACE : cwd };
  const surface = given[0]?.surface ?? "";
  const isPaths = isPathSurface(surface);
  const spellings = isPaths ? patternSpellings(place, []) : (pattern: string) => variantsOf(pattern, place.home);
  const ignoresCase = isPaths ? paths.isWindows : surface === "powershell";
  // Rules with an operator are matched apart from the others, and any of them can tighten a call.
  const rules = isPaths ? given : given.filter(({ pattern }) => !inspector.isChain(pattern));

  return inspector.withGlobSet(ignoresCase ? Fold.Case : Fold.None, (later) => {
    const overriderOf = (spelling: string): number => {
      later.match(spelling.replace(/[*?]/g, HOLE));
      return Math.max(later.best(Lane.Stars), spelling.includes("*") ? -1 : later.best(Lane.WithQuestionMarks));
    };
    const overridden = new Map<Rule, Rule>();
    const seen = new Set<string>();
    for (let index = rules.length - 1; index >= 0; index--) {
      const rule = rules[index] as Rule;
      const own = spellings(rule.pattern);
      const overriders = own.map(overriderOf);
      // A key that is written twice is reported when the file is read.
      if (!seen.has(rule.pattern) && !overriders.includes(-1))
        overridden.set(rule, rules[overriders[0] as number] as Rule);
      seen.add(rule.pattern);
      for (const spelling of own)
        later.add(spelling, spelling.includes("?") ? Lane.WithQuestionMarks : Lane.Stars, index);
    }
    return overridden;
  });
}
