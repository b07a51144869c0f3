// The patterns that would spare the user the same question again.
import type { Inspector } from "../../policy/inspector.ts";
import { expandHome } from "../../policy/rules/path-rules.ts";
import { Locator } from "../../shell/disk.ts";
import type { Unit } from "../../shell/unit.ts";
import { fixedWords, isBlanket, runsItsInput } from "./programs.ts";
import type { Target } from "./targets.ts";

export interface Pattern {
  readonly surface: string;
  readonly kind: Target["kind"];
  /** A path in the workspace is relative to it. */
  readonly text: string;
}

const WILDCARD = /[*?]/;

function isDynamic({ args, inner }: Unit): boolean {
  return args.some((arg) => arg.isDynamic) || inner.some(isDynamic);
}

function commandPattern({ text, unit, vote }: Target): string | undefined {
  const words = unit?.args.map(({ plain }) => plain) ?? [];
  if (runsItsInput(words)) return undefined;
  // A rule would lift whatever cancelled the exemption, so it must not reach further than this command.
  const mayOpen = unit && !vote.unresolved && !vote.readOnlyCancel && unit.steering.length === 0;
  const fixed = mayOpen ? fixedWords(words) : undefined;
  const start = words.slice(0, fixed).join(" ");
  if (fixed !== undefined && !WILDCARD.test(start)) return `${start} *`;
  // The same words would mean something else next time, or more than they do now.
  return WILDCARD.test(text) || (unit && isDynamic(unit)) ? undefined : text;
}

function pathPattern({ text, kind, surface }: Target, locator: Locator): string | undefined {
  const { paths } = locator.place;
  const folder = kind === "directory" ? text : paths.parent(text);
  const isWide = isWideFolder(folder, locator) || surface.startsWith("path_") || folder === locator.realCwd;
  const pattern = isWide ? text : paths.join(folder, "*");
  if (WILDCARD.test(text)) return undefined;
  return pattern.startsWith(`${locator.realCwd}/`)
    ? pattern.slice(locator.realCwd.length + 1).replace(/^[~$]/, "./$&")
    : pattern;
}

/** The home directory, what is above it, and the folders at the top of a disk. */
function isWideFolder(folder: string, locator: Locator): boolean {
  const { paths, home } = locator.place;
  return paths.contains(folder, locator.locate(home).real) || paths.parent(folder) === paths.root(folder);
}

/** The pattern as it is matched, and as the user's own config must hold it to mean this workspace. */
export function absolute({ kind, text }: Pattern, { place }: Inspector): string {
  if (kind === "command" || kind === "tool" || text.startsWith("*")) return text;
  return place.paths.resolve(new Locator(place).realCwd, expandHome(text, place.home));
}

export function covers(pattern: Pattern, { surface, text, kind, vote }: Target, inspector: Inspector): boolean {
  if (pattern.surface !== surface || (vote.unresolved && WILDCARD.test(pattern.text))) return false;
  const spelling = absolute(pattern, inspector);
  return inspector.covers(spelling, text) || (kind === "directory" && inspector.covers(spelling, `${text}/`));
}

/** One narrow pattern for each target, less those that another covers. Empty if some target can have none. */
export function propose(targets: readonly Target[], inspector: Inspector): Pattern[] {
  const locator = new Locator(inspector.place);
  const patterns: Pattern[] = [];
  for (const target of targets) {
    if (patterns.some((pattern) => covers(pattern, target, inspector))) continue;
    const { surface, kind } = target;
    const text = kind === "tool" ? "*" : kind === "command" ? commandPattern(target) : pathPattern(target, locator);
    if (text === undefined) return [];
    patterns.push({ surface, kind, text });
  }
  return patterns;
}

/** Why patterns, which the user may have edited, cannot be remembered. */
export function problemWith(
  patterns: readonly Pattern[],
  targets: readonly Target[],
  inspector: Inspector,
): string | undefined {
  const locator = new Locator(inspector.place);
  const blanket = patterns.find((pattern) => {
    if (pattern.kind === "command" || pattern.kind === "tool")
      return pattern.kind === "command" && isBlanket(pattern.text);
    const fixed = absolute(pattern, inspector).replace(/[^/]*[*?].*/s, "");
    const isOpen = WILDCARD.test(pattern.text) && pattern.surface.startsWith("external");
    return (
      /^\*+$/.test(pattern.text) ||
      (isOpen &&
        inspector.place.paths.contains(fixed.replace(/(.)\/$/, "$1") || "/", locator.locate(inspector.place.home).real))
    );
  });
  if (blanket) return `"${blanket.text}" would allow almost anything. Make it narrower.`;
  const missed = targets.find((target) => !patterns.some((pattern) => covers(pattern, target, inspector)));
  return missed && `That does not cover ${missed.text}.`;
}
