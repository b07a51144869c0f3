// A line of output that a file really holds shows nothing of any other file, whatever name it was printed under.
import { regularFileText } from "./files.ts";

/** A line's number, its column or its offset. */
const POSITION = /^\s*\d+[:-]/;
const MOST_POSITIONS = 3;

export class Quotations {
  /** A search prints one file after another, so only the last one is kept. */
  #path: string | undefined;
  #lines: ReadonlySet<string> = new Set();

  /** `printed` is what follows the file's name and its separator. */
  isFrom(path: string, printed: string): boolean {
    if (path !== this.#path) {
      this.#path = path;
      this.#lines = new Set(
        regularFileText(path)
          ?.split("\n")
          .map((line) => line.trim()),
      );
    }
    let text = printed;
    for (let count = 0; count < MOST_POSITIONS && !this.#lines.has(text.trim()); count++)
      text = text.replace(POSITION, "");
    return this.#lines.has(text.trim());
  }
}
