// Whether a command is exempt as read-only, and which paths it names.
import type { Kernel } from "../../kernel/kernel.ts";
import { Cancel, type ProfileTable, Role } from "../../kernel/profile-table.ts";
import type { Locator } from "../../shell/disk.ts";
import { onlyWraps, type Unit } from "../../shell/unit.ts";
import type { Settings } from "../config/schema.ts";
import type { Basis } from "../decision.ts";
import type { PathJudge } from "../path-judge.ts";
import { addGuessedPaths, addProfilePaths, type PathUse, reading as readOf } from "../path-uses.ts";
import { Batches } from "./batches.ts";
import { Catalog, CUSTOM_GROUP, compileBuiltIn, type ProfileReading, readPastOptions } from "./catalog.ts";
import { folderIn } from "./git-options.ts";
import { type Profile, Trait } from "./profile.ts";
import { movedTo, readRepositories } from "./repository.ts";
import { SearchCheck, showsOnlyNamed } from "./searches.ts";

export interface Exemption {
  /** The profile that exempts the command, if one does. */
  readonly basis: Basis | undefined;
  /** Only the project's config exempts it. */
  readonly isProjects: boolean;
  readonly cancel: string | undefined;
  readonly paths: PathUse[];
  /** It also answers for the commands inside a wrapper, and for their paths. */
  readonly coversInner?: true;
}

type ReadOnlySettings = Settings["workingDirectory"];

const CAUSES: Readonly<Record<Cancel, string>> = {
  [Cancel.None]: "",
  [Cancel.UnsafeOption]: "unsafe-option",
  [Cancel.OptionNotAllowed]: "option-not-allowed",
  [Cancel.UnexpectedArgument]: "unexpected-arg",
  [Cancel.OptionPathValue]: "option-path-value",
  [Cancel.DynamicArgument]: "dynamic-arg",
};
const NO_PROGRAM: Basis = { kind: "profile", name: "no program", group: "shell", reason: "runs nothing" };
const BATCH: Basis = { kind: "profile", name: "batch", group: "batch", reason: "hands harmless files to a reader" };
/** bash opens a connection for these. */
const NETWORK = /^\/dev\/(?:tcp|udp)\//;

/** Why the arguments are not ones that the profile vouches for. */
function argumentCancel({ profile, cancel, uses, args }: ProfileReading): string | undefined {
  if (cancel)
    return cancel.cause === Cancel.DynamicArgument ? "dynamic-arg" : `${CAUSES[cancel.cause]}:${cancel.subject}`;
  const { refuses, refusesOperand } = profile;
  const refused = refuses && args.find((arg, index) => index >= profile.argv.length && refuses(arg, index, args));
  if (refused) return `option-not-allowed:${refused.text}`;
  let scripts = 0;
  for (const { role, index, value, isOperand } of uses) {
    if (isOperand && refusesOperand?.test(value)) return `option-not-allowed:${value}`;
    if (role !== Role.Script) continue;
    if (args[index]?.isDynamic) return "dynamic-arg";
    if (!profile.acceptsScript(value)) return "script-not-allowed";
    scripts++;
  }
  return profile.needsScript && scripts === 0 ? "script-not-allowed" : undefined;
}

/** What the shell does around the program, whichever it is. */
function shellCancel({ steering, secret, mayBeRedefined, redirects }: Unit): string | undefined {
  if (steering[0]) return `unsafe-assignment:${steering[0].text.replace(/\+?=.*/s, "")}`;
  if (secret) return `secret-variable:${secret}`;
  if (mayBeRedefined) return "shell-altered";
  return redirects.some(({ target }) => NETWORK.test(target.text)) ? "network-redirect" : undefined;
}

/** What is known of a program still holds when the config lists it again. */
function inheritedCancel(reading: ProfileReading, builtIn: ProfileReading | undefined): string | undefined {
  if (!builtIn || builtIn === reading) return undefined;
  return argumentCancel(reading.profile.widened?.read(builtIn.args) ?? builtIn);
}

