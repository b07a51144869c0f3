// The votes of a bash call: each command, each path that it names, and the call as a pipeline or list.
import { HOLE } from "../kernel/kernel.ts";
import type { Lattice } from "../kernel/lattice.ts";
import type { Arg } from "../shell/arguments.ts";
import type { Locator } from "../shell/disk.ts";
import type { Unit } from "../shell/unit.ts";
import type { Line } from "../shell/walker.ts";
import type { Wrappers } from "../shell/wrappers.ts";
import type { Rule } from "./config/layer.ts";
import { type Verdict, type Vote, vote } from "./decision.ts";
import type { Defaults, Matches } from "./defaults.ts";
import type { PathJudge } from "./path-judge.ts";
import { isPipe, type PathUse, reading, withoutRepeats } from "./path-uses.ts";
import type { Exemption, Exemptions } from "./read-only/exemption.ts";
import { type ChainRules, chainVote, type Link } from "./rules/chain-rules.ts";
import { commandGuard, guarded } from "./rules/command-guards.ts";
import type { CommandRules } from "./rules/command-rules.ts";
import { openWords, plainSpelling, textOf, undisguised, withOwnCase } from "./spellings.ts";

export interface CommandParts {
  readonly lattice: Lattice;
  readonly defaults: Defaults;
  readonly rules: CommandRules;
  readonly chains: ChainRules;
  readonly paths: PathJudge;
  readonly exemptions: Exemptions;
  readonly wrappers: Wrappers;
  /** Files that writing to changes nothing. */
  readonly sinks: readonly string[];
}

/** Whether the user's own rule names the command in full, which is all that can vouch for an opaque one. */
export function isSpelledOut(verdict: Verdict | undefined): boolean {
  return verdict?.basis.kind === "rule" && !/[*?]/.test(verdict.basis.rule.pattern);
}

/** An `allow` does not cover an assignment that changes what runs, unless it names the variable. */
function covers({ action, pattern }: Rule, steering: readonly Arg[]): boolean {
  if (action !== "allow") return true;
  const names = pattern.split(/\W+/);
  return steering.every(({ text }) => names.includes(text.replace(/\+?=.*/s, "")));
}

/** Adds the innermost commands of a unit, in order. The first is joined as the unit is. */
function addLinks(links: Link[], { args, inner }: Unit, joinedBy: Link["joinedBy"], wrappers: Wrappers): void {
  if (inner.length === 0) links.push({ joinedBy, text: textOf(undisguised(args, wrappers)) });
  for (const unit of inner) addLinks(links, unit, unit === inner[0] ? joinedBy : unit.joinedBy, wrappers);
}

/** Why the command, or one inside it, is guarded. */
function unitGuard({ args, steering, inner }: Unit, wrappers: Wrappers): string | undefined {
  const bare = undisguised(args, wrappers);
  let cause = commandGuard(bare[0]?.text ?? "", bare.slice(1), steering);
  for (const unit of inner) cause ??= unitGuard(unit, wrappers);
  return cause;
}

export class CommandJudge {
  readonly #parts: CommandParts;

  constructor(parts: CommandParts) {
    this.#parts = parts;
  }

  judge(text: string, { units, parses }: Line, locator: Locator): Vote[] {
    const { chains, defaults, wrappers } = this.#parts;
    const votes: Vote[] = [];
    for (const unit of units) this.#judgeUnit(votes, unit, locator);
    if (!parses) votes.push(vote("command", text, defaults.unresolved("it does not parse as bash")));
    if (chains.isEmpty) return votes;
    const standsAlone = units.length === 1 && units[0]?.inner.length === 0 && !text.includes("&");
    if (standsAlone) return votes;

    const outer = units.map((unit) => ({ joinedBy: unit.joinedBy, text: plainSpelling(unit) }));
    const inner: Link[] = [];
    for (const unit of units) addLinks(inner, unit, unit.joinedBy, wrappers);
    const isSame = outer.length === inner.length && outer.every((link, index) => link.text === inner[index]?.text);
    const readings = isSame ? [outer] : [outer, inner];
    if (units.some(({ prefixed }) => prefixed.length > 0))
      readings.push(units.map(({ joinedBy, prefixed, args }) => ({ joinedBy, text: textOf(prefixed[0] ?? args) })));
    const verdict = chains.match(text, readings);
    if (verdict) votes.push(chainVote(text, verdict, votes));
    return votes;
  }

