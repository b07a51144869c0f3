// Whether a command is exempt as read-only, and which paths it names.
import type { Kernel } from "../../kernel/kernel.ts";
import { Cancel, type ProfileTable, Role } from "../../kernel/profile-table.ts";
import type { Locator } from "../../shell/disk.ts";
import type { Unit } from "../../shell/unit.ts";
import type { Settings } from "../config/schema.ts";
import type { Basis } from "../decision.ts";
import type { PathJudge } from "../path-judge.ts";
import { addGuessedPaths, addProfilePaths, type PathUse } from "../path-uses.ts";
import { BUILT_IN, Catalog, CUSTOM_GROUP, compile, type ProfileReading } from "./catalog.ts";
import { type Profile, Trait } from "./profile.ts";
import { SearchCheck } from "./searches.ts";

export interface Exemption {
  /** The profile that exempts the command, if one does. */
  readonly basis: Basis | undefined;
  /** Only the project's config exempts it. */
  readonly isProjects: boolean;
  readonly cancel: string | undefined;
  readonly paths: PathUse[];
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
/** bash opens a connection for these. */
const NETWORK = /^\/dev\/(?:tcp|udp)\//;

/** Why the arguments are not ones that the profile vouches for. */
function argumentCancel({ profile, cancel, uses }: ProfileReading, { expanded }: Unit): string | undefined {
  if (cancel)
    return cancel.cause === Cancel.DynamicArgument ? "dynamic-arg" : `${CAUSES[cancel.cause]}:${cancel.subject}`;
  const { refuses } = profile;
  const refused =
    refuses && expanded.find((arg, index) => index >= profile.argv.length && refuses(arg, index, expanded));
  if (refused) return `option-not-allowed:${refused.text}`;
  let scripts = 0;
  for (const { role, index, value } of uses) {
    if (role !== Role.Script) continue;
    if (expanded[index]?.isDynamic) return "dynamic-arg";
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

/** git takes a folder that looks like a repository for one, and obeys the config in it. */
function findsBareRepository(directory: string, locator: Locator): boolean {
  const { paths } = locator.place;
  const has = (folder: string, name: string): boolean => locator.kind(paths.join(folder, name)) !== undefined;
  if (has(directory, ".git")) return false;
  for (let folder = locator.locate(directory).real; !has(folder, ".git"); folder = paths.parent(folder)) {
    if (has(folder, "HEAD") && (has(folder, "objects") || has(folder, "commondir"))) return true;
    if (paths.parent(folder) === folder) break;
  }
  return false;
}

export class Exemptions {
  readonly #builtIn: ProfileTable<Profile>;
  readonly #users: Catalog;
  readonly #merged: Catalog | undefined;
  readonly #paths: PathJudge;
  readonly #searches: SearchCheck;
  readonly #offBecause: string | undefined;

  /** `merged` is given if a project changes the user's settings, and `offBecause` if no name can be trusted. */
  constructor(
    kernel: Kernel,
    paths: PathJudge,
    user: ReadOnlySettings,
    merged: ReadOnlySettings | undefined,
    offBecause: string | undefined,
  ) {
    this.#builtIn = compile(kernel, BUILT_IN, (merged ?? user).readOnly.unsafeOptions);
    this.#users = new Catalog(kernel, user);
    this.#merged = merged && new Catalog(kernel, merged);
    this.#paths = paths;
    this.#searches = new SearchCheck(paths, (unit) => this.#builtIn.read(unit.expanded));
    this.#offBecause = offBecause;
  }

  /** `written` is a real file that the command's output is redirected to. */
  examine(unit: Unit, written: string | undefined, locator: Locator): Exemption {
    const paths: PathUse[] = [];
    const around =
      (written && `redirect-write:${written}`) ?? shellCancel(unit) ?? (this.#offBecause && "shell-altered");
    if (unit.args.length === 0)
      return { basis: around ? undefined : NO_PROGRAM, isProjects: false, cancel: around, paths };

    const builtIn = this.#builtIn.read(unit.expanded);
    const users = this.#users.read(unit.expanded, builtIn);
    const usersCancel = this.#inspect(paths, users, builtIn, unit, locator);
    // The paths that the user's profiles find are judged whatever the project's say, and a cancel of theirs stands.
    const reading = this.#merged ? this.#merged.read(unit.expanded, builtIn) : users;
    const own = reading && reading !== users ? this.#inspect(paths, reading, builtIn, unit, locator) : undefined;
    const cancel = reading && (usersCancel ?? own ?? around);
    if (!reading || cancel) return { basis: undefined, isProjects: false, cancel, paths };
    const { argv, group, reason } = reading.profile;
    return { basis: { kind: "profile", name: argv.join(" "), group, reason }, isProjects: !users, cancel, paths };
  }

  /** Adds the paths that a reading finds, and returns why it does not exempt the command. */
  #inspect(
    paths: PathUse[],
    reading: ProfileReading | undefined,
    builtIn: ProfileReading | undefined,
    unit: Unit,
    locator: Locator,
  ): string | undefined {
    // What is known of a program still holds when the config lists it again.
    const known = builtIn !== reading ? builtIn : undefined;
    if (known) addProfilePaths(paths, known, unit.expanded);
    if (reading && !(known && reading.profile.group !== CUSTOM_GROUP)) addProfilePaths(paths, reading, unit.expanded);
    const cancel = reading && (argumentCancel(reading, unit) ?? (known && this.#inheritedCancel(reading, known, unit)));
    // A profile says nothing of a use that it does not vouch for, which may well write.
    if (!reading || (cancel && cancel !== "dynamic-arg")) addGuessedPaths(paths, unit, locator);
    if (!reading || cancel) return cancel;

    if (reading.profile.onlyWithinRoots || known?.profile.onlyWithinRoots)
      return this.#rootsCancel(reading, unit, locator);
    if (!builtIn) return undefined;
    if (
      builtIn.profile.traits & Trait.Git &&
      unit.directories.known.some((directory) => findsBareRepository(directory, locator))
    ) {
      return "bare-repository";
    }
    return this.#searches.cancel(unit, builtIn, locator);
  }

  /** A profile that lists its own options may allow more than the built-in one, but never an unsafe option. */
  #inheritedCancel({ profile }: ProfileReading, builtIn: ProfileReading, unit: Unit): string | undefined {
    const hasOwnOptions = profile.options.length > 1;
    return hasOwnOptions && builtIn.cancel?.cause !== Cancel.UnsafeOption ? undefined : argumentCancel(builtIn, unit);
  }

  #rootsCancel({ uses }: ProfileReading, { directories, expanded }: Unit, locator: Locator): string | undefined {
    const { paths } = locator.place;
    const targets = uses.filter(({ role, value }) => role === Role.Path && value !== "-");
    if (targets.length === 0) return "no-path-target";
    if (targets.some(({ index }) => expanded[index]?.isDynamic)) return "dynamic-arg";
    const isInside = (placed: string): boolean => this.#paths.isInside(locator.locate(placed).real, locator);
    const staysInside = (target: string): boolean =>
      directories.known.every((directory) => isInside(paths.place(directory, target)));
    return targets.every(({ value }) => staysInside(value)) ? undefined : "outside-roots";
  }
}
