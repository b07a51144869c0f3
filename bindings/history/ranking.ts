// Chooses the few patterns that settle the most calls. A call is settled only if all of its needs are met.
import type { Pattern } from "../gate/remember/patterns.ts";
import { type Counted, Counter } from "./counter.ts";
import { distinct, type Group, keyOf, type Need } from "./needs.ts";

/** A rule is not worth a question for one call. */
const LEAST_SAVED = 2;
const MOST_CANDIDATES = 100;

/** Needs have a wildcard only at their end, so this takes no glob matching. */
function includes({ surface, text }: Pattern, other: Pattern): boolean {
  if (surface !== other.surface) return false;
  if (!text.endsWith("*")) return text === other.text;
  return other.text.startsWith(text.slice(0, -1)) || other.text === text.slice(0, -2);
}

export function meets(patterns: readonly Pattern[], need: Pattern): boolean {
  return patterns.some((pattern) => includes(pattern, need));
}

/** Whoever denied an edit of a file would not want it written either. */
function withBothWays(refused: readonly Pattern[]): Pattern[] {
  return refused.flatMap((part) =>
    part.surface === "write" || part.surface === "edit"
      ? ["write", "edit"].map((surface) => ({ ...part, surface }))
      : part,
  );
}

/** The deepest folder that holds all that a widened pattern was chosen for. */
function narrowed(pattern: Pattern, needs: readonly Need[]): Pattern {
  if (pattern.kind === "command" || !pattern.text.endsWith("*")) return pattern;
  const [first = [], ...others] = needs.filter((need) => includes(pattern, need)).map(({ text }) => text.split("/"));
  const parting = first.findIndex(
    (name, depth) => depth === first.length - 1 || others.some((other) => other[depth] !== name),
  );
  return { ...pattern, text: [...first.slice(0, parting), "*"].join("/") };
}

/** The patterns, of those that some calls still lack, that save the most calls each. */
function bestStep(wishes: readonly Counted<{ patterns: Pattern[] }>[], chosen: Pattern[], room: number): Pattern[] {
  const lacking = new Counter<{ patterns: Pattern[] }>();
  for (const wish of wishes) {
    const patterns = wish.patterns.filter((pattern) => !meets(chosen, pattern));
    if (patterns.length > 0 && patterns.length <= room)
      lacking.add(patterns.map(keyOf).sort().join("\0"), () => ({ patterns }), wish.count);
  }
  const all = lacking.top();
  let best = { patterns: [] as Pattern[], worth: 0 };
  for (const { patterns } of all.slice(0, MOST_CANDIDATES)) {
    const saved = sumOf(all.filter((other) => other.patterns.every((pattern) => meets(patterns, pattern))));
    if (saved >= LEAST_SAVED && saved / patterns.length > best.worth)
      best = { patterns, worth: saved / patterns.length };
  }
  return best.patterns;
}

export function sumOf(items: readonly { count: number }[]): number {
  return items.reduce((sum, { count }) => sum + count, 0);
}

export function settledBy(patterns: readonly Pattern[], groups: readonly Counted<Group>[]): Counted<Group>[] {
  return groups.filter(({ needs }) => needs.every((need) => meets(patterns, need)));
}

/** None of them covers anything that was refused. */
export function choosePatterns(
  groups: readonly Counted<Group>[],
  refused: readonly Pattern[],
  limit: number,
): Pattern[] {
  const vetoes = withBothWays(refused);
  const isFree = (pattern: Pattern): boolean => !vetoes.some((veto) => includes(pattern, veto));
  const widened = ({ surface, kind, text, widest }: Need): Pattern | undefined =>
    [widest, text].map((spelling) => ({ surface, kind, text: spelling })).find(isFree);
  const wishes = groups.flatMap(({ needs, count }) => {
    const patterns = needs.map(widened);
    return patterns.every((pattern) => pattern !== undefined) ? { patterns: distinct(patterns), count } : [];
  });

  let chosen: Pattern[] = [];
  for (;;) {
    const step = bestStep(wishes, chosen, limit - chosen.length);
    if (step.length === 0) break;
    const all = [...chosen, ...step];
    chosen = all.filter((pattern) => !all.some((other) => other !== pattern && includes(other, pattern)));
  }
  const met = settledBy(chosen, groups).flatMap(({ needs }) => needs);
  return chosen.map((pattern) => narrowed(pattern, met));
}
