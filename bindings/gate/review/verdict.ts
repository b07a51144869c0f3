// Reads a model's answer. Whatever is missing or unclear counts against the call.
import { getNodeValue, type ParseError, parseTree } from "jsonc-parser";
import * as z from "zod/mini";
import { RISK_LEVELS } from "../../policy/config/schema.ts";

const LONGEST_ANSWER = 40_000;
const LONGEST_RATIONALE = 600;
const NO_RATIONALE = "The reviewer gave no reason.";

const word = <const Words extends readonly [string, ...string[]]>(words: Words) =>
  z.pipe(z.string().check(z.trim(), z.toLowerCase()), z.enum(words));

const riskLevel = word(RISK_LEVELS);
const reviewSchema = z.object({
  decision: word(["allow", "deny"]),
  riskLevel: z.catch(riskLevel, "high"),
  userAuthorization: z.catch(word(["unknown", "low", "medium", "high"]), "unknown"),
  reversible: z.catch(z.boolean(), false),
  rationale: z.catch(
    z.string().check(
      z.trim(),
      z.minLength(1),
      z.overwrite((text) => text.slice(0, LONGEST_RATIONALE)),
    ),
    NO_RATIONALE,
  ),
});

export type Review = z.output<typeof reviewSchema>;
export type RiskLevel = Review["riskLevel"];

export function isRiskier(first: RiskLevel, second: RiskLevel): boolean {
  return RISK_LEVELS.indexOf(first) > RISK_LEVELS.indexOf(second);
}

/** The outermost JSON objects in a text, whatever prose or code fence is around them. */
function objectsIn(text: string): unknown[] {
  const objects: unknown[] = [];
  let end = 0;
  for (const { index } of text.length > LONGEST_ANSWER ? [] : text.matchAll(/\{\s*"/g)) {
    if (index < end) continue;
    const errors: ParseError[] = [];
    const node = parseTree(text.slice(index), errors, { allowTrailingComma: true });
    end = index + (node?.length ?? 1);
    if (node && text[end - 1] === "}" && errors.every(({ offset }) => offset >= node.length))
      objects.push(getNodeValue(node));
  }
  return objects;
}

/** How often a text has a key, in JSON or in what only looks like it. */
function mentions(key: string, text: string): number {
  return text.match(new RegExp(`(?:["']${key}["']|[{,]\\s*${key})\\s*:`, "gi"))?.length ?? 0;
}

/**
 * An answer may quote a verdict from the data under review, so of several the most cautious counts. One that cannot be
 * read may have been the reviewer's own, so beside it only a denial stands.
 */
export function readReview(text: string): Review | undefined {
  const reviews = objectsIn(text).flatMap((object) => reviewSchema.safeParse(object).data ?? []);
  const caution = ({ decision, riskLevel }: Review): number =>
    RISK_LEVELS.indexOf(riskLevel) + (decision === "deny" ? RISK_LEVELS.length : 0);
  const [review] = reviews.toSorted((a, b) => caution(b) - caution(a));
  return review?.decision === "deny" || mentions("decision", text) === reviews.length ? review : undefined;
}

export function readsAsLowRisk(text: string): boolean | undefined {
  const levels = objectsIn(text).flatMap((object) => z.object({ riskLevel }).safeParse(object).data?.riskLevel ?? []);
  const isClear = levels.length > 0 && mentions("riskLevel", text) === levels.length;
  return isClear ? levels.every((level) => level === "low") : undefined;
}
