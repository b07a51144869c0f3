// The `nav`, `system` and `meta` groups.
import { option, Role, Syntax } from "../../kernel/profile-table.ts";
import { type Entry, type Profile, profile } from "./profile.ts";

const { unsafe, flag, text, attached, file } = option;

const MOVES: Entry = {
  roles: [Role.Path, Role.Forbidden],
  syntax: Syntax.Leading,
  allowList: true,
  onlyWithinRoots: true,
};
const NAMES: Entry = { roles: [Role.Text], syntax: Syntax.Inert };
const NO_OPERANDS: Entry = { roles: [] };

const NAV = [
  profile("nav", "cd", "moves within the workspace", { ...MOVES, options: [flag("-L -P")] }),
  profile("nav", "pushd", "moves within the workspace", { ...MOVES, refuses: /^\+/ }),
];

const SYSTEM = [
  profile("system", "date", "prints the time", {
    roles: [Role.Script],
    options: [
      unsafe("-s --set"),
      text("-d -v --date --rfc-3339"),
      attached("-I --iso-8601"),
      file("-f -r --file --reference"),
    ],
    // Any other operand sets the clock.
    acceptsScript: (operand) => operand.startsWith("+"),
  }),
  profile("system", "du", "measures disk use", {
    options: [
      unsafe("--files0-from"),
      text("-d -B -t --max-depth --exclude --threshold"),
      flag("--time"),
      file("-X --exclude-from"),
    ],
  }),
  profile("system", "df", "shows free space", { options: [attached("-t -x -B --output")] }),
  profile("system", "lsof", "lists open files", {
    // `-D` builds a device cache. lsof also reads on through a cluster after an option that may take a value.
    options: [attached("-i -s -p -c -u -d")],
    refuses: /^-.*D|^\+m/,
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
    // A BSD-style `e` adds each process's environment, and ps falls back to that style when the other fails.
    acceptsScript: (operand) => /^(?:[acfhjlmruvwx]+|[\d,]+)$/.test(operand),
    refuses: /^-(?=\w*e)(?!e[fFHjlLwy]*o?$|[fFHjlLwy]+e[fFHjlLwy]*$)\w|environ|\benv\b/,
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

/** Not cargo, go, pnpm or yarn: a project's own files choose which program answers for those. */
const VERSION_QUERIES = [
  ..."node npm python python3 tsc git rg bun deno ruby java gcc clang make"
    .split(" ")
    .map((name) => `${name} --version`),
  ...["node -v", "npm -v", "python -V", "python3 -V", "tsc -v", "java -version"],
];

export const SYSTEM_QUERIES: readonly Profile[] = [
  ...NAV,
  ...SYSTEM,
  ...VERSION_QUERIES.map((argv) => profile("meta", argv, "prints a version", { roles: [], allowList: true })),
];
