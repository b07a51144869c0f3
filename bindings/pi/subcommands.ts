// A slash command that is a table of subcommands: running one, and completing it.
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { suggestion } from "../policy/config/source.ts";
import { brief } from "../policy/explain.ts";
import { type Context, tellResult } from "./runtime.ts";

export interface SubcommandOf<Owner> {
  readonly description: string;
  /** Returns what to tell the user. `argument` is the rest of the line. */
  run(owner: Owner, context: ExtensionCommandContext, argument: string): Promise<string> | string;
  /** What the argument may be. */
  complete?(owner: Owner, context: Context, argument: string): { value: string; description?: string | undefined }[];
}

function split(line: string): [name: string, argument: string | undefined] {
  const [, name = "", argument] = /^\s*(\S*)(?:\s+(.*))?$/s.exec(line) ?? [];
  return [name, argument];
}

/** The first in the table runs when none is named. */
export class Subcommands<Owner> {
  readonly #command: string;
  readonly #table: ReadonlyMap<string, SubcommandOf<Owner>>;

  constructor(command: string, table: Readonly<Record<string, SubcommandOf<Owner>>>) {
    this.#command = command;
    this.#table = new Map(Object.entries(table));
  }

  #offers(owner: Owner, context: Context | undefined, line: string) {
    const [name, argument] = split(line);
    if (argument === undefined) {
      const matching = [...this.#table].filter(([candidate]) => candidate.startsWith(name));
      return matching.map(([value, { description }]) => ({ value, label: value, description }));
    }
    const candidates = (context && this.#table.get(name)?.complete?.(owner, context, argument)) ?? [];
    return candidates
      .filter(({ value }) => value.includes(argument))
      .map(({ value, description }) => ({ value: `${name} ${value}`, label: value, description }));
  }

  complete(owner: Owner, context: Context | undefined, line: string) {
    const items = this.#offers(owner, context, line);
    // An open list would take the Enter that is meant to run a finished command.
    return items.length === 0 || items.some(({ value }) => value === line) ? null : items;
  }

  async run(owner: Owner, context: ExtensionCommandContext, line: string): Promise<void> {
    const [name, argument = ""] = split(line);
    const names = [...this.#table.keys()];
    const subcommand = this.#table.get(name || (names[0] as string));
    await tellResult(context, () => {
      if (!subcommand)
        throw new Error(
          `There is no /${this.#command} ${brief(name)}.${suggestion(name, names)} Use: ${names.join(", ")}.`,
        );
      return subcommand.run(owner, context, argument);
    });
  }
}
