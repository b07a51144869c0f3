// The words that a set's patterns open with. Most commands open otherwise, and need not be spelled out and matched.
import { Fold } from "../../kernel/glob-set.ts";
import type { Opening } from "../spellings.ts";

/** A wildcard, or a flag, which matches in any place. */
const OPEN = /[*?]|^-/;
const STEM = 3;

export class Openings {
  /** By first word, the second words. `true` stands for any. */
  readonly #words = new Map<string, Set<string> | true>();
  /** The first letters of first words that go on with a wildcard, such as `mkfs*`. */
  readonly #stems = new Set<string>();
  #takesAny: boolean;

  constructor(fold = Fold.None) {
    this.#takesAny = fold !== Fold.None;
  }

  add(pattern: string): void {
    const [first = "", second] = pattern.split(" ", 2);
    const openAt = first.search(OPEN);
    if (openAt >= STEM) this.#stems.add(first.slice(0, STEM));
    else if (openAt >= 0) this.#takesAny = true;
    const known = this.#words.get(first) ?? new Set<string>();
    const isOpen = known === true || second === undefined || OPEN.test(second);
    this.#words.set(first, isOpen || known.add(second));
  }

  /** False only if no pattern can match a text that opens so. */
  mayMatch(opening: Opening | undefined): boolean {
    if (this.#takesAny || !opening) return true;
    if (this.#stems.size > 0 && this.#stems.has(opening.first.slice(0, STEM))) return true;
    const known = this.#words.get(opening.first);
    return known !== undefined && (known === true || opening.second === undefined || known.has(opening.second));
  }
}
