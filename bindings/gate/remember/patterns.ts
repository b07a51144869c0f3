// The patterns that would spare the user the same question again.
import type { Rule } from "../../policy/config/layer.ts";
import type { Vote } from "../../policy/decision.ts";
import type { Inspector } from "../../policy/inspector.ts";
import { isBare } from "../../policy/rules/command-rules.ts";
import { expandHome } from "../../policy/rules/path-rules.ts";
import { Locator } from "../../shell/disk.ts";
import type { Unit } from "../../shell/unit.ts";
import { blanketOfCommands, blanketOfPaths, WILDCARD } from "./blanket.ts";
import { routinePattern } from "./routine.ts";
import type { Target } from "./targets.ts";

export interface Pattern {
  readonly surface: string;
  readonly kind: Target["kind"];
  /** A path in the workspace is relative to it. */
  readonly text: string;
}

/** The person must be able to read all that would be remembered. */
const MOST_PATTERNS = 6;
const LONGEST_PATTERNS = 240;

/** The rule that spoke of this very command or path, as a bare `*` does not. */
export function specificRuleIn({ basis }: Vote): Rule | undefined {
  return basis.kind === "rule" && !isBare(basis.rule) ? basis.rule : undefined;
}

function isDynamic({ args, steering, inner }: Unit): boolean {
  return [...args, ...steering].some((arg) => arg.isDynamic) || inner.some(isDynamic);
}

/** A rule does not see a command's input, which may be a script, a query or a patch. To `tee` it is only text. */
function obeysInput({ text, args, readsPipe, redirects }: Unit): boolean {
  const isFed = readsPipe || text.includes("<<") || redirects.some(({ reads }) => reads);
  return isFed && args[0]?.text !== "tee";
}

/** A rule would also lift whatever cancelled the exemption. */
function lacksOnlyRule({ unresolved, readOnlyCancel }: Vote, { steering }: Unit): boolean {
  return !unresolved && !readOnlyCancel && steering.length === 0;
}

/** The words that a pattern spells out, as opposed to those that its last `*` stands for. */
function spelledOut(pattern: string, { args }: Unit): Unit["args"] {
  return pattern.endsWith(" *") ? args.slice(0, pattern.split(" ").length - 1) : args;
}

/** The pattern of a command that is everyday work, and that nothing but the lack of a rule held up. */
export function routinePatternOf({ unit, vote }: Target): string | undefined {
  if (!unit || !lacksOnlyRule(vote, unit)) return undefined;
  const pattern = routinePattern(unit.args.map(({ plain }) => plain));
  if (pattern === undefined) return undefined;
  return spelledOut(pattern, unit).some(({ isDynamic }) => isDynamic) ? undefined : pattern;
}

/** Undefined if the same words could mean something else next time, or more than they do now. */
function exactCommand({ text, unit }: Target): string | undefined {
  if (text.length > LONGEST_PATTERNS) return undefined;
  const mayVary = unit ? isDynamic(unit) || obeysInput(unit) : text.includes("$");
  return mayVary || WILDCARD.test(text) || blanketOfCommands(text) ? undefined : text;
}

/** The workspace, the home directory, what is above those, the home's hidden folders, and the folders at the top of a disk. */
export function isWideFolder(folder: string, locator: Locator): boolean {
  const { paths } = locator.place;
  const home = locator.locate(locator.place.home).real;
  const parent = paths.parent(folder);
  const holdsOwnPlace = paths.contains(folder, home) || paths.contains(folder, locator.realCwd);
  const isAtTop = parent === paths.root(folder);
  const isHiddenInHome = parent === home && /\/\.[^/]*$/.test(folder);
  return holdsOwnPlace || isAtTop || isHiddenInHome;
}

/** The folder that a path is in, unless all that is in there would be too much to allow. */
export function folderOf({ text, kind, surface }: Target, locator: Locator): string | undefined {
  const { paths } = locator.place;
  const folder = kind === "directory" ? text : paths.parent(text);
  return isWideFolder(folder, locator) || surface.startsWith("path_") ? undefined : folder;
}

