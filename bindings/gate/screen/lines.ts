// Finds the files that a line of a search's output may have come from.
import type { Locator } from "../../shell/disk.ts";
import { BrokenNames } from "./broken-names.ts";
import { unquoted } from "./diff.ts";
import { Quotations } from "./quotations.ts";
import type { Sources } from "./sources.ts";

/** What a `grep -n` later in the pipeline puts before the file's name. */
const NUMBER = /^\d+[:-]/;
/** A colon follows the name on a matching line, a dash on a line of context, and `=` on git's function line. */
const SEPARATOR = /(?<!^[A-Za-z](?=:[/\\]))[:=-]|\t/g;
const QUOTED_NAME = /^"(?:[^"\\]|\\.)*"(?=[:=-])/;
/** What follows a name that ends in a new line. */
const AFTER_NAME = [":", "=", "-", "\t", "/"];
const GIT_QUOTE = '"';
const LONGEST_PATH = 4096;
const LONGEST_NAME = 255;
const MOST_OPENERS = 128;

/** The starts of a line that end at a separator and could be a path. */
function* namesAtStart(line: string): Generator<string> {
  const start = line.slice(0, LONGEST_PATH);
  const quoted = QUOTED_NAME.exec(start)?.[0];
  if (quoted) yield unquoted(quoted);
  for (const { index } of start.matchAll(SEPARATOR)) {
    const name = start.slice(0, index);
    if (index - Math.max(name.lastIndexOf("/"), name.lastIndexOf("\\")) > LONGEST_NAME + 1) return;
    if (index > 0) yield name;
  }
}

function followsNoName(line: string): boolean {
  return line === "--" || !/[:=\t-]/.test(line);
}

function* positionsOf(part: string, line: string): Generator<number> {
  for (let at = line.indexOf(part); at >= 0; at = line.indexOf(part, at + 1)) yield at;
}

/** Each line is searched for each of these. A start is found wherever its whole text is, and many texts share one. */
function fewStartsOf(texts: readonly string[], length = LONGEST_PATH): string[] {
  const starts = [...new Set(texts.map((text) => text.slice(0, length)))];
  return starts.length <= MOST_OPENERS || length === 1 ? starts : fewStartsOf(starts, length / 2);
}

export class LineOrigins {
  readonly #sources: Sources;
  readonly #locator: Locator;
  readonly #entries = new Map<string, ReadonlySet<string>>();
  /** What a name can start with, where it may stand in the middle of a line. */
  readonly #openers: readonly string[];
  readonly #broken: BrokenNames;
  readonly #quotations = new Quotations();
  /** The first part of a name with a new line may be missing, and the searched folders have not been walked yet. */
  #mayMissNames: boolean;

