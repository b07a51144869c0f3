// The work that one call may cause. Braces, loops, wrappers and the grammar can each multiply a short text.
import { LimitError } from "../kernel/kernel.ts";
import { type Command, Limit, type Redirect, type Word } from "../kernel/splitter.ts";

const MOST_STEPS = 500_000;
const MOST_CHARACTERS = 3 * Limit.Input;

function lengthOf(words: readonly Word[]): number {
  let length = 0;
  for (let index = 0; index < words.length; index++) length += (words[index] as Word).value.length;
  return length;
}

export class Budget {
  private steps = 0;
  private characters = 0;
  private depth = 0;

  get isSpent(): boolean {
    return this.steps > MOST_STEPS || this.characters > MOST_CHARACTERS;
  }

  /** For code that must not throw. */
  note(steps: number, characters: number): void {
    this.steps += steps;
    this.characters += characters;
  }

  spend(steps: number, characters: number): void {
    this.note(steps, characters);
    if (this.isSpent) throw new LimitError("its loops, braces and inner commands make it too much work to read");
  }

  spendOn({ words, redirects }: Command): void {
    for (let index = 0; index < redirects.length; index++) {
      const { targets } = redirects[index] as Redirect;
      this.note(targets.length, lengthOf(targets));
    }
    this.spend(words.length + 1, lengthOf(words));
  }

  nested<Result>(work: () => Result): Result {
    if (++this.depth > Limit.Nesting) throw new LimitError(`it is nested more than ${Limit.Nesting} deep`);
    const result = work();
    this.depth--;
    return result;
  }
}