/** A built-in profile knows the paths better than a name in a list does, but a profile of the user's may add some. */
function addNamedPaths(
  paths: PathUse[],
  reading: ProfileReading | undefined,
  builtIn: ProfileReading | undefined,
): void {
  if (builtIn) addProfilePaths(paths, builtIn);
  if (reading && (!builtIn || reading.profile.group === CUSTOM_GROUP)) addProfilePaths(paths, reading);
}

/** Where `git -C` leads, among the options that a reading has skipped. */
function folderOf({ expanded }: Unit, reading: ProfileReading | undefined, { place }: Locator): string | undefined {
  const skipped = reading ? expanded.length - reading.args.length : 0;
  return skipped > 0 ? folderIn(expanded.slice(1, skipped + 1), place.paths) : undefined;
}

/** Whether it reads the directory that it runs in, and that may be another one than the workspace. */
function readsElsewhere({ profile, traits, uses }: ProfileReading, unit: Unit, cwd: string): boolean {
  const { known, lost } = unit.directories;
  if (!((profile.traits | traits) & Trait.ReadsHere) || (known.length === 1 && known[0] === cwd && !lost)) return false;
  if (profile.traits & Trait.Git) return true;
  if (profile.traits & Trait.PrefersPipe && unit.readsPipe && !(traits & Trait.NoContent)) return false;
  return !uses.some(({ role, isOperand }) => role === Role.Path && isOperand);
}

export class Exemptions {
  readonly #builtIn: ProfileTable<Profile>;
  readonly #users: Catalog;
  readonly #merged: Catalog | undefined;
  readonly #paths: PathJudge;
  readonly #searches: SearchCheck;
  readonly #batches: Batches;
  readonly #offBecause: string | undefined;

  /** `merged` is given if a project changes the user's settings, and `offBecause` if no name can be trusted. */
  constructor(
    kernel: Kernel,
    paths: PathJudge,
    user: ReadOnlySettings,
    merged: ReadOnlySettings | undefined,
    offBecause: string | undefined,
  ) {
    this.#builtIn = compileBuiltIn(kernel, (merged ?? user).readOnly);
    this.#users = new Catalog(kernel, user);
    this.#merged = merged && new Catalog(kernel, merged);
    this.#paths = paths;
    this.#searches = new SearchCheck(paths, (unit) => this.#builtIn.read(unit.expanded));
    this.#batches = new Batches(paths, (args) => this.#builtIn.read(args));
    this.#offBecause = offBecause;
  }

