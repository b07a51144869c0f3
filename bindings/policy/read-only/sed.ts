// The `sed` group: scripts that only print, written in the part of the language that GNU and BSD read alike.
import { option, Role, Syntax } from "../../kernel/profile-table.ts";
import { profile, Trait } from "./profile.ts";

const { unsafe, flag, first } = option;

const LONGEST_SCRIPT = 4096;
/** In brackets a backslash and the delimiter are plain characters. */
const BRACKET = String.raw`\[(?:\^|(?!\^))(?:\]|(?!\]))(?:\[:\w+:\]|\[(?![:.=])|[^[\]\n])*\]`;
const pattern = (end: string) => String.raw`(?:\\[^\n]|${BRACKET}|[^\\[\n${end}])*[${end}]`;
const plain = (end: string, refused = "") => String.raw`(?:\\[^\n]|[^\\\n${refused}${end}])*[${end}]`;

const ADDRESS = String.raw`(?:\d+(?:~\d+)?|\$|[+~]\d+|/${pattern("/")}[IM]*)`;
const RANGE = `(?:${ADDRESS}(?: *, *${ADDRESS})? *)?(?:! *)?`;
/** Some seds look for brackets in a `y` too. */
const REPLACEMENTS = [..."/|#,@!%"].map(
  (end) => String.raw`s[${end}]${pattern(end)}${plain(end)}[gpiImM\d]*|y[${end}]${plain(end, "[")}${plain(end, "[")}`,
);
/** Not `e`, which runs a program, nor `w`, `W`, `r` and `R`, which open files. */
const ACTION = String.raw`[pPdDnNgGhHxlz=]|[qQ]\d*|[btT](?: ?\w+)?(?=[;\n]|$)|:\w+(?=[;\n]|$)|${REPLACEMENTS.join("|")}`;
const COMMAND = new RegExp(String.raw`[ \t\n;}]+|${RANGE}(?:\{|(?:${ACTION})(?= *(?:[;\n}]|$)))`, "y");

function onlyPrints(script: string): boolean {
  if (script.length > LONGEST_SCRIPT) return false;
  COMMAND.lastIndex = 0;
  while (COMMAND.lastIndex < script.length) if (!COMMAND.test(script)) return false;
  return true;
}

function traitsOfScript(script: string): number {
  if (/^(?:1,\d+p|\d+q)$/.test(script)) return 0;
  return /^\d+(?:,(?:\d+|\$))?[pd]$/.test(script) ? Trait.Skips : Trait.Cuts;
}

export const SED = profile("sed", "sed", "prints lines by a script that opens no file and runs nothing", {
  roles: [Role.Script, Role.Path],
  syntax: Syntax.Leading,
  allowList: true,
  traits: Trait.KeepsLines | Trait.KeepsStart,
  options: [
    unsafe("-i -I --in-place -f --file"),
    first("-e --expression", Role.Script),
    flag("-n -E -r -s -u --quiet --silent --regexp-extended --separate --unbuffered --posix --sandbox"),
    flag("-z --null-data", Trait.Cuts),
  ],
  acceptsScript: onlyPrints,
  traitsOfScript,
  needsScript: true,
  // GNU takes an option after an operand, and BSD does not, so they could disagree on which word is the script.
  refusesOperand: /^-./,
});