  #judgeUnit(votes: Vote[], given: Unit, locator: Locator): void {
    const { lattice, defaults } = this.#parts;
    const position = votes.length;
    const exemption = this.#judgePaths(votes, given, locator);
    const unit = exemption.coversInner ? { ...given, opaque: undefined } : given;
    const matches = this.#matches(unit);
    const unknown =
      unit.opaque ?? (exemption.cancel === "dynamic-arg" ? "an argument is not known before it runs" : undefined);
    let verdict = this.#firstVerdict(matches, exemption, unit, unknown);
    let unresolved = verdict.basis.kind === "unresolved" || (unit.opaque !== undefined && !isSpelledOut(verdict));

    verdict = lattice.stricter(verdict, this.#disguised(unit));
    const possible = unit.args.some(({ isDynamic }) => isDynamic) ? this.#possibleRule(unit, verdict) : undefined;
    if (possible && !isSpelledOut(verdict)) {
      verdict = lattice.stricter(
        defaults.unresolved(`an argument could make the rule "${possible.pattern}" match`),
        verdict,
      );
      unresolved = true;
    }
    if (verdict.action === "deny" && verdict.basis.kind !== "unresolved") unresolved = false;
    const cast = (one: Verdict) => vote("command", unit.text, one, undefined, unresolved, exemption.cancel);
    const guard = unitGuard(unit, this.#parts.wrappers);
    if (guard) votes.splice(position, 0, ...guarded(verdict, guard).map(cast));
    else votes.splice(position, 0, cast(verdict));
  }

  #matches(unit: Unit): Matches {
    const { rules } = this.#parts;
    const matches: Matches = { global: undefined, project: undefined };
    if (rules.isEmpty) return matches;
    const counts = unit.steering.length > 0 ? (rule: Rule) => covers(rule, unit.steering) : undefined;
    const plain = plainSpelling(unit);
    rules.collect(matches, unit.text, unit.text, counts);
    if (plain !== unit.text) rules.collect(matches, plain, unit.text, counts);
    matches.global ??= rules.bare.global;
    matches.project ??= rules.bare.project;
    return matches;
  }

