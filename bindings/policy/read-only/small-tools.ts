// The `small-tools` group.
import { HOLE } from "../../kernel/kernel.ts";
import { option, Role, Syntax } from "../../kernel/profile-table.ts";
import { type Entry, type Profile, profile, Trait } from "./profile.ts";
import { GREP } from "./search.ts";

const { unsafe, flag, text, attached, file } = option;

/** Only the options that are listed pass, since these programs differ most from one system to the next. */
const tools = (names: string, reason: string, entry: Entry): Profile[] =>
  names.split(" ").map((name) => profile("small-tools", name, reason, { allowList: true, ...entry }));

const COMPUTES: Entry = { roles: [Role.Text], syntax: Syntax.Inert, traits: Trait.NoContent };
const DIGITS = flag([..."0123456789"].map((digit) => `-${digit}`));
/** Checking reads the files that a list names. */
const CHECKS = unsafe("-c --check");

export const SMALL_TOOLS: readonly Profile[] = [
  ...tools("uniq", "drops repeated lines of one file; a second would be written", {
    roles: [Role.Path, Role.Forbidden],
    traits: Trait.KeepsLines,
    options: [
      flag("-d -D -i -u --repeated --ignore-case --unique"),
      flag("-c --count", Trait.Cuts),
      text("-f -s -w --skip-fields --skip-chars --check-chars"),
    ],
    // BSD takes an option after the first file for the second.
    refuses: ({ text }, index, args) =>
      /^-./.test(text) &&
      args.slice(1, index).some((arg, at) => !/^-./.test(arg.text) && !/^-[fsw]$/.test(args[at]?.text ?? "")),
  }),
  ...tools("basename dirname", "prints part of a name", COMPUTES),
  ...tools("seq expr", "computes from its arguments", COMPUTES),
  ...tools("readlink", "resolves links", {
    traits: Trait.NoContent,
    options: [flag("-e -f -m -n -q -s -v -z --canonicalize --canonicalize-existing --canonicalize-missing")],
  }),
  ...tools("md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum cksum", "prints checksums", {
    options: [CHECKS, flag("-b -t -z --binary --text --tag --zero")],
  }),
  ...tools("shasum", "prints checksums", {
    options: [CHECKS, flag("-b -t --binary --text --tag"), text("-a --algorithm")],
  }),
  ...tools("md5", "prints checksums", { options: [flag("-q -r")] }),
  ...tools("base64", "encodes or decodes one file", {
    roles: [Role.Path, Role.Forbidden],
    options: [unsafe("-o --output"), flag("-d -D --decode"), text("-w -b --wrap"), file("-i")],
  }),
  ...tools("hexdump", "dumps files", {
    options: [flag("-b -c -C -d -o -v -x --canonical"), text("-e -n -s --length --skip")],
  }),
  ...tools("strings", "prints the text in binary files", {
    options: [DIGITS, flag("-a -f -o --all --print-file-name"), text("-e -n -t --bytes --radix --encoding")],
    // It reads more arguments from `@file`.
    refuses: ({ text }) => text.startsWith("@") || text.startsWith(HOLE),
  }),
  ...tools("rev", "reverses lines", {}),
  ...tools("paste", "joins lines", { options: [flag("-s --serial"), text("-d --delimiters")] }),
  ...tools("join", "joins lines on a field", {
    options: [flag("-i --header --ignore-case"), text("-1 -2 -a -e -j -o -t -v")],
  }),
  ...tools("fold", "wraps lines", { options: [flag("-b -s --bytes --spaces"), text("-w --width")] }),
  ...tools("expand unexpand", "converts tabs", { options: [flag("-a -i --all --initial"), text("-t --tabs")] }),
  ...tools("column", "lines up columns", {
    options: [flag("-t -x --table"), text("-c -o -s --separator --output-separator")],
  }),
  ...tools("egrep fgrep", "searches files", { ...GREP, allowList: false }),
  ...tools("fd fdfind", "lists files by name", {
    roles: [Role.Text, Role.Path],
    syntax: Syntax.Permuted,
    traits: Trait.ReadsHere,
    options: [
      // A detailed list runs `ls`.
      unsafe("-x -X -l --exec --list-details"),
      flag(`-0 -1 -a -F -g -H -i -I -p -q -s -u --absolute-path --case-sensitive --fixed-strings --full-path --glob --hidden
        --ignore-case --no-ignore --no-ignore-vcs --print0 --prune --unrestricted`),
      text(`-c -d -e -E -S -t --changed-before --changed-within --color --exact-depth --exclude --extension --max-depth
        --max-results --min-depth --size --type`),
      attached("--strip-cwd-prefix"),
    ],
  }),
  ...tools("pgrep", "finds processes", {
    roles: [Role.Text],
    options: [
      flag("-a -c -f -i -l -n -o -v -x --count --exact --full --list-full --list-name"),
      text("-d -g -P -u -U"),
    ],
  }),
  ...tools("free", "shows free memory", { roles: [], options: [flag("-b -g -h -k -m -t -w --human")] }),
  ...tools("arch groups tty", "describes the system", { roles: [] }),
];
