// The `batch` group: `find -exec` and `xargs` hand a reader files that the command does not name.
import { Role } from "../../kernel/profile-table.ts";
import { ANYTHING, type Arg, literal } from "../../shell/arguments.ts";
import { type Locator, UNDECODABLE } from "../../shell/disk.ts";
import type { Unit } from "../../shell/unit.ts";
import type { Vote } from "../decision.ts";
import type { PathJudge } from "../path-judge.ts";
import type { ProfileReading } from "./catalog.ts";
import { arrivesWhole, isGitConfig, keepsLinesWhole } from "./git-settings.ts";
import { endsNamesWithNul, type Listing, listingInto, listingOf } from "./listings.ts";
import { Trait, traitsOf } from "./profile.ts";

interface Batch {
  readonly listing: Listing | undefined;
  /** The `find` without its action. */
  readonly own: readonly Arg[] | undefined;
  /** The reader's words, with `STAND_IN` where the names go. */
  readonly reader: readonly Arg[];
  /** Whether a name may be split into words, or be taken for an option. */
  readonly manglesNames: boolean;
}

/** `name` is as the listing prints it. */
type FileTest = (name: string, path: string) => boolean;

const MOST_NAMES = 20_000;
const STAND_IN = literal("/dev/null");
const XARGS_OPTIONS = /^(?: -[0rt]+| --null| --no-run-if-empty| -[nL] ?\d+| -I ?\{\})*$/;
const MANGLED = new RegExp(`^[-+@]|[\\s'"\\\\${UNDECODABLE}]`);
/** No further word makes these write, run a program or print content. */
const TAKES_ANY_WORD = new Set(["grep", "ls", "basename", "dirname", "echo"]);

/** Where `-exec` and the word that ends it stand. */
function execSpan(words: readonly Arg[]): { start: number; end: number } | undefined {
  const start = words.findIndex(({ text }) => text === "-exec");
  const end = words.findIndex(({ text }, index) => index > start && (text === ";" || text === "+"));
  if (start < 0 || end < 0) return undefined;
  // A `+` ends the action only after `{}`.
  return words[end]?.text === ";" || words[end - 1]?.text === "{}" ? { start, end } : undefined;
}

function findBatch({ args, expanded, inner }: Unit, read: Batches["read"]): Batch | undefined {
  const span = execSpan(expanded);
  if (!span || inner.length !== 1) return undefined;
  const { start, end } = span;
  const isAsWritten = (arg: Arg): boolean => args.includes(arg) && !arg.isDynamic;
  if (!expanded.slice(start, end + 1).every(isAsWritten)) return undefined;
  const own = expanded.toSpliced(start, end - start + 1, literal("-print"));
  const reading = read(own);
  // As the value of a test, `-exec` starts no action.
  if (reading?.uses.some(({ index }) => index === start)) return undefined;
  const reader = expanded.slice(start + 1, end).map((arg) => (arg.text === "{}" ? STAND_IN : arg));
  return { listing: listingOf(reading), own, reader, manglesNames: false };
}

function areKnownXargsOptions(options: readonly string[]): boolean {
  return !options.some((word) => word.includes(" ")) && XARGS_OPTIONS.test(options.map((word) => ` ${word}`).join(""));
}

function isNulOption(word: string): boolean {
  return /^(?:-\w*0|--null)/.test(word) && !/^-[nL]/.test(word);
}

function xargsBatch(unit: Unit, read: Batches["read"]): Batch | undefined {
  const command = unit.inner[0]?.args.filter((arg) => arg !== ANYTHING) ?? [];
  const options = unit.args.slice(1, -command.length).map(({ text }) => text);
  if (unit.expanded !== unit.args || !areKnownXargsOptions(options)) return undefined;
  const replaces = options.some((word) => word.startsWith("-I"));
  if (replaces && command.pop()?.text !== "{}") return undefined;
  const { feeder } = unit;
  const splitsAtNul = options.some(isNulOption);
  // It would take several lines for one name, which no walk has seen.
  if (splitsAtNul && !endsNamesWithNul(feeder && read(feeder.expanded))) return undefined;
  const isDelimited = splitsAtNul && feeder?.args[0]?.text === "find";
  const listing = listingInto(unit, ({ expanded }) => read(expanded));
  return { listing, own: undefined, reader: [...command, STAND_IN], manglesNames: !isDelimited };
}

function batchOf(unit: Unit, read: Batches["read"]): Batch | undefined {
  // A wrapper inside the batch is not looked into.
  if (unit.inner.some(({ prefixed, inner }) => prefixed.length + inner.length > 0)) return undefined;
  const program = unit.args[0]?.text;
  if (program === "find") return findBatch(unit, read);
  return program === "xargs" ? xargsBatch(unit, read) : undefined;
}

