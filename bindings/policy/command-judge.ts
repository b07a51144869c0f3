// The votes of a bash call: each command with its paths, and the call as a pipeline or list.
import type { Arg } from "../shell/arguments.ts";
import type { Locator } from "../shell/disk.ts";
import type { Unit } from "../shell/unit.ts";
import type { Line } from "../shell/walker.ts";
import type { Wrappers } from "../shell/wrappers.ts";
import { chainReadings } from "./chain-readings.ts";
import type { CommandParts } from "./command-parts.ts";
import type { Rule } from "./config/layer.ts";
import { type Verdict, type Vote, vote } from "./decision.ts";
import type { Matches } from "./defaults.ts";
import type { Exemption } from "./read-only/exemption.ts";
import { chainVote } from "./rules/chain-rules.ts";
import { commandGuard, guardedVotes } from "./rules/command-guards.ts";
import { openingOf, openWords, plainSpelling, textOf, undisguised, withOwnCase } from "./spellings.ts";
import { UnitPaths } from "./unit-paths.ts";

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
  readonly #paths: UnitPaths;

  constructor(parts: CommandParts) {
    this.#parts = parts;
    this.#paths = new UnitPaths(parts);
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
    return chains.isEmpty || standsAlone ? undefined : chains.match(text, chainReadings(units, wrappers));
  }

  /** Without `mayMatch`, no rule but a bare `*` can match any spelling of the unit. */
  #judgeUnit(votes: Vote[], given: Unit, mayMatch: boolean, locator: Locator): void {
    const { lattice, defaults, rules, wrappers } = this.#parts;
    const position = votes.push(RESERVED) - 1;
    const exemption = this.#paths.judge(votes, given, locator);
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
}
