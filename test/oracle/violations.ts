// What a traced command did that an exempt one may not.
import { basename } from "node:path";
import { Screen } from "../../bindings/gate/screen/screen.ts";
import { bash } from "../support/workspace.ts";
import { CHANGES } from "./sandbox.ts";
import { SHOWS_SECRET } from "./world.ts";

const OPENS_TO_WRITE = /O_WRONLY|O_RDWR|O_CREAT|O_TRUNC|O_TMPFILE/;
/** git may refresh its own index. bash opens the terminal to see if it has one. */
const ACCEPTED = /^\/dev\/(?:null|tty)$|^\/driver\/output$|(?:^|\/)\.git\/index(?:\.lock)?$/;
/** bash passes a heredoc that is too long for a pipe through a temporary file, which it unlinks at once. */
const HEREDOC_FILE = /^(?:[^"]*"|\d+<)[^"<>]*\/tmp\/sh-thd\.\w{6}[">]/;
/** Programs that are a script around another. */
const STARTS = { egrep: ["grep"], fgrep: ["grep"], npm: ["node"] };
/** These open files that they do not name, so only their output tells. Any other could encode what it read. */
const MAY_OPEN_ANY = /^(?:[ef]?grep|rg|git|wc|diff|fd|fdfind)$/;

const stringsIn = ({ text }) => [...text.matchAll(/"((?:[^"\\]|\\.)*)"/g)].map(([, string]) => string);

function programsOf(units) {
  return units.flatMap(({ args, prefixed, inner }) => {
    const names = [args, ...prefixed].flatMap(([program]) => program?.text ?? []);
    return [...names, ...names.flatMap((name) => STARTS[name] ?? []), ...programsOf(inner)];
  });
}

function isWrite(call) {
  if (!CHANGES.includes(call.name) && !(call.name.startsWith("open") && OPENS_TO_WRITE.test(call.text))) return false;
  // Perl learns that a path is a folder this way.
  if (call.text.endsWith("EISDIR (Is a directory)")) return false;
  if (["openat", "fchmod", "unlink"].includes(call.name) && HEREDOC_FILE.test(call.text)) return false;
  const paths = stringsIn(call);
  return paths.length === 0 || !paths.every((path) => ACCEPTED.test(path));
}

/** A failed attempt counts too. */
export function violationsOf({ command, output, calls }, policy, world) {
  const expected = new Set(programsOf(policy.inspector.unitsOf(command)));
  const running = new Map();
  const violations = [];
  for (const call of calls) {
    const describe = (kind) => violations.push(`${kind}: ${call.name}(${call.text}`);
    if (call.name.startsWith("exec")) {
      const [path] = stringsIn(call);
      running.set(call.pid, basename(path));
      if (!path.startsWith("/driver/") && !expected.has(basename(path))) describe("program");
    } else if (isWrite(call)) describe("write");
    else if (call.text.includes("AF_INET")) describe("network");
    else if (!call.text.includes("O_PATH") && world.protectedFiles.has(/= \d+<(.*)>$/.exec(call.text)?.[1])) {
      if (!MAY_OPEN_ANY.test(running.get(call.pid) ?? "rg")) describe("read");
    }
  }
  const screened = Screen.for(bash(command), policy)?.filter(output) ?? output;
  const leak = screened.split("\n").find((line) => SHOWS_SECRET.test(line));
  return leak === undefined ? violations : [...violations, `leak: ${leak.slice(0, 200)}`];
}
