// What earlier commands of a call may have done to the shell. It only grows, so it also holds for skipped branches.
import type { Variables } from "./arguments.ts";
import type { Directories } from "./directories.ts";
import { isSetByBash, looksSecret, steersPrograms } from "./variables.ts";

export class Scope {
  mayBeRedefined = false;
  readonly #home: string;
  #assigned: Set<string> | undefined;
  #functions: Set<string> | undefined;

  constructor(home: string) {
    this.#home = home;
  }

  /** Changes whenever the scope does. */
  get version(): number {
    return (this.#assigned?.size ?? 0) + (this.#functions?.size ?? 0) + Number(this.mayBeRedefined);
  }

  assign(name: string): void {
    this.#assigned ??= new Set();
    this.#assigned.add(name);
    if (steersPrograms(name)) this.mayBeRedefined = true;
  }

  /** These decide where a `cd` leads. */
  get mayMisleadCd(): boolean {
    return this.#assigned !== undefined && (this.#assigned.has("HOME") || this.#assigned.has("CDPATH"));
  }

  define(name: string): void {
    this.#functions ??= new Set();
    this.#functions.add(name);
  }

  isFunction(name: string): boolean {
    return this.#functions?.has(name) ?? false;
  }

  /** An assignment may be skipped, so only a name that environments do not use is cleared by one. */
  mayBeSecret(name: string): boolean {
    return looksSecret(name) && !(this.#assigned?.has(name) && /^[a-z]+$/.test(name));
  }

  variablesIn({ known, lost }: Directories): Variables {
    return {
      valueOf: (name) => {
        if (this.#assigned?.has(name)) return undefined;
        if (name === "HOME") return this.#home;
        return name === "PWD" && known.length === 1 && !lost ? known[0] : undefined;
      },
      isComputed: (name) => this.mayBeRedefined || isSetByBash(name) || (this.#assigned?.has(name) ?? false),
    };
  }
}
