// The shape of a read-only profile, and the traits by which one says what a command prints.
import { type Grammar, type ProfileTable, type Reading, Role, Syntax } from "../../kernel/profile-table.ts";
import type { Arg } from "../../shell/arguments.ts";

export enum Trait {
  /** Prints matching lines from whole directories, each after its file's name. */
  Searches = 1,
  /** Prints a diff. */
  Patch = 2,
  /** Prints a diff unless it is asked for a `Summary`. */
  PatchByDefault = 4,
  Summary = 8,
  /** Prints names or counts in place of the content. */
  NoContent = 16,
  /** Prints content where its file's name cannot be told. */
  HidesNames = 32,
  /** As a filter, passes whole lines on. */
  KeepsLines = 64,
  /** As a filter, passes on the start of its input, so a diff keeps its headers. */
  KeepsStart = 128,
  /** As a filter, changes lines after all. */
  Cuts = 256,
  /** Reads a pipe in place of the directory when it is given no path. */
  PrefersPipe = 512,
  /** Prints the content of the directories that it is given. */
  OpensFolders = 1024,
  Git = 2048,
  /** Takes back a `NoContent` or a `Summary`. */
  Restores = 4096,
  /** Prints other files than those that it is given. */
  Widens = 8192,
  /** Reads the working directory when it is given no path. */
  ReadsHere = 16384,
  /** As a filter, leaves out the start of its input after all. */
  Skips = 32768,
}

export type Refusal = (arg: Arg, index: number, args: readonly Arg[]) => boolean;

export function matching(pattern: RegExp): Refusal {
  return ({ text }) => pattern.test(text);
}

export interface Profile extends Grammar {
  /** Its `argv` as one text. */
  readonly name: string;
  readonly group: string;
  /** Why the command only reads. */
  readonly reason: string;
  readonly traits: number;
  /** Whether an operand with the role `Script` is harmless. */
  readonly acceptsScript: (script: string) => boolean;
  readonly needsScript: boolean;
  readonly traitsOfScript: ((script: string) => number) | undefined;
  /** Arguments that the program reads in a way of its own, which could hide an effect. */
  readonly refuses: Refusal | undefined;
  readonly refusesOperand: RegExp | undefined;
  readonly onlyWithinRoots: boolean;
  /** For an entry of the config: the built-in profiles of its program, with what the entry vouches for added. */
  readonly widened: ProfileTable<Profile> | undefined;
}

const PLAIN: Omit<Profile, "argv" | "name" | "group" | "reason"> = {
  roles: [Role.Path],
  syntax: Syntax.Getopt,
  allowList: false,
  options: [],
  traits: 0,
  acceptsScript: () => false,
  needsScript: false,
  traitsOfScript: undefined,
  refuses: undefined,
  refusesOperand: undefined,
  onlyWithinRoots: false,
  widened: undefined,
};

export type Entry = Partial<Omit<Profile, "argv" | "name" | "group" | "reason">>;

export function profile(group: string, argv: string | readonly string[], reason: string, entry: Entry = {}): Profile {
  const words = typeof argv === "string" ? argv.trim().split(/\s+/) : argv;
  return { ...PLAIN, ...entry, group, reason, argv: words, name: words.join(" ") };
}

/** The traits of a program, its options and its scripts together. */
export function traitsOf({ profile, traits, uses }: Reading<Profile>): number {
  let all = profile.traits | traits;
  if (profile.traitsOfScript)
    for (const { role, value } of uses) if (role === Role.Script) all |= profile.traitsOfScript(value);
  if (all & Trait.Skips) all &= ~Trait.KeepsStart;
  return all & Trait.Restores ? all & ~(Trait.NoContent | Trait.Summary) : all;
}