  /** Rules, then the exemption, then `onUnresolvedFacts`, then the default. */
  #firstVerdict(
    matches: Matches,
    { basis, isProjects }: Exemption,
    { opaque }: Unit,
    unknown: string | undefined,
  ): Verdict {
    const { lattice, defaults } = this.#parts;
    const isExempt = basis !== undefined && opaque === undefined && !defaults.deniesAll;
    // A command that the user's own config exempts is not under their `*`.
    const byRule =
      isExempt && !isProjects ? lattice.stricter(matches.global, matches.project) : defaults.across(matches);
    if (byRule)
      return opaque === undefined || isSpelledOut(matches.global)
        ? byRule
        : lattice.stricter(byRule, defaults.unresolved(opaque));
    if (isExempt)
      return lattice.stricter<Verdict, Verdict | undefined>(
        { action: "allow", basis },
        isProjects ? defaults.floor : undefined,
      );
    if (unknown === undefined) return defaults.for("bash");
    return opaque === undefined ? defaults.unresolvedArgument(unknown) : defaults.unresolved(unknown);
  }

  /** The strictest rule for a disguise of the command, or for a command inside it. */
  #disguised(unit: Unit, isInner = false): Verdict | undefined {
    const { lattice, rules, wrappers } = this.#parts;
    const bare = undisguised(unit.args, wrappers);
    let verdict: Verdict | undefined;
    for (const inner of unit.inner) verdict = lattice.stricter(verdict, this.#disguised(inner, true));
    if (rules.isEmpty || bare.length === 0) return verdict;

    const isPlain = !isInner && unit.steering.length === 0 && unit.args.every(({ text, plain }) => text === plain);
    const disguises = [...unit.prefixed];
    if (!isPlain) disguises.push(unit.args);
    if (bare !== unit.args) disguises.push(bare, unit.args.with(0, bare[0] as Arg));
    if (unit.expanded !== unit.args) disguises.push(undisguised(unit.expanded, wrappers));
    const cased = withOwnCase(bare, unit.args);
    if (cased) {
      disguises.push(cased);
      verdict = lattice.stricter(verdict, rules.byFlags(cased.map(({ text }) => text)));
    }
    for (const args of disguises) verdict = lattice.stricter(verdict, rules.specific(textOf(args)));
    if (isInner) verdict = lattice.stricter(verdict, rules.specific(unit.text));
    return lattice.stricter(verdict, rules.byFlags(bare.map(({ text }) => text)));
  }

  /** A stricter rule that some value of the dynamic arguments would match. */
  #possibleRule(unit: Unit, { action }: Verdict): Rule | undefined {
    const { lattice, rules, wrappers } = this.#parts;
    if (rules.isEmpty) return undefined;
    const words = openWords(undisguised(unit.args, wrappers));
    const rule = rules.possible(words.join(" "), action) ?? rules.possible(openWords(unit.args).join(" "), action);
    const byFlags = lattice.stricter(rules.byFlags(words, true), rules.byUnknownFlags(words));
    return (
      rule ??
      (byFlags?.basis.kind === "rule" && lattice.outranks(byFlags.action, action) ? byFlags.basis.rule : undefined)
    );
  }

  #judgePaths(votes: Vote[], unit: Unit, locator: Locator): Exemption {
    const { exemptions, paths, sinks } = this.#parts;
    const { directories } = unit;
    const files = unit.redirects.filter(({ target }) => !isPipe(target) && !this.#isSink(target.text, locator));
    const written = unit.redirects.find(({ target, writes }) => writes && !this.#isSink(target.text, locator))?.target
      .text;
    const exemption = exemptions.examine(
      unit,
      written && locator.place.paths.resolve(directories.known[0] ?? HOLE, written),
      locator,
    );

    const uses: PathUse[] = exemption.paths.filter(({ path }) => !sinks.includes(path));
    for (const folder of unit.listed) uses.push(reading(folder));
    for (const { target, reads, writes } of files) uses.push({ path: target.text, reads, writes, isMention: false });
    for (const use of withoutRepeats(uses)) paths.judgeUse(votes, use, directories, locator);
    for (const { target, writes } of files) if (writes) this.#judgeRedirect(votes, target, unit, locator);
    if (!exemption.coversInner) for (const inner of unit.inner) this.#judgePaths(votes, inner, locator);
    return exemption;
  }

  #isSink(path: string, { place }: Locator): boolean {
    return this.#parts.sinks.includes(path) || (place.paths.isWindows && path.toUpperCase() === "NUL");
  }

  /** A redirect writes as the `write` tool does. Only a bare `*` allow stands in for that tool's default. */
  #judgeRedirect(votes: Vote[], target: Arg, { directories }: Unit, locator: Locator): void {
    const { paths, rules, defaults } = this.#parts;
    const isCovered = (rules.bare.global ?? (defaults.floor ? undefined : rules.bare.project))?.action === "allow";
    const mayBeAnywhere = target.isDynamic || directories.lost;
    const placed = target.isDynamic
      ? []
      : directories.known.map((directory) => locator.place.paths.place(directory, target.text));
    const located = placed.map((path) => locator.locate(path).forms);
    for (const forms of mayBeAnywhere ? [...located, [locator.place.paths.place(`/${HOLE}`, target.text)]] : located) {
      const verdict = paths.onToolSurface("write", forms, !isCovered);
      if (verdict) votes.push(vote("redirect", forms[0] as string, verdict, "write"));
    }
  }
}