  constructor(sources: Sources, locator: Locator, isCut: boolean) {
    const { operands, searched, followed } = sources;
    this.#sources = sources;
    this.#locator = locator;
    const entries = searched.flatMap((directory) => [...this.#entriesOf(directory)]);
    const firstLines = [...operands, ...entries].map((name) => name.replace(/(?<=.)\n.*/s, ""));
    this.#openers = fewStartsOf([...firstLines, "./", "../", GIT_QUOTE]);
    this.#broken = new BrokenNames(locator);
    // Any clone can hold a link with such a name, and here the name's first part may not be seen.
    this.#mayMissNames = isCut || sources.mayDropLines;
    if (this.#mayMissNames || sources.mayJoinLines) this.#broken.lookBelow(followed);
    if (sources.mayJoinLines) this.#broken.lookBehind("", searched);
  }

  *of(line: string): Generator<string> {
    const { searched, followed, mayJoinLines } = this.#sources;
    const isWhole = this.#isWholeLine(line);
    if (!isWhole || followed.length > 0) this.#broken.lookBehind(line.slice(0, LONGEST_PATH), searched);
    if (mayJoinLines) this.#lookBehindJoins(line.slice(-LONGEST_PATH));
    const mayEndBrokenName = this.#mayEndBrokenName(line);
    for (let start = line; ; start = start.replace(NUMBER, "")) {
      yield* this.#atStart(start);
      if (mayEndBrokenName) yield* this.#endingBrokenName(start);
      if (this.#sources.hasHistory) yield* this.#afterRevision(start);
      if (!NUMBER.test(start) || line.length - start.length > LONGEST_NAME) break;
    }
    if (!mayJoinLines && isWhole) return;
    if (mayEndBrokenName) yield* this.#endingBrokenNameWithin(line);
    for (const opener of this.#openers) {
      for (const at of positionsOf(opener, line)) {
        for (const name of namesAtStart(line.slice(at))) if (this.#isFile(name)) yield name;
      }
    }
  }

  /** The first part of a name with a new line may stand at the end of another command's unfinished line. */
  #lookBehindJoins(line: string): void {
    const lastSlash = line.lastIndexOf("/");
    if (lastSlash < 0) return;
    for (const opener of this.#openers) {
      if (opener === GIT_QUOTE) continue;
      for (let at = line.indexOf(opener, 1); at >= 0 && at <= lastSlash; at = line.indexOf(opener, at + 1))
        this.#broken.lookBehind(line.slice(at), this.#sources.searched);
    }
  }

  /** Walks the searched folders the first time that a line needs it. */
  #mayEndBrokenName(line: string): boolean {
    if (!this.#mayMissNames && this.#broken.starts.size === 0) return false;
    if (followsNoName(line) || this.#quotesItsFile(line) || this.#quotesItsFile(line.replace(NUMBER, ""))) return false;
    if (this.#mayMissNames) this.#broken.lookInside(this.#sources.roots);
    this.#mayMissNames = false;
    return true;
  }

  *#endingBrokenNameWithin(line: string): Generator<string> {
    for (const end of this.#broken.ends) {
      for (const opener of end === "" ? AFTER_NAME : [end])
        for (const at of positionsOf(opener, line)) yield* this.#endingBrokenName(line.slice(at));
    }
  }

  /** The files whose name holds a new line, and ends as the text starts. */
  *#endingBrokenName(text: string): Generator<string> {
    for (const first of this.#broken.starts)
      for (const name of namesAtStart(first + text)) if (name.length >= first.length && this.#isFile(name)) yield name;
  }

  /** This is cheaper to check than a large tree is to walk. */
  #quotesItsFile(line: string): boolean {
    const { paths } = this.#locator.place;
    const isQuoted = (name: string): boolean =>
      this.#sources.searched.some((directory) =>
        this.#quotations.isFrom(paths.place(directory, name), line.slice(name.length + 1)),
      );
    return [...namesAtStart(line)].some((name) => this.#isFile(name) && isQuoted(name));
  }

  /** Any other line may start with a piece of an error message, such as `name: `. */
  #isWholeLine(line: string): boolean {
    for (const name of namesAtStart(line)) if (this.#isFile(name)) return line[name.length + 1] !== " ";
    return false;
  }

  /** A name that is not on disk is judged by its spelling, unless the line looks like ordinary text. */
  #atStart(line: string): string[] {
    const names = [...namesAtStart(line)];
    const files = names.filter((name) => this.#isFile(name));
    if (this.#sources.hasHistory)
      return [...files, ...names.filter((name) => !(files.length > 0 ? /[\s:]/ : /^[\s/]|: /).test(name))];
    return files.length > 0
      ? files
      : names.filter((name) => !/[\s:=]|^\/|^\.\./.test(name) && line[name.length] !== "=");
  }

  /** git prints `HEAD:src/main.ts`, or `HEAD:src:main.ts` when it was given a folder of a revision. */
  *#afterRevision(line: string): Generator<string> {
    const { operands, mayJoinLines } = this.#sources;
    if (/^[\da-f]{7,}:/.test(line)) yield* this.#atStart(line.slice(line.indexOf(":") + 1));
    for (const revision of operands) {
      for (const at of positionsOf(`${revision}:`, line)) {
        if (at > 0 && !mayJoinLines) break;
        const names = this.#atStart(line.slice(at + revision.length + 1));
        const folder = /:([^}]+)$/.exec(revision)?.[1];
        yield* folder === undefined ? names : names.map((name) => `${folder}/${name}`);
      }
    }
  }

  /** One listing answers for every line from a folder. */
  #entriesOf(folder: string): ReadonlySet<string> {
    let entries = this.#entries.get(folder);
    if (!entries) {
      const isFolder = this.#locator.locate(folder).kind === "directory";
      entries = new Set(isFolder ? this.#locator.place.disk.list(folder) : []);
      this.#entries.set(folder, entries);
    }
    return entries;
  }

  #isFile(name: string): boolean {
    const { paths } = this.#locator.place;
    return this.#sources.searched.some((directory) => {
      const path = paths.place(directory, name);
      const isEntry = this.#entriesOf(paths.parent(path)).has(path.slice(path.lastIndexOf("/") + 1));
      return isEntry && this.#locator.kind(path) !== "directory";
    });
  }
}
