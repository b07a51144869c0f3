// Expands globs against the disk. Where bash's answer depends on quoting, locale or version, the result is a superset.
import { Fold, GlobSet } from "../kernel/glob-set.ts";
import type { Kernel } from "../kernel/kernel.ts";
import { ArgumentFlag } from "../kernel/profile-table.ts";
import { WordFlag } from "../kernel/splitter.ts";
import { ANYTHING, type Arg, literal } from "./arguments.ts";
import type { Directories } from "./directories.ts";
import { type Locator, UNDECODABLE } from "./disk.ts";

const MOST_NAMES_READ = 50_000;
const MOST_RESULTS = 5_000;
const LONGEST_PATTERN = 1024;
const WILD = /[*?[]/;
const SIMPLE_BRACKET = /^([^[\]]*)\[[^[\]]+\]([^[\]]*)$/;

enum Lane {
  Exact,
  /** In the C locale a `?` matches one byte of a character. */
  Multibyte,
}

/** A bracket may have been quoted, so it is read both as text and as one character. */
function readingsOf(segment: string): string[] {
  if (!/\[.*\]/s.test(segment)) return [segment];
  return SIMPLE_BRACKET.test(segment)
    ? [segment, segment.replace(SIMPLE_BRACKET, "$1?$2")]
    : [segment.replace(/\[.*\]/s, "*")];
}

/** Expands the globs of one call, within one budget. */
export class GlobExpander {
  readonly #kernel: Kernel;
  readonly #locator: Locator;
  #namesLeft = MOST_NAMES_READ;
  #resultsLeft = MOST_RESULTS;

  constructor(kernel: Kernel, locator: Locator) {
    this.#kernel = kernel;
    this.#locator = locator;
  }

  /**
   * Adds each directory that had to be read to `listed`.
   * With `anyOptions`, shell options may have widened globs to hidden files and other letter cases.
   */
  expand(arg: Arg, directories: Directories, listed: string[], anyOptions: boolean): Arg[] {
    if ((arg.wordFlags & WordFlag.Glob) === 0 || arg.isDynamic || !WILD.test(arg.text)) return [arg];
    const results = new Set<string>();
    let complete = !directories.lost || this.#locator.place.paths.root(arg.text) !== "";
    if (anyOptions && arg.text.includes("**")) complete = false;
    for (const directory of directories.known) {
      const found = this.#matches(arg.text, directory, listed, anyOptions);
      for (const path of found ?? []) results.add(path);
      if (!found) complete = false;
    }
    const args = [...results].map((path) => literal(path, ArgumentFlag.Globbed));
    // With no match bash passes the pattern on, and a superset cannot rule that out.
    const isExact =
      directories.known.length === 1 &&
      !anyOptions &&
      !(arg.wordFlags & WordFlag.Quoted) &&
      !/[?[]|(^|\/)\./.test(arg.text);
    if (args.length === 0) args.push(arg);
    else if (!isExact) args.push(literal(arg.text, ArgumentFlag.Globbed));
    return complete ? args : [...args, { ...ANYTHING, flags: ANYTHING.flags | ArgumentFlag.Globbed }];
  }

  #matches(pattern: string, directory: string, listed: string[], anyOptions: boolean): string[] | undefined {
    const { paths, disk } = this.#locator.place;
    if (pattern.length > LONGEST_PATTERN) return undefined;
    const segments = pattern.split("/");
    let prefixes = [""];
    for (const [index, segment] of segments.entries()) {
      const slash = index < segments.length - 1 ? "/" : "";
      if (!WILD.test(segment)) {
        prefixes = prefixes.map((prefix) => prefix + segment + slash);
        continue;
      }
      const next: string[] = [];
      for (const prefix of prefixes) {
        const folder = paths.place(directory, prefix);
        const { kind, real } = this.#locator.locate(folder);
        if (kind === "unknown" || this.#namesLeft < 0) return undefined;
        if (kind !== "directory") continue;
        const names = disk.list(real);
        this.#namesLeft -= names.length + 1;
        if (this.#namesLeft < 0) return undefined;
        listed.push(folder);
        for (const name of this.#matching(segment, names, anyOptions)) next.push(prefix + name + slash);
      }
      if (next.some((path) => path.includes(UNDECODABLE))) return undefined;
      prefixes = next;
    }
    if (!WILD.test(segments.at(-1) ?? "")) {
      prefixes = prefixes.filter((path) => this.#locator.kind(paths.place(directory, path)) !== undefined);
    }
    this.#resultsLeft -= prefixes.length;
    return this.#resultsLeft < 0 ? undefined : prefixes;
  }

  #matching(segment: string, names: readonly string[], anyOptions: boolean): string[] {
    const patterns = new GlobSet(this.#kernel, anyOptions ? Fold.Case : Fold.None);
    for (const reading of readingsOf(segment)) {
      patterns.add(reading, Lane.Exact, 0);
      patterns.add(reading.replaceAll("?", "*"), Lane.Multibyte, 0);
    }
    // Before version 5.2, bash lets `.*` match `..`.
    const candidates = segment.startsWith(".")
      ? [...names, ".."]
      : names.filter((name) => anyOptions || !name.startsWith("."));
    const matching = candidates.filter((name) => {
      patterns.match(name);
      return patterns.best(Lane.Exact) === 0 || (patterns.best(Lane.Multibyte) === 0 && /[^ -~]/.test(name));
    });
    patterns.release();
    return matching;
  }
}
