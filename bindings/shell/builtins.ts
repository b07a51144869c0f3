// What bash's own commands do to the commands after them, and when they evaluate text as code.
import type { Arg } from "./arguments.ts";

export interface Effects {
  readonly assigns: readonly string[];
  /** It may run code that is hidden in a name or a value. */
  readonly reevaluates: boolean;
  /** Afterwards a name may mean another program, and a glob may match more. */
  readonly redefines: boolean;
}

const DECLARES = new Set(["export", "declare", "typeset", "local", "readonly"]);
const READS_INTO = new Set(["read", "mapfile", "readarray", "getopts", "unset", "wait"]);
const REDEFINES = new Set(["source", ".", "eval", "alias", "shopt", "enable", "hash", "trap", "builtin"]);
const TESTS = new Set(["[[", "[", "test"]);
const HAS_EFFECTS = new Set(["printf", "let", "set", ...DECLARES, ...READS_INTO, ...REDEFINES, ...TESTS]);
const ARITHMETIC_TEST = /^-(?:eq|ne|lt|le|gt|ge)$/;
const NAME = /^(?:-[a-z])?([A-Za-z_]\w*)/;
const PLAIN_ASSIGNMENT = /^[A-Za-z_]\w*\+?=(?!\()/;
const NOTHING: Effects = { assigns: [], reevaluates: false, redefines: false };

/** A subscript in a variable's name is arithmetic, which can run a substitution. */
function mayHideCode({ text, isDynamic }: Arg): boolean {
  return !PLAIN_ASSIGNMENT.test(text) && (isDynamic || /^[\w-]+(?:\[|\+?=\()/.test(text));
}

/** With `-k` any argument may be an assignment, `-H` replays history, and `+B` and `posix` change how words expand. */
function changesReading({ text, isDynamic }: Arg): boolean {
  return isDynamic || /^(?:-\w*[kH]|\+\w*B)|^(?:keyword|histexpand|braceexpand|posix)$/.test(text);
}

function assigning(args: readonly Arg[], reevaluates: boolean): Effects {
  const assigns = args.flatMap(({ text }) => NAME.exec(text)?.[1] ?? []);
  return { assigns, reevaluates: reevaluates || args.some(mayHideCode), redefines: false };
}

function testReevaluates(program: string, args: readonly Arg[]): boolean {
  return args.some(({ text }, index) => {
    const next = args[index + 1];
    if (text === "-v" || text === "-R") return next !== undefined && mayHideCode(next);
    if (program !== "[[" || !ARITHMETIC_TEST.test(text)) return false;
    return [args[index - 1], next].some((operand) => !/^(?:-?\d+|"?\$[?#]"?)$/.test(operand?.plain ?? ""));
  });
}

/** Undefined for a command that has no such effect. */
export function effectsOf(args: readonly Arg[]): Effects | undefined {
  const program = args[0]?.text ?? "";
  if (!HAS_EFFECTS.has(program)) return undefined;
  if (program === "printf") return args[1]?.text.startsWith("-v") ? assigning(args.slice(1, 3), false) : undefined;
  if (program === "let") return assigning(args.slice(1), true);
  if (program === "alias")
    return { ...NOTHING, reevaluates: args.some(({ text }) => text.includes("=")), redefines: true };
  if (REDEFINES.has(program)) return { ...NOTHING, redefines: true };
  if (program === "set") return args.some(changesReading) ? { ...NOTHING, redefines: true } : undefined;
  if (TESTS.has(program)) return { ...NOTHING, reevaluates: testReevaluates(program, args) };
  // `-i` makes values arithmetic, `-n` makes them names, and `-C` is a callback.
  if (DECLARES.has(program))
    return assigning(
      args.slice(1),
      args.some(({ text }) => /^-\w*[in]/.test(text)),
    );
  if (program === "wait" && !args.some(({ text }) => /^-\w*p/.test(text))) return undefined;
  if (READS_INTO.has(program))
    return assigning(
      args.slice(1),
      args.some(({ text }) => /^-\w*C/.test(text)),
    );
  return undefined;
}
