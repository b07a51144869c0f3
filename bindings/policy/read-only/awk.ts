// The `awk` group: programs that only print to standard output.
import { option, Role, Syntax } from "../../kernel/profile-table.ts";
import { type Profile, profile } from "./profile.ts";

const { unsafe, text } = option;

const LONGEST_PROGRAM = 4096;
const STRING = /"(?:\\[^\n]|[^"\\\n])*"/y;
/** awks differ on a slash in brackets, so such a pattern is not recognised. */
const PATTERN = /\/(?:\\[^\n]|\[\^?(?:\[:\w+:\]|\\\w|[^[\]\\/\n])+\](?<!\[\^\])|[^/[\\\n])+\//y;
/** After anything else a slash may divide. */
const BEFORE_PATTERN = /(?:^|[(,~!{};&|\n])[ \t]*$/;
/** These run programs, read other files or the environment, or reach those by a computed name. */
const REACHES_OUT = /system|getline|extension|ENVIRON|ARGV|PROCINFO|SYMTAB|FUNCTAB|[@\\]/;
const REDIRECTS = /print[^;}]*[>|]/;

/** The program without the text of its strings and patterns, for as long as every awk agrees where those are. */
function codeOf(program: string): string {
  let code = "";
  for (let index = 0; index < program.length; index++) {
    const char = program[index] as string;
    if (char !== '"' && char !== "/" && char !== "#") {
      code += char;
      continue;
    }
    const literal = char === '"' ? STRING : PATTERN;
    literal.lastIndex = index;
    if (char === "#" || (char === "/" && !BEFORE_PATTERN.test(code)) || !literal.test(program)) {
      // All the rest counts as code, and as one statement. An escape is harmless unless it joins two lines.
      return code + program.slice(index).replace(/[;}]|\\(?![\r\n])/g, " ");
    }
    code += '""';
    index = literal.lastIndex - 1;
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
