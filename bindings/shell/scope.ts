// What earlier commands of a call may have done to the shell. That only grows, so it also holds for skipped branches.
// The values of variables are the exception: one is known only for as long as its assignment is sure to have run.
import type { Variables } from "./arguments.ts";
import type { Directories } from "./directories.ts";
import { isSetByBash, looksSecret, steersPrograms } from "./variables.ts";

/** In characters, for one call. Each `v=$v$v` doubles a value. */
const MOST_EXPANDED = 2 ** 20;

export class Scope implements Variables<Directories> {
  mayBeRedefined = false;
  private readonly home: string;
  private assigned: Set<string> | undefined;
  private functions: Set<string> | undefined;
  private values: Map<string, string> | undefined;
  /** The names that were given a value, in order. */
  private readonly settled: string[] = [];
  private trustsValues = true;
  private expanded = 0;

  constructor(home: string, exportedFunctions?: readonly string[]) {
    this.home = home;
    if (exportedFunctions?.length) this.functions = new Set(exportedFunctions);
  }

  /** Changes whenever the scope does. */
  get version(): number {
    const changes = (this.assigned?.size ?? 0) + (this.functions?.size ?? 0) + Number(this.mayBeRedefined);
    return changes + Number(!this.trustsValues) - (this.values?.size ?? 0);
  }

  assign(name: string, value?: string): void {
    this.assigned ??= new Set();
    this.assigned.add(name);
    if (steersPrograms(name)) this.redefine();
    if (value === undefined || !this.trustsValues || isSetByBash(name)) this.unsettle(name);
    else {
      this.values ??= new Map();
      this.values.set(name, value);
      this.settled.push(name);
    }
  }

  unsettle(name: string): void {
    this.values?.delete(name);
  }

  /** A point to give to `forgetSince`. */
  get mark(): number {
    return this.settled.length;
  }

  /** What ran since then may have been skipped, or have run in a subshell. */
  forgetSince(mark: number): void {
    while (this.settled.length > mark) this.unsettle(this.settled.pop() as string);
  }

  /** Code that cannot be followed may set any variable, or change what assigning to it does. */
  distrustValues(): void {
    this.trustsValues = false;
    this.values = undefined;
  }

  redefine(): void {
    this.mayBeRedefined = true;
    this.distrustValues();
  }

  /** These decide where a `cd` leads. */
  get mayMisleadCd(): boolean {
    return this.assigned !== undefined && (this.assigned.has("HOME") || this.assigned.has("CDPATH"));
  }

  define(name: string): void {
    this.functions ??= new Set();
    this.functions.add(name);
    this.distrustValues();
  }

  isFunction(name: string): boolean {
    return this.functions?.has(name) ?? false;
  }

  /** An assignment may be skipped, so only a name that environments do not use is cleared by one. */
  mayBeSecret(name: string): boolean {
    return !this.values?.has(name) && looksSecret(name) && !(this.assigned?.has(name) && /^[a-z]+$/.test(name));
  }

  private expansionOf(name: string): string | undefined {
    const value = this.values?.get(name);
    if (value === undefined || this.expanded + value.length > MOST_EXPANDED) return undefined;
    this.expanded += value.length;
    return value;
  }

  valueIn(name: string, { known, lost }: Directories): string | undefined {
    if (this.assigned?.has(name)) return this.expansionOf(name);
    if (name === "HOME") return this.home;
    return name === "PWD" && known.length === 1 && !lost ? known[0] : undefined;
  }

  isComputed(name: string): boolean {
    return this.mayBeRedefined || isSetByBash(name) || (this.assigned?.has(name) ?? false);
  }
}
