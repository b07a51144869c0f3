// The work that one call may cause. Braces, loops, wrappers and the grammar can each multiply a short text.
import { LimitError } from "../kernel/kernel.ts";
import { type Command, Limit } from "../kernel/splitter.ts";

const MOST_STEPS = 500_000;
const MOST_CHARACTERS = 3 * Limit.Input;

export class Budget {
  #steps = 0;
  #characters = 0;
  #depth = 0;

  get isSpent(): boolean {
    return this.#steps > MOST_STEPS || this.#characters > MOST_CHARACTERS;
  }

  /** For code that must not throw. */
  note(steps: number, characters: number): void {
    this.#steps += steps;
    this.#characters += characters;
  }

  spend(steps: number, characters: number): void {
    this.note(steps, characters);
    if (this.isSpent) throw new LimitError("its loops, braces and inner commands make it too much work to read");
  }

  spendOn({ words, redirects }: Command): void {
    for (const { value } of words) this.note(1, value.length);
    for (const { targets } of redirects) for (const { value } of targets) this.note(1, value.length);
    this.spend(1, 0);
  }

  nested<Result>(work: () => Result): Result {
    if (++this.#depth > Limit.Nesting) throw new LimitError(`it is nested more than ${Limit.Nesting} deep`);
    const result = work();
    this.#depth--;
    return result;
  }
}
