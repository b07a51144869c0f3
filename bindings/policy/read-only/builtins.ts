// The `builtins` group: the glue of a script.
import { option, Role, Syntax } from "../../kernel/profile-table.ts";
import { type Entry, type Profile, profile } from "./profile.ts";

const { unsafe, flag, text, file } = option;

/** Every word must match. */
function words(pattern: RegExp, needsScript = false): Entry {
  return { roles: [Role.Script], syntax: Syntax.Inert, acceptsScript: (word) => pattern.test(word), needsScript };
}

const IGNORES: Entry = { roles: [Role.Text], syntax: Syntax.Inert };
const TEST: Entry = {
  roles: [Role.Text],
  syntax: Syntax.Words,
  allowList: true,
  options: [
    // A variable's name may have a subscript, which bash evaluates.
    unsafe("-v -R"),
    flag("-a -o"),
    file("-b -c -d -e -f -g -h -k -p -r -s -u -w -x -G -L -N -O -S"),
    text("-n -z -t -eq -ne -lt -le -gt -ge"),
  ],
};

const builtins = (names: string, reason: string, entry: Entry): Profile[] =>
  names.split(" ").map((name) => profile("builtins", name, reason, entry));

export const BUILTINS: readonly Profile[] = [
  ...builtins("true false :", "does nothing", IGNORES),
  ...builtins("test [ [[", "tests a condition", TEST),
  ...builtins("exit break continue", "leaves the script or a loop", words(/^\d+$/)),
  ...builtins("sleep", "waits", words(/^[\d.]+[sm]?$/)),
  ...builtins("wait", "waits", { roles: [], allowList: true }),
  // With no word, these two print every variable.
  ...builtins("set", "says when the script stops", words(/^(?:[-+][euxo]+|errexit|nounset|pipefail|xtrace)$/, true)),
  ...builtins("export", "sets a variable that steers no program", words(/^[A-Za-z_]\w*=/, true)),
  ...builtins("read", "reads a line into variables", words(/^(?:-r|[a-z_]+)$/)),
];
