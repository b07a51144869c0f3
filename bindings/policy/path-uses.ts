// The paths that a command's arguments name.
import { HOLE } from "../kernel/kernel.ts";
import { ArgumentFlag, Role } from "../kernel/profile-table.ts";
import { WordFlag } from "../kernel/splitter.ts";
import type { Arg } from "../shell/arguments.ts";
import type { Locator } from "../shell/disk.ts";
import type { FileRedirect, Unit } from "../shell/unit.ts";
import type { ProfileReading } from "./read-only/catalog.ts";

export interface PathUse {
  readonly path: string;
  readonly reads: boolean;
  readonly writes: boolean;
  /** It may not be a path at all, so only rules and guards judge it. */
  readonly isMention: boolean;
}

const PATHSPEC_MAGIC = /^:(?:\([^)]*\)|[/!^]*)/;
/** With another colon it may be a line range, as in `-L :^name:file`. */
const EXCLUDING_PATHSPEC = /^:(?:\([^):]*exclude[^):]*\)|\/?[!^])[^:]*$/;
const RANGE = /(?<![:/])\.{2,3}/;
const PARENTS = /\^(?:[!@]|-\d*)$/;
const URL_SCHEME = /^(?!file:)[a-z][a-z\d+.-]+:\/\//i;
const LONGEST_PATH = 1024;
const WHITE_SPACE = /\s/;
const PATH_SIGNS = /[/.]/;
const WINDOWS_PATH_SIGNS = /[/.\\]|^[a-z]:/i;
const HOLDS_VALUE = /[=@]|^-[A-Za-z].|^file:/s;
const VALUES = [/=(.+)/s, /@(.+)/s, /^-[A-Za-z](.+)/s, /^-[A-Za-z]+([./].*)/s, /^file:\/\/(?:localhost)?(.+)/s];
const JOINS_VALUES = /[:,;<]/;
const MOST_PARTS = 32;

export function reading(path: string, isMention = false): PathUse {
  return { path, reads: true, writes: false, isMention };
}

export function withoutRepeats(uses: PathUse[]): PathUse[] {
  if (uses.length < 2) return uses;
  const waysByPath = new Map<string, number>();
  return uses.filter(({ path, reads, writes, isMention }) => {
    const way = 1 << ((reads ? 1 : 0) | (writes ? 2 : 0) | (isMention ? 4 : 0));
    const seen = waysByPath.get(path) ?? 0;
    waysByPath.set(path, seen | way);
    return (seen & way) === 0;
  });
}

export function isPipe({ wordFlags }: Arg): boolean {
  return (wordFlags & WordFlag.Pipe) !== 0;
}

/** The folders that the shell lists for a command, and the files that it opens. */
export function shellUses(listed: readonly string[], redirects: readonly FileRedirect[]): PathUse[] {
  const files = redirects.filter(({ target }) => !isPipe(target));
  return [
    ...listed.map((folder) => reading(folder)),
    ...files.map(({ target, reads, writes }) => ({ path: target.text, reads, writes, isMention: false })),
  ];
}

/** The paths that a git operand may name: itself, what follows a revision, or a pathspec without its magic. */
export function pathsInRevision(operand: string): string[] {
  if (!operand.includes(":")) return [operand];
  if (EXCLUDING_PATHSPEC.test(operand)) return [];
  const paths = new Set([operand, operand.replace(PATHSPEC_MAGIC, "")]);
  // Each end of a range may name a file, and a revision may hold colons of its own.
  for (const end of new Set([operand, ...operand.replace(PARENTS, "").split(RANGE, MOST_PARTS)])) {
    const parts = end.split(":");
    for (let first = 1; first < Math.min(parts.length, MOST_PARTS); first++) paths.add(parts.slice(first).join(":"));
    if (parts.length > 1) paths.add(parts.at(-1) as string);
  }
  return [...paths];
}

export function addProfilePaths(uses: PathUse[], { uses: roles, args }: ProfileReading): void {
  for (const { index, role, value } of roles) {
    if (value === "-" || isPipe(args[index] as Arg)) continue;
    if (role === Role.Path || role === Role.Mention) uses.push(reading(value, role === Role.Mention));
    else if (role === Role.Revision) for (const path of pathsInRevision(value)) uses.push(reading(path));
  }
}

/** An argument may hold a path after an option's name, a `=` or an `@`. */
function candidatesIn(text: string): string[] {
  const found = text[0] === "-" ? [] : [text];
  if (!HOLDS_VALUE.test(text)) return found;
  for (const pattern of VALUES) {
    const value = pattern.exec(text)?.[1];
    if (value !== undefined && !found.includes(value)) found.push(value);
  }
  return found;
}

/** With no profile, what exists or looks like a path is taken as both read and written. */
export function addGuessedPaths(uses: PathUse[], { expanded, directories }: Unit, locator: Locator): void {
  const { paths } = locator.place;
  const signs = paths.isWindows ? WINDOWS_PATH_SIGNS : PATH_SIGNS;
  let optionsEnded = false;
  for (let index = 1; index < expanded.length; index++) {
    const arg = expanded[index] as Arg;
    if (isPipe(arg)) continue;
    // A glob that could not be expanded hides names that the rule never saw.
    if (arg.flags & ArgumentFlag.Globbed && arg.isDynamic)
      uses.push({ path: HOLE, reads: true, writes: true, isMention: false });
    for (const path of optionsEnded ? new Set([arg.text, ...candidatesIn(arg.text)]) : candidatesIn(arg.text)) {
      const looksLikePath = signs.test(path) && !WHITE_SPACE.test(path);
      const isUrl = looksLikePath && URL_SCHEME.test(path) && !path.includes("/../");
      if (path === "" || isUrl) continue;
      if (arg.isDynamic) {
        if (looksLikePath) uses.push({ path, reads: true, writes: true, isMention: path.includes(HOLE) });
      } else if (looksLikePath || mayExist(path, directories.known, locator)) {
        uses.push({ path, reads: true, writes: true, isMention: false });
      }
    }
    if (JOINS_VALUES.test(arg.text)) addJoinedPaths(uses, arg.text, directories.known, locator);
    if (arg.text === "--") optionsEnded = true;
  }
}

/** Files that exist may also be named in part of an argument, as in `.env:/app/.env` or `source=.env,target=/x`. */
function addJoinedPaths(uses: PathUse[], text: string, directories: readonly string[], locator: Locator): void {
  if (WHITE_SPACE.test(text) || URL_SCHEME.test(text)) return;
  const { paths } = locator.place;
  for (const path of text.split(/[:,;<=@]/, MOST_PARTS)) {
    if (path === "" || path.length >= LONGEST_PATH || path.includes(HOLE)) continue;
    if (directories.some((directory) => locator.kind(paths.place(directory, path)) !== undefined))
      uses.push({ path, reads: true, writes: true, isMention: true });
  }
}

/** It is enough that its first folder exists, or a space in a new file's name would hide where the file goes. */
function mayExist(path: string, directories: readonly string[], locator: Locator): boolean {
  const { paths } = locator.place;
  const start = (path.includes("/") && /^(?:\.{0,2}\/)*[^/]+(?=\/)|^(?:\.\.\/)+/.exec(path)?.[0]) || path;
  return (
    start.length < LONGEST_PATH &&
    directories.some((directory) => locator.kind(paths.place(directory, start)) !== undefined)
  );
}