  /** `written` is a real file that the command's output is redirected to. */
  examine(unit: Unit, written: string | undefined, locator: Locator): Exemption {
    const paths: PathUse[] = [];
    const around =
      (written && `redirect-write:${written}`) ?? shellCancel(unit) ?? (this.#offBecause && "shell-altered");
    if (unit.args.length === 0)
      return { basis: around ? undefined : NO_PROGRAM, isProjects: false, cancel: around, paths };
    const batch = unit.inner.length > 0 && !around ? this.#examineBatch(unit, locator) : undefined;
    if (batch) return batch;

    const builtIn = readPastOptions(this.#builtIn, unit.expanded);
    const users = this.#users.read(unit.expanded, builtIn);
    const usersCancel = this.#inspect(paths, users, builtIn, unit, locator);
    // The paths that the user's profiles find are judged whatever the project's say, and a cancel of theirs stands.
    const reading = this.#merged ? this.#merged.read(unit.expanded, builtIn) : users;
    const own = reading && reading !== users ? this.#inspect(paths, reading, builtIn, unit, locator) : undefined;
    const cancel = reading && (usersCancel ?? own ?? around);
    if (!reading || cancel) return { basis: undefined, isProjects: false, cancel, paths };
    const { name, group, reason } = reading.profile;
    return { basis: { kind: "profile", name, group, reason }, isProjects: !users, cancel, paths };
  }

  /** False for any command that is not known well enough to tell. */
  showsOnlyNamed(unit: Unit, locator: Locator): boolean {
    const isPlain = unit.steering.length === 0 && !unit.mayBeRedefined && !this.#offBecause;
    const reading = isPlain ? this.#builtIn.read(unit.expanded) : undefined;
    return reading !== undefined && showsOnlyNamed(unit, reading, locator);
  }

  operandsReadBy({ expanded }: Unit): string[] {
    const uses = this.#builtIn.read(expanded)?.uses ?? [];
    return uses.flatMap(({ role, isOperand, value }) => (role === Role.Path && isOperand ? value : []));
  }

  #examineBatch(unit: Unit, locator: Locator): Exemption | undefined {
    const isOn = this.#users.has("batch") && (this.#merged?.has("batch") ?? true);
    const parts = (isOn && onlyWraps(unit) ? this.#batches.commandsOf(unit, locator) : undefined)?.map((args) =>
      this.examine(
        { ...unit, args, expanded: args, inner: [], opaque: undefined, readsPipe: false },
        undefined,
        locator,
      ),
    );
    if (!parts?.every(({ basis, isProjects }) => basis && !isProjects)) return undefined;
    return {
      basis: BATCH,
      isProjects: false,
      cancel: undefined,
      paths: parts.flatMap(({ paths }) => paths),
      coversInner: true,
    };
  }

  /** Adds the paths that a reading finds, and returns why it does not exempt the command. */
  #inspect(
    paths: PathUse[],
    reading: ProfileReading | undefined,
    builtIn: ProfileReading | undefined,
    unit: Unit,
    locator: Locator,
  ): string | undefined {
    const folder = folderOf(unit, builtIn ?? reading, locator);
    const moved = folder === undefined ? unit : movedTo(folder, unit, locator);
    const first = paths.length;
    addNamedPaths(paths, reading, builtIn);
    if (builtIn && readsElsewhere(builtIn, moved, locator.place.cwd)) paths.push(readOf("."));
    const isBare = builtIn && builtIn.profile.traits & Trait.Git && readRepositories(paths, builtIn, moved, locator);
    if (folder !== undefined) {
      for (const use of paths.splice(first)) paths.push({ ...use, path: locator.place.paths.place(folder, use.path) });
    }

    const cancel = reading && (argumentCancel(reading) ?? inheritedCancel(reading, builtIn));
    // A profile says nothing of a use that it does not vouch for, which may well write.
    if (!reading || (cancel && cancel !== "dynamic-arg")) addGuessedPaths(paths, unit, locator);
    if (!reading || cancel) return cancel;

    const isConfined = reading.profile.onlyWithinRoots || builtIn?.profile.onlyWithinRoots;
    const outside = isConfined ? this.#rootsCancel(reading, moved, locator) : undefined;
    if (outside) return outside;
    // git obeys the config of the repository that it finds there.
    const entersFolder = folder !== undefined && reading.args !== unit.expanded;
    if (entersFolder && !this.#staysInside(folder, unit, locator)) return "outside-roots";
    return isBare ? "bare-repository" : builtIn && this.#searches.cancel(moved, builtIn, locator);
  }

  #rootsCancel({ uses, args }: ProfileReading, unit: Unit, locator: Locator): string | undefined {
    const targets = uses.filter(({ role, value }) => role === Role.Path && value !== "-");
    if (targets.length === 0) return "no-path-target";
    if (targets.some(({ index }) => args[index]?.isDynamic)) return "dynamic-arg";
    return targets.every(({ value }) => this.#staysInside(value, unit, locator)) ? undefined : "outside-roots";
  }

  #staysInside(target: string, { directories }: Unit, locator: Locator): boolean {
    return directories.known.every((directory) =>
      this.#paths.isInside(locator.locate(locator.place.paths.place(directory, target)).real, locator),
    );
  }
}
