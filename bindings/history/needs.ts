// The rules that each interrupted call would have needed, for those calls that a rule may be suggested for.
import { WILDCARD } from "../gate/remember/blanket.ts";
import { folderOf, isWideFolder, type Pattern, routinePatternOf, specificRuleIn } from "../gate/remember/patterns.ts";
import { objectingParts, type Target, targetsOf } from "../gate/remember/targets.ts";
import type { Call, Decision } from "../policy/decision.ts";
import type { Inspector } from "../policy/inspector.ts";
import { Locator } from "../shell/disk.ts";
import { type Counted, Counter } from "./counter.ts";
import type { Origin } from "./entries.ts";
import type { Entries, Policies } from "./history.ts";
import { interrupts, isIncomplete } from "./replay.ts";

/** Its text is a whole command or an absolute path, or the start of one and then ` *` or `/*`. */
export interface Need extends Pattern {
  /** The widest pattern that may stand in for it, if other calls need that too. */
  readonly widest: string;
}

/** Calls that need the same rules. */
export interface Group extends Origin {
  readonly needs: readonly Need[];
  readonly example: Call;
}

export interface Needs {
  readonly calls: number;
  readonly interruptions: number;
  readonly groups: readonly Counted<Group>[];
  /** The parts of calls that a person or the reviewer denied. */
  readonly refused: readonly Pattern[];
}

/** How many names below the workspace, and below the home or root folder, a pattern keeps. */
const LEAST_DEPTH = { inside: 1, outside: 3 };
const MOST_NEEDS = 6;

function widestFolder(folder: string, locator: Locator): string {
  const { paths, home } = locator.place;
  const base = [locator.realCwd, locator.locate(home).real].find((known) => paths.contains(known, folder));
  const start = base ?? paths.root(folder);
  const names = folder.slice(start.length).split("/").filter(Boolean);
  const depth = base === locator.realCwd ? LEAST_DEPTH.inside : LEAST_DEPTH.outside;
  const ancestors = names.map((_, last) => paths.join(start, names.slice(0, last + 1).join("/")));
  return ancestors.slice(depth - 1).find((ancestor) => !isWideFolder(ancestor, locator)) ?? folder;
}

/** Reading anywhere, and writing in the workspace but for its hidden files, which tend to be run or published. */
function isOrdinaryPath({ surface, text, kind }: Target, locator: Locator): boolean {
  const { realCwd, place } = locator;
  if (WILDCARD.test(text)) return false;
  if (surface === "external_directory_read") return kind === "file" || !isWideFolder(text, locator);
  return place.paths.contains(realCwd, text) && !text.includes("/.", realCwd.length);
}

function needOf(target: Target, locator: Locator): Need | undefined {
  const { surface, kind, vote } = target;
  // The user wrote that rule in order to be asked, and nothing is known of what a custom tool does.
  if (specificRuleIn(vote) || kind === "tool" || surface.startsWith("path_")) return undefined;
  if (kind === "command") {
    const text = routinePatternOf(target);
    return text === undefined ? undefined : { surface, kind, text, widest: text };
  }
  if (!isOrdinaryPath(target, locator)) return undefined;
  const folder = folderOf(target, locator);
  return folder === undefined
    ? { surface, kind, text: target.text, widest: target.text }
    : { surface, kind, text: `${folder}/*`, widest: `${widestFolder(folder, locator)}/*` };
}

export const keyOf = ({ surface, text }: Pattern): string => `${surface} ${text}`;

export function distinct<Item extends Pattern>(patterns: readonly Item[]): Item[] {
  return [...new Map(patterns.map((pattern) => [keyOf(pattern), pattern])).values()];
}

function needsOf(call: Call, decision: Decision, inspector: Inspector): Need[] | undefined {
  const locator = new Locator(inspector.place);
  const needs = targetsOf(call, decision, inspector)?.map((target) => needOf(target, locator));
  const all = needs?.every((need) => need !== undefined) ? distinct(needs) : [];
  return all.length > 0 && all.length <= MOST_NEEDS ? all : undefined;
}

export async function gatherNeeds(entries: Entries, policies: Policies): Promise<Needs> {
  const groups = new Counter<Group>();
  const refused = new Map<string, Pattern>();
  let [calls, interruptions] = [0, 0];
  for await (const batch of entries) {
    for (const { kind, call, cwd, launchedIn } of batch) {
      const policy = await policies({ cwd, launchedIn });
      const decision = policy.decideNow(call) ?? (await policy.decide(call));
      if (isIncomplete(decision)) continue;
      if (kind === "refusal") {
        for (const part of objectingParts(call, decision, policy.inspector))
          if (part) refused.set(keyOf(part), { surface: part.surface, kind: part.kind, text: part.text });
        continue;
      }
      calls++;
      if (!interrupts(decision.action)) continue;
      interruptions++;
      const needs = needsOf(call, decision, policy.inspector);
      if (needs) groups.add(needs.map(keyOf).sort().join("\0"), () => ({ needs, example: call, cwd, launchedIn }));
    }
  }
  return { calls, interruptions, groups: groups.top(), refused: [...refused.values()] };
}