/** An absolute path pattern as a project's config holds it. */
export function relative(pattern: string, { realCwd }: Locator): string {
  return pattern.startsWith(`${realCwd}/`) ? pattern.slice(realCwd.length + 1).replace(/^[~$*?]/, "./$&") : pattern;
}

/** The pattern as it is matched, and as the user's own config must hold it to mean this workspace. */
export function absolute({ kind, text }: Pattern, { place }: Inspector): string {
  if (kind === "command" || kind === "tool" || /^[*?]/.test(text)) return text;
  return place.paths.resolve(new Locator(place).realCwd, expandHome(text, place.home));
}

export function covers(pattern: Pattern, { surface, text, kind, vote }: Target, inspector: Inspector): boolean {
  if (pattern.surface !== surface || (vote.unresolved && WILDCARD.test(pattern.text))) return false;
  const spelling = absolute(pattern, inspector);
  return inspector.covers(spelling, text) || (kind === "directory" && inspector.covers(spelling, `${text}/`));
}

/** An exception to a rule must not be wider than the rule. */
function staysWithinRule(pattern: string, { surface, kind, vote }: Target, inspector: Inspector): boolean {
  const rule = specificRuleIn(vote);
  return !rule || inspector.covers(absolute({ surface, kind, text: rule.pattern }, inspector), pattern);
}

function commandPattern(target: Target, inspector: Inspector): string | undefined {
  const routine = routinePatternOf(target);
  return routine && staysWithinRule(routine, target, inspector) ? routine : exactCommand(target);
}

function pathPattern(target: Target, inspector: Inspector, locator: Locator): string | undefined {
  if (WILDCARD.test(target.text)) return undefined;
  const folder = folderOf(target, locator);
  const inside = folder && `${folder}/*`;
  return relative(inside && staysWithinRule(inside, target, inspector) ? inside : target.text, locator);
}

function patternFor(target: Target, inspector: Inspector, locator: Locator): string | undefined {
  if (target.kind === "tool") return "*";
  return target.kind === "command" ? commandPattern(target, inspector) : pathPattern(target, inspector, locator);
}

/**
 * One narrow pattern for each target, less those that another covers.
 * Empty if some target can have none, or if they are too much to read.
 */
export function propose(targets: readonly Target[], inspector: Inspector): Pattern[] {
  const locator = new Locator(inspector.place);
  const patterns: Pattern[] = [];
  for (const target of targets) {
    if (patterns.some((pattern) => covers(pattern, target, inspector))) continue;
    const text = patternFor(target, inspector, locator);
    if (text === undefined || patterns.length === MOST_PATTERNS) return [];
    patterns.push({ surface: target.surface, kind: target.kind, text });
  }
  return patterns.map(({ text }) => text).join("").length <= LONGEST_PATTERNS ? patterns : [];
}

function blanketOf({ surface, kind, text }: Pattern, { place }: Inspector): string | undefined {
  if (kind === "tool") return undefined;
  if (kind === "command") return blanketOfCommands(text);
  if (/^[*?/]+$/.test(text)) return "it matches every path";
  return surface.startsWith("external") ? blanketOfPaths(text, place) : undefined;
}

/** Why patterns, which the user may have edited, cannot be remembered. */
export function problemWith(
  patterns: readonly Pattern[],
  targets: readonly Target[],
  inspector: Inspector,
): string | undefined {
  for (const pattern of patterns) {
    const cause = blanketOf(pattern, inspector);
    if (cause) return `"${pattern.text}" would allow almost anything: ${cause}. Make it narrower.`;
  }
  const missed = targets.find((target) => !patterns.some((pattern) => covers(pattern, target, inspector)));
  return missed && `That does not cover ${missed.text}.`;
}
