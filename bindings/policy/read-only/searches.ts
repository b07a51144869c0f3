// Searches and diffs print files that they do not name. That is harmless only while each line can be traced to its file.
import { HOLE } from "../../kernel/kernel.ts";
import { Role } from "../../kernel/profile-table.ts";
import type { Locator } from "../../shell/disk.ts";
import type { Unit } from "../../shell/unit.ts";
import type { PathJudge } from "../path-judge.ts";
import type { ProfileReading } from "./catalog.ts";
import { Trait, traitsOf } from "./profile.ts";

/** Lines that each start with a file's name, or a diff. */
export type Content = "lines" | "diff";

const LONGEST_PIPELINE = 16;
const MOST_SAMPLES = 64;
/** `revision:path`, but not a range. */
const IN_REVISION = /^(?!.*[^:/]\.\.|\.\.)[^:{]+:(.*)$/s;
const PATHSPEC = /^:|[*?[\\]/;

function isFileEverywhere(path: string, { directories }: Unit, locator: Locator): boolean {
  if (path.includes(HOLE) || directories.lost) return false;
  return directories.known.every(
    (directory) => locator.locate(locator.place.paths.place(directory, path)).kind === "file",
  );
}

/** Whether it reads only files that it names, which are judged one by one. */
function namesEveryFile(unit: Unit, reading: ProfileReading, locator: Locator): boolean {
  const isGit = (reading.profile.traits & Trait.Git) !== 0;
  const dashes = isGit ? reading.args.findIndex(({ text }) => text === "--") : -1;
  const operands = reading.uses.filter(
    ({ role, index, isOperand }) => isOperand && index > dashes && (role === Role.Path || role === Role.Revision),
  );
  // git matches a pathspec's wildcards itself.
  if (traitsOf(reading) & Trait.Widens || (isGit && operands.some(({ value }) => PATHSPEC.test(value)))) return false;
  if (operands.length === 0) return (reading.profile.traits & Trait.PrefersPipe) !== 0 && unit.readsPipe;
  const subcommand = reading.profile.argv[1] ?? "";
  return operands.every(({ value }) => {
    const path = isGit && dashes < 0 ? IN_REVISION.exec(value)?.[1] : undefined;
    if (path !== undefined && subcommand === "show") return true;
    return isFileEverywhere(path !== undefined && subcommand === "diff" ? path : value, unit, locator);
  });
}

/** A diff of two folders in history has names that start from there. */
function comparesSubtrees({ profile, uses }: ProfileReading): boolean {
  return (
    profile.argv[1]?.startsWith("diff") === true &&
    uses.some(({ value, isOperand }) => isOperand && /^[^:]+:/.test(value))
  );
}

/** What a command prints from files that it does not name. */
function contentOf(reading: ProfileReading): Content | undefined {
  const traits = traitsOf(reading);
  if (traits & Trait.NoContent) return undefined;
  if (traits & Trait.Searches) return "lines";
  return traits & Trait.Patch || (traits & Trait.PatchByDefault && !(traits & Trait.Summary)) ? "diff" : undefined;
}

/** Whether all that it prints is certain to come from files that it names, or from its input. */
export function showsOnlyNamed(unit: Unit, reading: ProfileReading, locator: Locator): boolean {
  if (reading.cancel || reading.args.some(({ isDynamic }) => isDynamic)) return false;
  return !contentOf(reading) || namesEveryFile(unit, reading, locator);
}

/** Names that a filter such as `*.{env,pem}` is aimed at. */
export function samplesOf(filter: string): string[] {
  if (filter.startsWith("!")) return [];
  let patterns = [filter];
  for (let round = 0; round < 4; round++) {
    patterns = patterns.slice(0, MOST_SAMPLES).flatMap((pattern) => {
      const [, before, choices, after] = /^([^{]*)\{([^{}]*)\}(.*)$/s.exec(pattern) ?? [];
      return choices === undefined ? pattern : choices.split(",").map((choice) => before + choice + after);
    });
  }
  return patterns
    .flatMap((pattern) => ["", "x"].map((fill) => pattern.replace(/^(?:\*\*\/|\/)+/, "").replace(/\*+/g, fill)))
    .filter((name) => name !== "");
}

export class SearchCheck {
  readonly #paths: PathJudge;
  readonly #read: (unit: Unit) => ProfileReading | undefined;

  constructor(paths: PathJudge, read: (unit: Unit) => ProfileReading | undefined) {
    this.#paths = paths;
    this.#read = read;
  }

  /** The cause for cancelling the exemption, if the command could show a protected file unnoticed. */
  cancel(unit: Unit, reading: ProfileReading, locator: Locator): string | undefined {
    const traits = traitsOf(reading);
    if (traits & Trait.OpensFolders && !(traits & Trait.NoContent)) return this.#folderCancel(unit, reading, locator);
    const content = contentOf(reading);
    if (!content) return undefined;
    const aimed = reading.uses.find(({ role, value }) => role === Role.Filter && this.#aimsAtProtected(value, locator));
    if (aimed) return `protected-filter:${aimed.value}`;
    const keepsNames =
      !(traits & Trait.HidesNames) && !comparesSubtrees(reading) && this.#reachesAgentWhole(unit, content);
    return keepsNames || namesEveryFile(unit, reading, locator) ? undefined : "content-without-names";
  }

  #folderCancel({ directories }: Unit, { uses }: ProfileReading, locator: Locator): string | undefined {
    const isFolder = (path: string) =>
      directories.known.some(
        (directory) => locator.locate(locator.place.paths.place(directory, path)).kind === "directory",
      );
    return uses.some(({ role, value }) => role === Role.Path && isFolder(value)) ? "content-without-names" : undefined;
  }

  #aimsAtProtected(filter: string, { place }: Locator): boolean {
    return samplesOf(filter).some((name) => {
      const action = this.#paths.onPathSurface([place.paths.join(place.cwd, name)], "read")?.action;
      return action !== undefined && action !== "allow";
    });
  }

  #reachesAgentWhole(unit: Unit, content: Content): boolean {
    let { output } = unit;
    for (let stages = 0; output.kind === "pipe" && stages < LONGEST_PIPELINE; stages++) {
      const reading = output.reader && this.#read(output.reader);
      if (!output.reader || !reading || reading.cancel) return false;
      // A filter that is also given files, or takes its patterns from the pipe, is no plain filter.
      if (reading.uses.some(({ role, value }) => role === Role.Path && !/^\d+$/.test(value))) return false;
      const traits = traitsOf(reading);
      if (traits & Trait.NoContent) return true;
      if (
        traits & (Trait.Cuts | Trait.HidesNames) ||
        !(traits & (content === "diff" ? Trait.KeepsStart : Trait.KeepsLines))
      )
        return false;
      output = output.reader.output;
    }
    return output.kind === "agent";
  }
}
