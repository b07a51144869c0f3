// The votes of a bash call: each command, each path that it names, and the call as a pipeline or list.
import { HOLE } from "../kernel/kernel.ts";
import type { Lattice } from "../kernel/lattice.ts";
import type { Arg } from "../shell/arguments.ts";
import type { Locator } from "../shell/disk.ts";
import type { FileRedirect, Unit } from "../shell/unit.ts";
import type { Line } from "../shell/walker.ts";
import type { Wrappers } from "../shell/wrappers.ts";
import type { Rule } from "./config/layer.ts";
import { type Verdict, type Vote, vote } from "./decision.ts";
import type { Defaults, Matches } from "./defaults.ts";
import type { PathJudge } from "./path-judge.ts";
import { isPipe, type PathUse, shellUses, withoutRepeats } from "./path-uses.ts";
import type { Exemption, Exemptions } from "./read-only/exemption.ts";
import { type ChainRules, chainVote, type Link } from "./rules/chain-rules.ts";
import { commandGuard, guardedVotes } from "./rules/command-guards.ts";
import type { CommandRules } from "./rules/command-rules.ts";
import { openingOf, openWords, plainSpelling, textOf, undisguised, withOwnCase } from "./spellings.ts";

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

const NONE: readonly never[] = [];
/** Keeps the place of a command's vote, which comes before those of its paths. */
const RESERVED = vote("command", "", undefined);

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
  let cause = commandGuard(undisguised(args, wrappers), steering);
  for (let index = 0; index < inner.length; index++) cause ??= unitGuard(inner[index] as Unit, wrappers);
  return cause;
}

function firstWordOf(text: string): string {
  const end = text.indexOf(" ");
  return end < 0 ? text : text.slice(0, end);
}

function isDynamic(arg: Arg): boolean {
  return arg.isDynamic;
}

export class CommandJudge {
  readonly #parts: CommandParts;

  constructor(parts: CommandParts) {
    this.#parts = parts;
  }

  judge(text: string, { units, parses }: Line, locator: Locator): Vote[] {
    const { rules, chains, defaults } = this.#parts;
    const votes: Vote[] = [];
    let mayChain = chains.openings.mayMatch({ first: firstWordOf(text), second: undefined });
    for (let index = 0; index < units.length; index++) {
      const unit = units[index] as Unit;
      const opening = openingOf(unit);
      this.#judgeUnit(votes, unit, rules.openings.mayMatch(opening), locator);
      mayChain ||= chains.openings.mayMatch(opening);
    }
    if (!parses) votes.push(vote("command", text, defaults.unresolved("it does not parse as bash")));
    const verdict = mayChain ? this.#chainVerdict(text, units) : undefined;
    if (verdict) votes.push(chainVote(text, verdict, votes));
    return votes;
  }

  #chainVerdict(text: string, units: readonly Unit[]): Verdict | undefined {
    const { chains, wrappers } = this.#parts;
    const standsAlone = units.length === 1 && units[0]?.inner.length === 0 && !text.includes("&");
    if (chains.isEmpty || standsAlone) return undefined;
    const outer = units.map((unit) => ({ joinedBy: unit.joinedBy, text: plainSpelling(unit) }));
    const inner: Link[] = [];
    for (const unit of units) addLinks(inner, unit, unit.joinedBy, wrappers);
    const isSame = outer.length === inner.length && outer.every((link, index) => link.text === inner[index]?.text);
    const readings = isSame ? [outer] : [outer, inner];
    if (units.some(({ prefixed }) => prefixed.length > 0))
      readings.push(units.map(({ joinedBy, prefixed, args }) => ({ joinedBy, text: textOf(prefixed[0] ?? args) })));
    return chains.match(text, readings);
  }

  /** Without `mayMatch`, no rule but a bare `*` can match any spelling of the unit. */
  #judgeUnit(votes: Vote[], given: Unit, mayMatch: boolean, locator: Locator): void {
    const { lattice, defaults, rules, wrappers } = this.#parts;
    const position = votes.push(RESERVED) - 1;
    const exemption = this.#judgePaths(votes, given, locator);
    const unit = exemption.coversInner ? { ...given, opaque: undefined } : given;
    const unknown =
      unit.opaque ?? (exemption.cancel === "dynamic-arg" ? "an argument is not known before it runs" : undefined);
    let verdict = this.#firstVerdict(mayMatch ? this.#matches(unit) : rules.bare, exemption, unit, unknown);
    let unresolved = verdict.basis.kind === "unresolved" || (unit.opaque !== undefined && !isSpelledOut(verdict));

    if (mayMatch) verdict = lattice.stricter(verdict, this.#disguised(unit));
    const possible = mayMatch && unit.args.some(isDynamic) ? this.#possibleRule(unit, verdict) : undefined;
    if (possible && !isSpelledOut(verdict)) {
      verdict = lattice.stricter(
        defaults.unresolved(`an argument could make the rule "${possible.pattern}" match`),
        verdict,
      );
      unresolved = true;
    }
    if (verdict.action === "deny" && verdict.basis.kind !== "unresolved") unresolved = false;
    const guard = unitGuard(unit, wrappers);
    const own = vote("command", unit.text, verdict, undefined, unresolved, exemption.cancel);
    if (guard) votes.splice(position, 1, ...guardedVotes(own, guard));
    else votes[position] = own;
  }

  #matches(unit: Unit): Matches {
    const { rules } = this.#parts;
    const matches: Matches = { global: undefined, project: undefined };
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
    matches: Readonly<Matches>,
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
    const hasFlagRules = rules.hasFlagRules((bare[0] as Arg).text);
    return hasFlagRules ? lattice.stricter(verdict, rules.byFlags(bare.map(({ text }) => text))) : verdict;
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
    const { directories, redirects, listed, inner } = unit;
    const real = redirects.length > 0 ? this.#withoutSinks(redirects, locator) : NONE;
    const written = real.length > 0 ? real.find(({ writes }) => writes)?.target.text : undefined;
    const exemption = exemptions.examine(
      unit,
      written && locator.place.paths.resolve(directories.known[0] ?? HOLE, written),
      locator,
    );
    const uses = listed.length + real.length > 0 ? [...exemption.paths, ...shellUses(listed, real)] : exemption.paths;
    const distinct = withoutRepeats(uses);
    for (let index = 0; index < distinct.length; index++) {
      const use = distinct[index] as PathUse;
      if (!sinks.includes(use.path)) paths.judgeUse(votes, use, directories, locator);
    }
    if (real.length > 0) this.#judgeRedirects(votes, real, unit, locator);
    if (inner.length > 0 && !exemption.coversInner)
      for (const command of inner) this.#judgePaths(votes, command, locator);
    return exemption;
  }

  #judgeRedirects(votes: Vote[], redirects: readonly FileRedirect[], unit: Unit, locator: Locator): void {
    for (const { target, writes } of redirects)
      if (writes && !isPipe(target)) this.#judgeRedirect(votes, target, unit, locator);
  }

  #withoutSinks(redirects: readonly FileRedirect[], { place }: Locator): FileRedirect[] {
    const isSink = (path: string) =>
      this.#parts.sinks.includes(path) || (place.paths.isWindows && path.toUpperCase() === "NUL");
    return redirects.filter(({ target }) => !isSink(target.text));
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
