// A name that holds a new line is printed on several lines, and the content follows only its last part.
import type { Locator } from "../../shell/disk.ts";
import { entriesIn } from "./files.ts";

export class BrokenNames {
  /** The paths of such names, each as far as its last new line. */
  readonly starts = new Set<string>();
  /** What follows that new line in each. */
  readonly ends = new Set<string>();
  readonly #locator: Locator;
  readonly #looked = new Set<string>();

  constructor(locator: Locator) {
    this.#locator = locator;
  }

  /** Looks in the folder of the name that a line would be the first part of. */
  lookBehind(line: string, directories: readonly string[]): void {
    for (const start of ["", ...this.starts]) {
      const path = start + line;
      const folder = path.slice(0, path.lastIndexOf("/") + 1) || ".";
      for (const directory of directories) this.#lookIn(this.#locator.place.paths.place(directory, folder));
    }
  }

  /** Looks everywhere below, through links too. */
  lookBelow(roots: readonly string[]): void {
    const { paths } = this.#locator.place;
    const folders = new Set(roots.map((root) => this.#locator.locate(root).real));
    for (const folder of folders) {
      for (const name of this.#lookIn(folder)) {
        const { kind, real } = this.#locator.locate(paths.join(folder, name));
        if (kind === "directory") folders.add(real);
      }
    }
  }

  /** Looks everywhere below, but not through links. */
  lookInside(roots: readonly string[]): void {
    const { paths } = this.#locator.place;
    const folders = new Set(roots.map((root) => this.#locator.locate(root).real));
    for (const folder of folders) {
      for (const entry of entriesIn(folder)) {
        this.#note(folder, entry.name);
        if (entry.isDirectory()) folders.add(paths.join(folder, entry.name));
      }
    }
  }

  #note(folder: string, name: string): void {
    const end = name.lastIndexOf("\n") + 1;
    if (end === 0) return;
    this.starts.add(this.#locator.place.paths.join(folder, name.slice(0, end)));
    this.ends.add(name.slice(end));
  }

  /** Returns the folder's names the first time. */
  #lookIn(folder: string): readonly string[] {
    if (this.#looked.has(folder)) return [];
    this.#looked.add(folder);
    const { disk } = this.#locator.place;
    const names = this.#locator.locate(folder).kind === "directory" ? disk.list(folder) : [];
    for (const name of names) this.#note(folder, name);
    return names;
  }
}
