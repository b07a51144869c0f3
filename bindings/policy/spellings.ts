// The ways to write one command that rules are matched against.
import { HOLE } from "../kernel/kernel.ts";
import { ArgumentFlag } from "../kernel/profile-table.ts";
import { type Arg, literal, programName } from "../shell/arguments.ts";
import type { Unit } from "../shell/unit.ts";
import type { Wrappers } from "../shell/wrappers.ts";

const MOST_HOLES = 8;

export function textOf(args: readonly Arg[]): string {
  let text = args[0]?.text ?? "";
  for (let index = 1; index < args.length; index++) text += ` ${(args[index] as Arg).text}`;
  return text;
}

/** Without needless quotes, redirects, harmless assignments or transparent prefixes. */
export function plainSpelling({ steering, args }: Unit): string {
  let text = "";
  for (const { plain } of steering)
    if (plain.includes("=") && !args.some((arg) => arg.plain === plain)) text += `${plain} `;
  for (const { plain } of args) text += `${plain} `;
  return text.slice(0, -1);
}

/** The unit's program, if that is the first word of its every spelling and disguise. */
export function soleFirstWord({ text, args, opaque, steering, prefixed }: Unit): string | undefined {
  const program = args[0];
  if (!program || opaque !== undefined || steering.length + prefixed.length > 0) return undefined;
  const name = program.text;
  const isFirst = (text.length === name.length || text[name.length] === " ") && text.startsWith(name);
  return isFirst && program.plain === name && programName(name) === name ? name : undefined;
}

/** The program by its base name, and git without its global options. */
export function undisguised(args: readonly Arg[], wrappers: Wrappers): readonly Arg[] {
  const program = args[0];
  if (!program) return args;
  const name = programName(program.text);
  const renamed = name === program.text ? args : args.with(0, literal(name));
  return name === "git" ? wrappers.withoutGitOptions(renamed) : renamed;
}

/** An undisguised command with its base name as it was written, where that differs: `Rscript`, not `rscript`. */
export function withOwnCase(bare: readonly Arg[], args: readonly Arg[]): readonly Arg[] | undefined {
  if (bare === args) return undefined;
  const name = (args[0] as Arg).text.split(/[/\\]/).at(-1) as string;
  return name === bare[0]?.text ? undefined : bare.with(0, literal(name));
}

/** The command with holes to fill. A word that splits may vanish, so its hole takes the space before it too. */
export function openWords(args: readonly Arg[]): string[] {
  const words: string[] = [];
  let holes = 0;
  for (const { text, flags, isDynamic } of args) {
    if (isDynamic && ++holes > MOST_HOLES) return [...words.slice(0, -1), words.at(-1) + HOLE];
    const mayVanish =
      flags & ArgumentFlag.Splits && text.startsWith(HOLE) && words.length > 0 && !words.at(-1)?.startsWith("-");
    if (mayVanish) words.push(words.pop() + text);
    else words.push(text);
  }
  return words;
}
