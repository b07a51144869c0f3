// The `awk` group: programs that only print to standard output.
import { option, Role, Syntax } from "../../kernel/profile-table.ts";
import { type Profile, profile } from "./profile.ts";

const { unsafe, text } = option;

const LONGEST_PROGRAM = 4096;
/** What may start a string, a pattern or a comment. */
const OPENS_TEXT = '"/#';
const STRING = /"(?:\\[^\n]|[^"\\\n])*"/y;
/** awks differ on a slash in brackets, so such a pattern is not recognised. */
const PATTERN = /\/(?:\\[^\n]|\[\^?(?:\[:\w+:\]|\\\w|[^[\]\\/\n])+\](?<!\[\^\])|[^/[\\\n])+\//y;
/** After anything else a slash may divide. */
const BEFORE_PATTERN = /(?:^|[(,~!{};&|\n])[ \t]*$/;
/** These run programs, read other files or the environment, or reach those by a computed name. */
const REACHES_OUT = /system|getline|extension|ENVIRON|ARGV|PROCINFO|SYMTAB|FUNCTAB|[@\\]/;
const REDIRECTS = /print[^;}]*[>|]/;

/** Where the string or pattern at `index` ends, if every awk agrees that there is one. `code` is what precedes it. */
function endOfLiteral(program: string, index: number, code: string): number | undefined {
  const char = program[index];
  if (char === "#" || (char === "/" && !BEFORE_PATTERN.test(code))) return undefined;
  const literal = char === '"' ? STRING : PATTERN;
  literal.lastIndex = index;
  return literal.test(program) ? literal.lastIndex : undefined;
}

/** Text that cannot be parted counts as code, and as one statement. An escape is harmless unless it joins two lines. */
function asOneStatement(text: string): string {
  return text.replace(/[;}]|\\(?![\r\n])/g, " ");
}

/** The program without the text of its strings and patterns, for as long as every awk agrees where those are. */
function codeOf(program: string): string {
  let code = "";
  let index = 0;
  while (index < program.length) {
    const char = program[index] as string;
    const isCode = !OPENS_TEXT.includes(char);
    const end = isCode ? index + 1 : endOfLiteral(program, index, code);
    if (end === undefined) return code + asOneStatement(program.slice(index));
    code += isCode ? char : '""';
    index = end;
  }
  return code;
}

function onlyPrints(program: string): boolean {
  if (program.length > LONGEST_PROGRAM) return false;
  const code = codeOf(program);
  return !REACHES_OUT.test(code) && !REDIRECTS.test(code);
}

export const AWK: readonly Profile[] = ["awk", "gawk", "mawk", "nawk"].map((name) =>
  profile("awk", name, "prints by a program that opens no file and runs nothing", {
    roles: [Role.Script, Role.Path],
    syntax: Syntax.Leading,
    allowList: true,
    options: [unsafe("-f -E -i -l -W --file"), text("-F -v")],
    acceptsScript: onlyPrints,
    needsScript: true,
    // gawk opens a connection for such a name.
    refusesOperand: /^-.|^\/inet/,
  }),
);
