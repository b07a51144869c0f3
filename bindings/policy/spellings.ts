// The ways to write one command that rules are matched against.
import { HOLE } from "../kernel/kernel.ts";
import { ArgumentFlag } from "../kernel/profile-table.ts";
import { type Arg, literal, programName } from "../shell/arguments.ts";
import type { Unit } from "../shell/unit.ts";
import type { Wrappers } from "../shell/wrappers.ts";

const MOST_HOLES = 8;

function mayVanish({ text, flags }: Arg): boolean {
  return (flags & ArgumentFlag.Splits) !== 0 && text.startsWith(HOLE);
}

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

/** The first words of a text, as far as they are known. */
export interface Opening {
  readonly first: string;
  readonly second: string | undefined;
}

/** Whether an argument is written just as the program gets it, and is a whole word here and in `openWords`. */
function standsAt(written: string, start: number, { text, wordFlags }: Arg, next: Arg | undefined): boolean {
  const end = start + text.length;
  const isWhole = (end === written.length || written[end] === " ") && !(next && mayVanish(next));
  // A disguise leaves out git's options, and moves flags.
  return wordFlags === 0 && text[0] !== "-" && isWhole && written.startsWith(text, start);
}

/** The words that every spelling and disguise of a unit opens with. */
export function openingOf({ text, args, opaque, steering, prefixed }: Unit): Opening | undefined {
  const program = args[0];
  if (!program || opaque !== undefined || steering.length + prefixed.length > 0) return undefined;
  const first = program.text;
  const next = args[1];
  if (!standsAt(text, 0, program, next) || programName(first) !== first) return undefined;
  const isFixed = next !== undefined && standsAt(text, first.length + 1, next, args[2]);
  return { first, second: isFixed ? next.text : undefined };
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
  for (const arg of args) {
    const { text, isDynamic } = arg;
    if (isDynamic && ++holes > MOST_HOLES) return [...words.slice(0, -1), words.at(-1) + HOLE];
    if (mayVanish(arg) && words.length > 0 && !words.at(-1)?.startsWith("-")) words.push(words.pop() + text);
    else words.push(text);
  }
  return words;
}
