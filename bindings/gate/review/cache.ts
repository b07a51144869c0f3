// The reviewer's verdicts for calls that it has seen.
import type { Settings } from "../../policy/config/schema.ts";
import type { Decision } from "../../policy/decision.ts";
import { sha256 } from "../digest.ts";
import { objects, type Request } from "../outcome.ts";
import type { Review } from "./verdict.ts";

/** Links can change what the same input means, and a reload can change who reviews it and what they may allow. */
export function cacheKey({ origin, tool, input }: Request, { votes }: Decision, settings: Settings): string {
  const { reviewer, userBashPolicy } = settings;
  return sha256(JSON.stringify([origin, tool, input, votes.filter(objects), reviewer, userBashPolicy]));
}

export class ReviewCache {
  hits = 0;
  /** Oldest first. */
  readonly #entries = new Map<string, { review: Review; expiresAt: number }>();

  get size(): number {
    return this.#entries.size;
  }

  get(key: string): Review | undefined {
    const entry = this.#entries.get(key);
    if (!entry || entry.expiresAt <= Date.now()) return undefined;
    this.hits++;
    return entry.review;
  }

  set(key: string, review: Review, { ttlMs, maxEntries }: Settings["cache"]): void {
    this.#entries.delete(key);
    this.#entries.set(key, { review, expiresAt: Date.now() + ttlMs });
    for (const oldest of this.#entries.keys()) {
      if (this.#entries.size <= maxEntries) break;
      this.#entries.delete(oldest);
    }
  }
}
