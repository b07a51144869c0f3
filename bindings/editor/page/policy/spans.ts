// Where in the typed text each vote's subject stands.
import { type Action, rankOf } from "../../../kernel/lattice.ts";
import type { Vote } from "../../../policy/decision.ts";

export interface Span {
  readonly from: number;
  readonly to: number;
  readonly vote: Vote & { readonly action: Action };
}

const WORD = /[^\s"'<>=;&|(){},:]+/g;

/** A vote holds the absolute path, so its word is the one that its longest ending fits. */
function wordFor(path: string, text: string, { from, to }: Pick<Span, "from" | "to">) {
  let best: { from: number; to: number } | undefined;
  let longest = 0;
  for (const { 0: word, index } of text.slice(from, to).matchAll(WORD)) {
    const ending = word.replace(/^(?:~|\$\w+|\.\.?(?=\/|$))(?:\/\.\.?(?=\/|$))*/, "").replace(/^\/|\/$/g, "");
    const pattern = ending.replace(/[$()+.[\\\]^{|}]/g, "\\$&").replace(/[*?]+/g, "[^/]*");
    const fits = word.length < 256 && word.split("*").length < 5 && new RegExp(`(?:^|/)${pattern}$`).test(path);
    if (!fits || ending.length <= longest) continue;
    longest = ending.length;
    best = { from: from + index, to: from + index + word.length };
  }
  return best;
}

/** A unit's votes follow it in order. Of several on one word, the strictest shows. */
export function spansOf(text: string, votes: readonly Vote[]): Span[] {
  const spans = new Map<string, Span>();
  let unit = { from: 0, to: text.length };
  let searched = 0;
  for (const vote of votes) {
    const { object, subject, action } = vote;
    let range: typeof unit | undefined;
    if (object === "command") {
      // A substitution runs before the command that holds it, so units are not in the order of the text.
      const from = [searched, 0].map((start) => text.indexOf(subject, start)).find((index) => index >= 0);
      if (from === undefined || subject === "") continue;
      unit = { from, to: from + subject.length };
      searched = unit.to;
      range = unit;
    } else if (object === "tool") range = unit;
    else if (action && object !== "pipeline")
      range = wordFor(subject, text, unit) ?? wordFor(subject, text, { from: unit.to, to: text.length });
    if (!range || !action || range.from === range.to) continue;
    const key = `${range.from} ${range.to}`;
    const other = spans.get(key);
    if (!other || rankOf(action) > rankOf(other.vote.action)) spans.set(key, { ...range, vote: { ...vote, action } });
  }
  return [...spans.values()];
}
