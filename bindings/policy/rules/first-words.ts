// The words that a set's patterns start with. Most commands start with none of them, and need no spelling out.
import { Fold } from "../../kernel/glob-set.ts";

function firstWord(text: string): string {
  const end = text.indexOf(" ");
  return end < 0 ? text : text.slice(0, end);
}

export class FirstWords {
  readonly #words = new Set<string>();
  #takesAny: boolean;

  constructor(fold = Fold.None) {
    this.#takesAny = fold !== Fold.None;
  }

  add(pattern: string): void {
    const word = firstWord(pattern);
    this.#words.add(word);
    if (/[*?]/.test(word)) this.#takesAny = true;
  }

  /** False only if no pattern can match a text that starts so. */
  mayStart(text: string): boolean {
    return this.#takesAny || this.#words.has(firstWord(text));
  }
}
