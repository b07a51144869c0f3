// The `batch` group: `find -exec` and `xargs` hand a reader files that the command does not name.
import { Role } from "../../kernel/profile-table.ts";
import { ANYTHING, type Arg, literal } from "../../shell/arguments.ts";
import { type Locator, UNDECODABLE } from "../../shell/disk.ts";
import type { Unit } from "../../shell/unit.ts";
import type { Vote } from "../decision.ts";
import type { PathJudge } from "../path-judge.ts";
import type { ProfileReading } from "./catalog.ts";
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

const MOST_NAMES = 20_000;
const STAND_IN = literal("/dev/null");
const XARGS_OPTIONS = /^(?: -[0rt]+| --null| --no-run-if-empty| -[nL] ?\d+| -I ?\{\})*$/;
const MANGLED = new RegExp(`^[-+@]|[\\s'"\\\\${UNDECODABLE}]`);
/** No further word makes these write, run a program or print content. */
const TAKES_ANY_WORD = new Set(["grep", "ls", "basename", "dirname", "echo"]);

function findBatch({ args, expanded, inner }: Unit, read: Batches["read"]): Batch | undefined {
  const start = expanded.findIndex(({ text }) => text === "-exec");
  const end = expanded.findIndex(({ text }, index) => index > start && (text === ";" || text === "+"));
  const command = expanded.slice(start + 1, end);
  if (start < 0 || end < 0 || (expanded[end]?.text === "+" && command.at(-1)?.text !== "{}")) return undefined;
  if (inner.length !== 1 || expanded.slice(start, end + 1).some((arg) => !args.includes(arg) || arg.isDynamic))
    return undefined;
  const own = expanded.toSpliced(start, end - start + 1, literal("-print"));
  const reading = read(own);
  // As the value of a test, `-exec` starts no action.
  if (reading?.uses.some(({ index }) => index === start)) return undefined;
  const reader = command.map((arg) => (arg.text === "{}" ? STAND_IN : arg));
  return { listing: listingOf(reading), own, reader, manglesNames: false };
}

function xargsBatch(unit: Unit, read: Batches["read"]): Batch | undefined {
  const command = unit.inner[0]?.args.filter((arg) => arg !== ANYTHING) ?? [];
  const options = unit.args.slice(1, -command.length).map(({ text }) => ` ${text}`);
  if (unit.expanded !== unit.args || !XARGS_OPTIONS.test(options.join(""))) return undefined;
  if (options.some((word) => word.includes(" ", 1))) return undefined;
  const replaces = options.some((word) => word.startsWith(" -I"));
  if (replaces && command.pop()?.text !== "{}") return undefined;
  const { feeder } = unit;
  const splitsAtNul = options.some((word) => /^ (?:-\w*0|--null)/.test(word) && !/^ -[nL]/.test(word));
  // It would take several lines for one name, which no walk has seen.
  if (splitsAtNul && !endsNamesWithNul(feeder && read(feeder.expanded))) return undefined;
  const isDelimited = splitsAtNul && feeder?.args[0]?.text === "find";
  const listing = listingInto(unit, ({ expanded }) => read(expanded));
  return { listing, own: undefined, reader: [...command, STAND_IN], manglesNames: !isDelimited };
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
    const program = unit.args[0]?.text;
    // A wrapper inside the batch is not looked into.
    if (unit.inner.some(({ prefixed, inner }) => prefixed.length + inner.length > 0)) return undefined;
    const batch =
      program === "find" ? findBatch(unit, this.read) : program === "xargs" ? xargsBatch(unit, this.read) : undefined;
    if (!batch?.listing || unit.directories.lost || batch.reader.some(({ text }) => text.includes("{}")))
      return undefined;
    if (batch.listing.folders.some((folder) => /^[-+@]/.test(folder))) return undefined;
    // Two names show a reader that would write to its second operand.
    const withNames = batch.reader.flatMap((arg) => (arg === STAND_IN ? [arg, arg] : arg));
    const reading = this.read(withNames);
    if (!reading || reading.profile.traits & Trait.Git || reading.profile.onlyWithinRoots) return undefined;
    const showsContent = !(traitsOf(reading) & Trait.NoContent);
    const takesFile = ({ index, role, isOperand }: ProfileReading["uses"][number]): boolean =>
      withNames[index] !== STAND_IN || (isOperand && (role === Role.Path || (role === Role.Text && !showsContent)));
    if (!reading.uses.every(takesFile)) return undefined;

    const needsPlainNames = batch.manglesNames && (showsContent || !TAKES_ANY_WORD.has(withNames[0]?.text ?? ""));
    const passes = (name: string, path: string): boolean =>
      !(needsPlainNames && MANGLED.test(name)) && (!showsContent || this.#isFreelyRead(path, locator));
    if ((needsPlainNames || showsContent) && !everyFile(batch.listing, unit, locator, passes)) return undefined;
    // With no input GNU xargs still runs its command once.
    return [withNames, batch.own ?? batch.reader.slice(0, -1)];
  }

  #isFreelyRead(path: string, locator: Locator): boolean {
    const location = locator.locate(path);
    // What lies beyond a link to a folder has not been looked at.
    if (path.includes(UNDECODABLE) || (location.kind === "directory" && locator.kind(path) === "link")) return false;
    const votes: Vote[] = [];
    this.#paths.judge(votes, location, "read", locator);
    return votes.every(({ action }) => action === undefined || action === "allow");
  }
}

/** Tests all that a listing may name, and all inside that. Too many names fail. */
function everyFile(
  { folders, ending }: Listing,
  { directories }: Unit,
  locator: Locator,
  passes: (name: string, path: string) => boolean,
): boolean {
  const { paths, disk } = locator.place;
  let namesLeft = MOST_NAMES;
  const walk = (name: string, path: string, isListed: boolean): boolean => {
    if (isListed && !passes(name, path)) return false;
    const kind = locator.kind(path);
    if (kind !== "directory") return kind !== "unknown";
    const names = disk.list(path);
    namesLeft -= names.length;
    return (
      namesLeft >= 0 &&
      names.every(
        (entry) =>
          !entry.includes(UNDECODABLE) &&
          // Some listers leave out the `./` that keeps a name from being an option.
          walk(name === "." ? entry : `${name}/${entry}`, paths.join(path, entry), isListed || entry.endsWith(ending)),
      )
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
