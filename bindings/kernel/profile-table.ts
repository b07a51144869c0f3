// Descriptions of programs' arguments in the kernel, and what the kernel reads from a command with them.
import { Address, Argument, ArgumentFlag, Cancel, Field, Option, Outcome, Role, Syntax } from "../../kernel/layout.ts";
import type { Flagged, Kernel } from "./kernel.ts";

export { ArgumentFlag, Cancel, Role, Syntax };

export interface Options {
  readonly names: readonly string[];
  readonly entry: number;
}

export interface Grammar {
  readonly argv: readonly string[];
  /** The operands' roles in order; the last takes the rest. */
  readonly roles: readonly Role[];
  readonly syntax: Syntax;
  /** Cancel on any option that is not declared safe. */
  readonly allowList: boolean;
  readonly options: readonly Options[];
}

export interface Use {
  readonly index: number;
  readonly role: Role;
  /** The argument, less the name of an option that it is attached to. */
  readonly value: string;
  /** Otherwise it is an option's value. */
  readonly isOperand: boolean;
}

export interface Reading<Profile, Word = Flagged> {
  readonly profile: Profile;
  readonly args: readonly Word[];
  readonly uses: readonly Use[];
  /** The traits of the options that were given. */
  readonly traits: number;
  readonly cancel: { readonly cause: Cancel; readonly index: number; readonly subject: string } | undefined;
}

type Names = string | readonly string[];

function options(names: Names, flags: number, traits = 0): Options {
  const list = typeof names === "string" ? names.trim().split(/\s+/) : names;
  return { names: list, entry: flags | (traits << Option.TraitShift) };
}

/** The kinds of option. A string holds names separated by white space. */
export const option = {
  unsafe: (names: Names) => options(names, Option.Unsafe | Option.Prefix),
  flag: (names: Names, traits = 0) => options(names, Option.Safe, traits),
  /** Takes a value that is not a file. */
  text: (names: Names, traits = 0) => options(names, Option.Safe | Option.Value | Role.Text, traits),
  /** May have such a value attached, and never takes the next word. */
  attached: (names: Names, traits = 0, role = Role.Text) =>
    options(names, Option.Safe | Option.Attached | role, traits),
  value: (names: Names, role: Role, traits = 0) => options(names, Option.Safe | Option.Value | role, traits),
  file: (names: Names) => options(names, Option.Safe | Option.Value | Role.Path),
  /** Takes a name and then a value. */
  pair: (names: Names, role: Role) => options(names, Option.Safe | Option.Pair | role),
  /** Takes the place of the first operand. With a role, it has a value. */
  first: (names: Names, role = Role.None, traits = 0) =>
    options(names, Option.Safe | Option.FillsFirst | (role === Role.None ? 0 : Option.Value | role), traits),
  /** As a user lists it: it also stands for longer options that start the same way. */
  listed: (name: string, safe: boolean, takesText: boolean) =>
    options([name], Option.Prefix | (safe ? Option.Safe : 0) | (takesText ? Option.Value | Role.Text : 0)),
};

export function isSafe({ entry }: Options): boolean {
  return (entry & Option.Safe) !== 0;
}

export class ProfileTable<Profile extends Grammar> {
  readonly #kernel: Kernel;
  readonly #address: number;
  readonly #profiles: readonly Profile[];
  /** By program, the profiles that no command has needed yet. */
  readonly #waiting = new Map<string | undefined, number[]>();

  /** The first profile whose `argv` a command starts with is the one that reads it. */
  constructor(kernel: Kernel, profiles: readonly Profile[]) {
    this.#kernel = kernel;
    this.#address = kernel.exports.createProfileTable();
    this.#profiles = profiles;
    for (const [id, { argv }] of profiles.entries()) {
      if (!this.#waiting.get(argv[0])?.push(id)) this.#waiting.set(argv[0], [id]);
    }
  }

  #add(id: number, { argv, roles, syntax, allowList, options }: Profile): void {
    const kernel = this.#kernel;
    kernel.writeArguments([
      ...argv.map((text) => ({ text, flags: 0 })),
      ...roles.map((flags) => ({ text: "", flags })),
    ]);
    const address = kernel.exports.addProfile(this.#address, id, argv.length, roles.length, syntax, allowList);
    const names = options.flatMap(({ names, entry }) => names.map((text) => ({ text, flags: entry })));
    kernel.writeArguments(names);
    kernel.exports.addOptions(address, names.length);
  }

  read<Word extends Flagged>(args: readonly Word[]): Reading<Profile, Word> | undefined {
    const waiting = this.#waiting.get(args[0]?.text);
    if (!waiting) return undefined;
    if (waiting.length > 0) for (const id of waiting.splice(0)) this.#add(id, this.#profiles[id] as Profile);
    const kernel = this.#kernel;
    kernel.writeArguments(args);
    const id = kernel.exports.checkProfile(this.#address, args.length);
    if (id < 0) return undefined;

    const uses: Use[] = [];
    const { integers } = kernel;
    for (let index = 1; index < args.length; index++) {
      const record = Address.Records / 4 + index * Field.Count;
      const role = integers[record + Argument.Role] as Role;
      if (role === Role.None) continue;
      const { text } = args[index] as Flagged;
      const start = integers[record + Argument.ValueStart] as number;
      uses.push({ index, role, value: start > 0 ? text.slice(start) : text, isOperand: start < 0 });
    }
    const profile = this.#profiles[id] as Profile;
    return { profile, args, uses, traits: kernel.lane(Outcome.Traits), cancel: this.#cancel(args) };
  }

  #cancel(args: readonly Flagged[]): Reading<Profile>["cancel"] {
    const cause = this.#kernel.lane(Outcome.Cancel);
    if (cause === Cancel.None) return undefined;
    const index = this.#kernel.lane(Outcome.CancelArgument);
    const start = this.#kernel.lane(Outcome.CancelStart);
    const part = (args[index] as Flagged).text.slice(start, this.#kernel.lane(Outcome.CancelEnd));
    return { cause, index, subject: start > 0 ? `-${part}` : part };
  }
}
