// Words as the program will get them, as far as that is known before the command runs.
import { HOLE } from "../kernel/kernel.ts";
import { ArgumentFlag } from "../kernel/profile-table.ts";
import { substitute, type Word, WordFlag } from "../kernel/splitter.ts";

export interface Arg {
  /** With a `HOLE` for each part that is not known. */
  readonly text: string;
  /** `ArgumentFlag`s. */
  readonly flags: number;
  /** Its plainest spelling. */
  readonly plain: string;
  readonly isDynamic: boolean;
  /** `WordFlag`s. */
  readonly wordFlags: number;
}

export interface Variables<Where> {
  /** The value of a variable, if it is certain. */
  valueIn(name: string, where: Where): string | undefined;
  /** Whether the call may have chosen the value. Otherwise it is inherited from the user's environment. */
  isComputed(name: string): boolean;
}

/** Without quotes such a value vanishes, splits or is part of a glob. */
const CHANGES_UNQUOTED = /^$|[ \t\n*?[\]\\]/;
const NEEDS_QUOTES = /[\s|&;()<>\\'"$`]/;

function quote(text: string): string {
  return `'${text.includes("'") ? text.replaceAll("'", "'\\''") : text}'`;
}

export function literal(text: string, flags = 0): Arg {
  return { text, flags, plain: text, isDynamic: false, wordFlags: 0 };
}

/** Any number of unknown words. */
export const ANYTHING: Arg = { ...literal(HOLE, ArgumentFlag.Splits | ArgumentFlag.Computed), isDynamic: true };

export function toArg<Where>(word: Word, variables: Variables<Where>, where: Where): Arg {
  const { value, flags: wordFlags } = word;
  if (wordFlags & WordFlag.Expands) return expanded(word, variables, where);
  const plain = wordFlags & WordFlag.NeedsQuotes ? quote(value) : value;
  return { text: value, flags: 0, plain, isDynamic: false, wordFlags };
}

function expanded<Where>({ source, value, flags: wordFlags }: Word, variables: Variables<Where>, where: Where): Arg {
  if (wordFlags & WordFlag.Pipe) return { text: "/dev/fd/63", flags: 0, plain: source, isDynamic: false, wordFlags };

  let flags = 0;
  let isDynamic = false;
  const text = substitute(value, (name, splits) => {
    const known = variables.valueIn(name, where);
    if (known !== undefined && !(splits && CHANGES_UNQUOTED.test(known))) return known;
    isDynamic = true;
    if (splits || wordFlags & WordFlag.Glob) flags |= ArgumentFlag.Splits;
    if (name === "" || variables.isComputed(name)) flags |= ArgumentFlag.Computed;
    return HOLE;
  });
  const needsQuotes = wordFlags & WordFlag.NeedsQuotes || NEEDS_QUOTES.test(text);
  return { text, flags, plain: isDynamic ? source : needsQuotes ? quote(text) : text, isDynamic, wordFlags };
}

/** The name by which a program is known wherever it lies. macOS and Windows ignore its letter case. */
export function programName(text: string): string {
  if (!/[/\\.A-Z]/.test(text)) return text;
  const name = text.slice(Math.max(text.lastIndexOf("/"), text.lastIndexOf("\\")) + 1);
  return name.toLowerCase().replace(/\.(?:exe|cmd|bat)$/, "");
}
