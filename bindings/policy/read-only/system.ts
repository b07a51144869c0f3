// The `nav`, `system` and `meta` groups.
import { HOLE } from "../../kernel/kernel.ts";
import { option, Role, Syntax } from "../../kernel/profile-table.ts";
import { type Entry, matching, type Profile, profile, type Refusal, Trait } from "./profile.ts";

const { unsafe, flag, text, attached, file } = option;

const MOVES: Entry = {
  roles: [Role.Path, Role.Forbidden],
  syntax: Syntax.Leading,
  allowList: true,
  onlyWithinRoots: true,
};
const NAMES: Entry = { roles: [Role.Text], syntax: Syntax.Inert };
const NO_OPERANDS: Entry = { roles: [] };

/** lsof reads on through a cluster, except after these letters, which take the rest of the word. */
const LSOF_WRITES = /^-[^cdipsu]*D|^\+[^cdD]*m/;
const LSOF_LOOKS_UP_HOST = /@(?!(?:localhost|[\d.]+)(?::|$))/;

/** The spellings with an `e` that procps never reads in BSD style. A format and `-f` together are not among them. */
const PS_STANDARD = [/^(?: -[AefFHjlLwy]+)+$/, /^(?: -[AeHLw]+| -[AeHLw]*o(?: \S+|\S+))+$/];
const PS_LONG_OPTIONS = / --(?:forest|no-headers|no-heading|sort[= ]\S+)(?= |$)/g;

/** When procps cannot read a command, it tries again in BSD style, where an `e` adds each process's environment. */
const showsEnvironment: Refusal = ({ text }, index, args) => {
  if (/environ|\benv\b/.test(text) || text.includes(HOLE)) return true;
  if (!/^-?[^\WoO]*e/.test(text)) return false;
  if (/^(?:-\w*[oO]|--(?:sort|user|format))$/.test(args[index - 1]?.text ?? "") && text[0] !== "-") return false;
  const line = args.slice(1).map((arg) => ` ${arg.text.replaceAll(" ", "_")}`);
  return !PS_STANDARD.some((form) => form.test(line.join("").replace(PS_LONG_OPTIONS, "")));
};

const NAV = [
  profile("nav", "cd", "moves within the workspace", { ...MOVES, options: [flag("-L -P")] }),
  profile("nav", "pushd", "moves within the workspace", { ...MOVES, refuses: matching(/^\+/) }),
];

const SYSTEM = [
  profile("system", "date", "prints the time", {
    roles: [Role.Script, Role.Forbidden],
    options: [
      // On BSD, `-f` says how to read a new date and `-t` sets the time zone.
      unsafe("-s --set -f -t"),
      text("-d -v --date --rfc-3339"),
      attached("-I --iso-8601"),
      file("-r --file --reference"),
    ],
    // Any other operand sets the clock.
    acceptsScript: (operand) => operand.startsWith("+"),
  }),
  profile("system", "du", "measures disk use", {
    traits: Trait.ReadsHere | Trait.NoContent,
    options: [
      unsafe("--files0-from"),
      text("-d -B -t --max-depth --exclude --threshold"),
      flag("--time"),
      file("-X --exclude-from"),
    ],
  }),
  profile("system", "df", "shows free space", { options: [attached("-t -x -B --output")] }),
  profile("system", "lsof", "lists open files", {
    options: [attached("-i -s -p -c -u -d")],
    // `-D` builds a device cache, and looking up a host tells its name to a server.
    refuses: ({ text }) => LSOF_WRITES.test(text) || LSOF_LOOKS_UP_HOST.test(text) || text.includes(HOLE),
  }),
  profile("system", "which", "locates programs", NAMES),
  profile("system", "type", "describes command names", NAMES),
  profile("system", "command -v", "locates programs", NAMES),
  profile("system", "command -V", "describes command names", NAMES),
  profile("system", "ps", "lists processes", {
    roles: [Role.Script],
    allowList: true,
    options: [
      flag("-A -a -c -d -e -f -F -H -j -l -L -m -r -T -w -x -y --forest --no-headers --no-heading"),
      text("-o -O -p -u -U -g -G -t -C --sort --pid --ppid --user --format"),
    ],
    acceptsScript: (operand) => /^(?:[acfhjlmruvwx]+|[\d,]+)$/.test(operand),
    refuses: showsEnvironment,
  }),
  profile("system", "uname", "names the system", NO_OPERANDS),
  profile("system", "id", "names a user", NAMES),
  profile("system", "whoami", "names the user", NO_OPERANDS),
  profile("system", "uptime", "shows the load", NO_OPERANDS),
  profile("system", "nproc", "counts processors", NO_OPERANDS),
  profile("system", "hostname", "names the machine", {
    roles: [],
    allowList: true,
    options: [flag("-s -f -d -i -I --short --fqdn --long --domain --ip-address --all-ip-addresses")],
  }),
];

/** Not cargo, go, pnpm or yarn, where a project's own files choose which program answers, nor java, which writes. */
const VERSION_QUERIES = [
  ..."node npm python python3 tsc git rg bun deno ruby gcc clang make".split(" ").map((name) => `${name} --version`),
  ...["node -v", "npm -v", "python -V", "python3 -V", "tsc -v"],
];

export const SYSTEM_QUERIES: readonly Profile[] = [
  ...NAV,
  ...SYSTEM,
  ...VERSION_QUERIES.map((argv) => profile("meta", argv, "prints a version", { roles: [], allowList: true })),
];
