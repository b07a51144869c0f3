// A line of output that a file really holds shows nothing of any other file, whatever name it was printed under.
import { regularFileText } from "./files.ts";

/** A line's number, its column or its offset. */
const POSITION = /^\s*\d+[:-]/;
const MOST_POSITIONS = 3;
/** Past this, walking the searched folders once is the cheaper way. */
const MOST_CHARACTERS_READ = 4 * 2 ** 20;

export class Quotations {
  /** A search prints one file after another, so only the last one is kept. */
  #path: string | undefined;
  #lines: ReadonlySet<string> = new Set();
  #charactersRead = 0;

  /** `printed` is what follows the file's name and its separator. */
  isFrom(path: string, printed: string): boolean {
    if (path !== this.#path) {
      if (this.#charactersRead > MOST_CHARACTERS_READ) return false;
      const content = regularFileText(path);
      this.#charactersRead += content?.length ?? 0;
      this.#path = path;
      this.#lines = new Set(content?.split("\n").map((line) => line.trim()));
    }
    let text = printed;
    for (let count = 0; count < MOST_POSITIONS && !this.#lines.has(text.trim()); count++)
      text = text.replace(POSITION, "");
    return this.#lines.has(text.trim());
  }
}
