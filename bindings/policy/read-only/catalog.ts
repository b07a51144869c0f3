// The profiles that a config turns on, in the order that they are tried.
import type { Kernel } from "../../kernel/kernel.ts";
import { isSafe, option, ProfileTable, type Reading, Role, Syntax } from "../../kernel/profile-table.ts";
import type { Arg } from "../../shell/arguments.ts";
import type { CustomProfile, Settings } from "../config/schema.ts";
import { AWK } from "./awk.ts";
import { BUILTINS } from "./builtins.ts";
import { GIT } from "./git.ts";
import { withoutHarmlessOptions } from "./git-options.ts";
import { GIT_QUERIES } from "./git-queries.ts";
import { type Profile, profile } from "./profile.ts";
import { SEARCH } from "./search.ts";
import { SED } from "./sed.ts";
import { SMALL_TOOLS } from "./small-tools.ts";
import { SYSTEM_QUERIES } from "./system.ts";
import { TEXT } from "./text.ts";

export type ProfileReading = Reading<Profile, Arg>;
type ReadOnlySettings = Settings["workingDirectory"];

/** Of two profiles for one command, the wider comes first. */
export const BUILT_IN: readonly Profile[] = [
  ...SEARCH,
  ...GIT_QUERIES,
  ...GIT,
  ...TEXT,
  ...SYSTEM_QUERIES,
  SED,
  ...AWK,
  ...SMALL_TOOLS,
  ...BUILTINS,
];
export const CUSTOM_GROUP = "readOnly.commands";

const ROLES = { paths: Role.Path, pattern: Role.Text, script: Role.Script };

function fromObject(custom: CustomProfile): Profile {
  const { argv, roles, safeOptions, unsafeOptions, nonFileValueOptions } = custom;
  const scripts = custom.script.map((source) => new RegExp(`^(?:${source})$`));
  const listed = [...new Set([...safeOptions, ...nonFileValueOptions])];
  return profile(CUSTOM_GROUP, argv, custom.reason ?? "listed in the config", {
    roles: roles.map((role) => ROLES[role]),
    syntax: Syntax.Permuted,
    allowList: custom.optionPolicy === "allow-list",
    options: [
      option.unsafe(unsafeOptions),
      ...listed.map((name) => option.listed(name, safeOptions.includes(name), nonFileValueOptions.includes(name))),
    ],
    acceptsScript: (script) => scripts.some((pattern) => pattern.test(script)),
    needsScript: roles.includes("script"),
    onlyWithinRoots: custom.onlyWithinRoots,
  });
}

function compile(
  kernel: Kernel,
  profiles: readonly Profile[],
  unsafeOptions: readonly string[],
): ProfileTable<Profile> {
  const unsafe = option.unsafe(unsafeOptions);
  // A program that takes every word as text has no options to find, unless the user names some.
  const syntaxOf = ({ syntax }: Profile) =>
    syntax === Syntax.Inert && unsafeOptions.length > 0 ? Syntax.Permuted : syntax;
  return new ProfileTable(
    kernel,
    profiles.map((entry) => ({ ...entry, syntax: syntaxOf(entry), options: [...entry.options, unsafe] })),
  );
}

/** A group that is off still says which arguments are paths, but must not hide a profile that is on. */
export function compileBuiltIn(
  kernel: Kernel,
  { profiles, unsafeOptions }: ReadOnlySettings["readOnly"],
): ProfileTable<Profile> {
  const isOn = ({ group }: Profile): boolean => profiles.some((name) => name === group);
  return compile(kernel, [...BUILT_IN.filter(isOn), ...BUILT_IN.filter((entry) => !isOn(entry))], unsafeOptions);
}

/** A built-in profile that also takes the options, operands and scripts that an entry of the config vouches for. */
function widen(builtIn: Profile, entry: Profile): Profile {
  const declared = new Set(builtIn.options.flatMap(({ names }) => names));
  const spelled = entry.argv.slice(builtIn.argv.length).filter((word) => word.startsWith("-"));
  const added = [option.flag(spelled), ...entry.options.filter(isSafe)]
    .map((options) => ({ ...options, names: options.names.filter((name) => !declared.has(name)) }))
    .filter(({ names }) => names.length > 0);
  const namesSubcommand = entry.argv.length > builtIn.argv.length + spelled.length;
  const takesText = entry.roles.length > 0 && !entry.roles.includes(Role.Path);
  const hasNoOperands = (builtIn.roles[0] ?? Role.Forbidden) === Role.Forbidden;
  const roles = hasNoOperands && (takesText || namesSubcommand) ? entry.roles : builtIn.roles;
  if (added.length === 0 && roles === builtIn.roles && !entry.needsScript) return builtIn;
  return {
    ...builtIn,
    roles,
    options: [...builtIn.options, ...added],
    acceptsScript: (script) => builtIn.acceptsScript(script) || entry.acceptsScript(script),
  };
}

function inheriting(kernel: Kernel, entry: Profile): Profile {
  const related = BUILT_IN.filter(({ argv }) => argv.every((word, index) => word === (entry.argv[index] ?? word)));
  const widened = related.map((builtIn) => widen(builtIn, entry));
  const isSame = widened.every((profile, index) => profile === related[index]);
  return isSame ? entry : { ...entry, widened: new ProfileTable(kernel, widened) };
}

/** Reads `git --no-pager log` as `git log`. */
export function readPastOptions(table: ProfileTable<Profile>, args: readonly Arg[]): ProfileReading | undefined {
  const reading = table.read(args);
  const plain = reading ? undefined : withoutHarmlessOptions(args);
  return plain ? table.read(plain) : reading;
}

export class Catalog {
  readonly #groups: ReadonlySet<string>;
  readonly #custom: ProfileTable<Profile>;
  readonly #listed: ProfileTable<Profile>;

  constructor(kernel: Kernel, { readOnly, readOnlyCommands }: ReadOnlySettings) {
    const custom = readOnly.commands.map((entry) =>
      typeof entry === "string" ? profile(CUSTOM_GROUP, entry, "listed in the config") : fromObject(entry),
    );
    const listed = readOnlyCommands.map((entry) => profile("readOnlyCommands", entry, "listed as read-only"));
    this.#groups = new Set(readOnly.profiles);
    this.#custom = compile(
      kernel,
      custom.map((entry) => inheriting(kernel, entry)),
      readOnly.unsafeOptions,
    );
    this.#listed = compile(
      kernel,
      listed.map((entry) => inheriting(kernel, entry)),
      readOnly.unsafeOptions,
    );
  }

  /** `builtIn` is the command as a built-in profile reads it, whether or not its group is on. */
  read(args: readonly Arg[], builtIn: ProfileReading | undefined): ProfileReading | undefined {
    const custom = readPastOptions(this.#custom, args);
    if (custom && this.#isOn(custom, args)) return custom;
    if (builtIn && this.has(builtIn.profile.group) && this.#isOn(builtIn, args)) return builtIn;
    const listed = readPastOptions(this.#listed, args);
    return listed && this.#isOn(listed, args) ? listed : undefined;
  }

  has(group: string): boolean {
    return this.#groups.has(group);
  }

  #isOn(reading: ProfileReading, args: readonly Arg[]): boolean {
    return reading.args === args || this.has("vcs-queries");
  }
}
