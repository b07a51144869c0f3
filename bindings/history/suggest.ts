// Ranks allow rules by the interruptions that they would have saved, and tries them before it says so.
import { type Pattern, relative } from "../gate/remember/patterns.ts";
import { holdsSafely, withRules } from "../gate/remember/saved-rules.ts";
import type { LayerName } from "../policy/config/layer.ts";
import type { Policy } from "../policy/policy.ts";
import { Locator } from "../shell/disk.ts";
import type { Counted } from "./counter.ts";
import type { Origin } from "./entries.ts";
import { byOrigin } from "./history.ts";
import type { Group, Needs } from "./needs.ts";
import { choosePatterns, meets, settledBy, sumOf } from "./ranking.ts";
import { describeCall } from "./replay.ts";

/** The config that the rules are meant for. */
export interface Destination {
  readonly layer: LayerName;
  readonly text: string;
  /** The policy that an origin, by default the current workspace, would have with this text in the file. */
  policyWith(text: string, origin?: Origin): Promise<Policy>;
}

/** Its text is spelled as the config is to hold it. */
export interface Suggestion extends Pattern {
  /** The calls that the suggestions settle together, and would not without this one. */
  readonly saves: number;
  /** How many of those need no other suggestion. */
  readonly savesAlone: number;
  readonly example: string;
}

export interface Suggestions {
  readonly calls: number;
  readonly interruptions: number;
  /** By all the rules together. */
  readonly saved: number;
  readonly rules: readonly Suggestion[];
}

/** The groups whose example the rules do not get allowed after all, or that need a rule which would weaken another. */
async function disappointments(
  patterns: readonly Pattern[],
  settled: readonly Counted<Group>[],
  destination: Destination,
  spell: (pattern: Pattern) => Pattern,
): Promise<Set<Group>> {
  const text = withRules(destination.text, patterns.map(spell));
  const trials = byOrigin((origin) => destination.policyWith(text, origin));
  const here = await trials();
  const unsafe = patterns.filter((pattern) => !holdsSafely(here, destination.layer, [spell(pattern)]));
  const failed = new Set<Group>();
  for (const group of settled) {
    const { action } = await (await trials(group)).decide(group.example);
    if (action !== "allow" || group.needs.some((need) => meets(unsafe, need))) failed.add(group);
  }
  return failed;
}

/** `policy` is the current workspace's. Nothing is saved. */
export async function suggest(
  { calls, interruptions, groups, refused }: Needs,
  policy: Policy,
  destination: Destination,
  limit = 10,
): Promise<Suggestions> {
  const locator = new Locator(policy.inspector.place);
  const spell = (pattern: Pattern): Pattern =>
    destination.layer === "project" && pattern.kind !== "command"
      ? { ...pattern, text: relative(pattern.text, locator) }
      : pattern;

  for (let hopeful = groups; ; ) {
    const patterns = choosePatterns(hopeful, refused, limit);
    const settled = settledBy(patterns, hopeful);
    const failed = await disappointments(patterns, settled, destination, spell);
    hopeful = hopeful.filter((group) => !failed.has(group));
    if (failed.size > 0) continue;

    const rules = patterns.map((pattern): Suggestion => {
      const own = settled.filter(({ needs }) => needs.some((need) => meets([pattern], need)));
      const example = describeCall((own[0] as Group).example);
      return { ...spell(pattern), saves: sumOf(own), savesAlone: sumOf(settledBy([pattern], own)), example };
    });
    return { calls, interruptions, saved: sumOf(settled), rules: rules.sort((a, b) => b.saves - a.saves) };
  }
}

/** A config that holds only these rules. */
export function fragmentOf(rules: readonly Pattern[]): { permission: Record<string, Record<string, "allow">> } {
  const permission: Record<string, Record<string, "allow">> = {};
  for (const { surface, text } of rules) permission[surface] = { ...permission[surface], [text]: "allow" };
  return { permission };
}