function hasNameInsideWord(reader: readonly Arg[]): boolean {
  return reader.some(({ text }) => text.includes("{}"));
}

function mayBeOption(name: string): boolean {
  return /^[-+@]/.test(name);
}

function showsContent(reading: ProfileReading): boolean {
  return !(traitsOf(reading) & Trait.NoContent);
}

/** Whether the reader takes each name as a file to read, or as text that it only prints. */
function onlyReadsNames(reading: ProfileReading, words: readonly Arg[]): boolean {
  if (reading.profile.traits & Trait.Git || reading.profile.onlyWithinRoots) return false;
  const isHarmless = (role: Role): boolean => role === Role.Path || (role === Role.Text && !showsContent(reading));
  return reading.uses.every(
    ({ index, role, isOperand }) => words[index] !== STAND_IN || (isOperand && isHarmless(role)),
  );
}

export class Batches {
  readonly read: (args: readonly Arg[]) => ProfileReading | undefined;
  readonly #paths: PathJudge;

  constructor(paths: PathJudge, read: Batches["read"]) {
    this.#paths = paths;
    this.read = read;
  }

  /** The plain commands that a batch amounts to, if the files that it is handed can do no harm. */
  commandsOf(unit: Unit, locator: Locator): (readonly Arg[])[] | undefined {
    const batch = batchOf(unit, this.read);
    if (!batch?.listing || unit.directories.lost) return undefined;
    if (hasNameInsideWord(batch.reader) || batch.listing.folders.some(mayBeOption)) return undefined;
    // Two names show a reader that would write to its second operand.
    const withNames = batch.reader.flatMap((arg) => (arg === STAND_IN ? [arg, arg] : arg));
    const reading = this.read(withNames);
    if (!reading || !onlyReadsNames(reading, withNames)) return undefined;
    const passes = this.#fileTest(batch, reading, unit, locator);
    if (passes && !everyFile(batch.listing, unit, locator, passes)) return undefined;
    // With no input GNU xargs still runs its command once.
    return [withNames, batch.own ?? batch.reader.slice(0, -1)];
  }

  /** Undefined if the reader may be handed any file. */
  #fileTest(
    { reader, manglesNames }: Batch,
    reading: ProfileReading,
    { output }: Unit,
    locator: Locator,
  ): FileTest | undefined {
    const hasSafeName = (name: string): boolean => !manglesNames || !MANGLED.test(name);
    if (!showsContent(reading))
      return manglesNames && !TAKES_ANY_WORD.has(reader[0]?.text ?? "") ? hasSafeName : undefined;
    const canBeMasked = keepsLinesWhole(reader) && arrivesWhole(output);
    return (name, path) => hasSafeName(name) && this.#isFreelyRead(path, canBeMasked, locator);
  }

  #isFreelyRead(path: string, canBeMasked: boolean, locator: Locator): boolean {
    const location = locator.locate(path);
    // What lies beyond a link to a folder has not been looked at.
    if (path.includes(UNDECODABLE) || (location.kind === "directory" && locator.kind(path) === "link")) return false;
    if (!canBeMasked && location.forms.some(isGitConfig)) return false;
    const votes: Vote[] = [];
    this.#paths.judge(votes, location, "read", locator);
    return votes.every(({ action }) => action === undefined || action === "allow");
  }
}

/** Some listers leave out the `./` that keeps a name from being an option. */
function listedName(folder: string, entry: string): string {
  return folder === "." ? entry : `${folder}/${entry}`;
}

/** Tests all that a listing may name, and all inside that. Too many names fail. */
function everyFile({ folders, ending }: Listing, { directories }: Unit, locator: Locator, passes: FileTest): boolean {
  const { paths, disk } = locator.place;
  let namesLeft = MOST_NAMES;
  const walk = (name: string, path: string, isListed: boolean): boolean => {
    if (isListed && !passes(name, path)) return false;
    const kind = locator.kind(path);
    if (kind !== "directory") return kind !== "unknown";
    const names = disk.list(path);
    namesLeft -= names.length;
    if (namesLeft < 0 || names.some((entry) => entry.includes(UNDECODABLE))) return false;
    return names.every((entry) =>
      walk(listedName(name, entry), paths.join(path, entry), isListed || entry.endsWith(ending)),
    );
  };
  return directories.known.every((directory) =>
    folders.every((folder) => {
      const path = paths.place(directory, folder);
      const isFolder = locator.locate(path).kind === "directory";
      const name = folder.replace(/^(?:\.\/+)+/, "") || ".";
      return walk(name, isFolder ? `${path}/.` : path, ending === "" || folder.replace(/\/+$/, "").endsWith(ending));
    }),
  );
}
