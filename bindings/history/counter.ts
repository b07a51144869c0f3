// Counts things by key in bounded memory.

export type Counted<Item> = Item & { count: number };

const MOST_KEYS = 10_000;

/** Past its limit it forgets the rarer half, so a count may then be too low, and is never too high. */
export class Counter<Item extends object> {
  #items = new Map<string, Counted<Item>>();

  /** `describe` is called for a key that is new. */
  add(key: string, describe: () => Item, count = 1): void {
    const known = this.#items.get(key);
    if (known) {
      known.count += count;
      return;
    }
    if (this.#items.size === MOST_KEYS)
      this.#items = new Map([...this.#items].sort(([, a], [, b]) => b.count - a.count).slice(0, MOST_KEYS / 2));
    this.#items.set(key, { ...describe(), count });
  }

  /** The most frequent first, and of equals the one seen first. */
  top(limit = MOST_KEYS): Counted<Item>[] {
    return [...this.#items.values()].sort((a, b) => b.count - a.count).slice(0, limit);
  }
}
