// Whether a pattern lets through far more than it seems to.
import { expandHome } from "../../policy/rules/path-rules.ts";
import { Locator, type Place } from "../../shell/disk.ts";
import {
  DESTRUCTIVE,
  INTERPRETERS,
  LAUNCHERS,
  MULTI_TOOLS,
  nameOf,
  OPEN_ENDED,
  SCRIPT_RUNNERS,
  TASK_RUNNERS,
  TOOLCHAINS,
  type Words,
  WRAPPERS,
} from "./programs.ts";

export const WILDCARD = /[*?]/;

/** `test:*` and `scripts/*` leave open only the end of a name. */
const NAME_START = /^(?:\.\/)?\w[\w.-]*[/:]/;
/** An option, an assignment, or a number such as `timeout` takes. */
const SETTING = /^(?:-|\w+=|\d[\d.]*[smhd]?$)/;
const CODE_OPTION = /^(?:-[a-z]*[ce]|-p|--eval|--print|-command)$/i;
const QUERY_OPTION = /^(?:--?(?:version|help|test|check)|-V)$/;
/** The next word is its value, and not the program, script or subcommand. */
const VALUE_OPTION =
  /^(?:-C|--(?:prefix|cwd|dir|directory|filter|workspace|project|package|with|from|python|require|import|user|git-dir|work-tree|namespace|context|profile))$/;
/** The same for the short options of each program. */
const VALUE_LETTERS = new Map(
  Object.entries({
    sudo: "ugD",
    doas: "u",
    env: "u",
    timeout: "s",
    xargs: "Iad",
    bash: "oO",
    sh: "o",
    python: "WX",
    node: "r",
    npx: "p",
    npm: "w",
    pnpm: "F",
    make: "f",
    kubectl: "n",
  }),
);
const MOST_WRAPPERS = 8;

function isOpen(word: string | undefined): boolean {
  return word !== undefined && WILDCARD.test(word) && !NAME_START.test(word);
}

/** From the first word that is not a setting. A wildcard in an option can stand for further words, so it counts. */
function operandsOf(words: Words, program: string): Words {
  const takesValue = (option = ""): boolean =>
    VALUE_OPTION.test(option) || [...(VALUE_LETTERS.get(program) ?? "")].some((letter) => option === `-${letter}`);
  const start = words.findIndex(
    (word, at) => WILDCARD.test(word) || !(SETTING.test(word) || takesValue(words[at - 1])),
  );
  return start < 0 ? [] : words.slice(start);
}

function interpreterRunsAnything(args: Words, program: string): boolean {
  const operands = operandsOf(args, program);
  const options = args.slice(0, args.length - operands.length);
  if (options.some((option) => QUERY_OPTION.test(option))) return false;
  if (options.some((option) => CODE_OPTION.test(option))) return operands.some((word) => WILDCARD.test(word));
  return operands.length === 0 || options.includes("-") || options.includes("-s") || isOpen(operands[0]);
}

function commandBlanket(words: Words, depth: number): string | undefined {
  const [path, ...args] = words;
  if (path === undefined || depth > MOST_WRAPPERS) return undefined;
  // `git*` covers all that `git *` does.
  if (/^[\w.-]+\*+$/.test(path)) return commandBlanket([path.replace(/\*+$/, ""), "*"], depth + 1);
  if (isOpen(path)) return "the wildcard can stand for any program";

  const program = nameOf(path);
  const operands = operandsOf(args, program);
  const bare = [path, ...operands];
  const handedOn = LAUNCHERS.lengthIn(words) || Number(WRAPPERS.has(program));
  if (handedOn) {
    const inner = operandsOf(words.slice(handedOn), program);
    const isQuery = program === "command" && /^-[vV]$/.test(args[0] ?? "");
    if (isQuery) return undefined;
    return isOpen(inner[0])
      ? `${words.slice(0, handedOn).join(" ")} runs any program`
      : commandBlanket(inner, depth + 1);
  }
  if (INTERPRETERS.has(program)) return interpreterRunsAnything(args, program) ? `${program} runs any code` : undefined;
  if (!args.some((word) => WILDCARD.test(word))) return undefined;
  if (DESTRUCTIVE.has(program)) return isOpen(operands[0]) ? `${program} can destroy anything` : undefined;
  const openEnded = OPEN_ENDED.lengthIn(words);
  if (openEnded) return `${words.slice(0, openEnded).join(" ")} can run any program`;
  const runner = SCRIPT_RUNNERS.lengthIn(bare) || TASK_RUNNERS.lengthIn(bare);
  if (runner)
    return isOpen(operandsOf(bare.slice(runner), program)[0])
      ? `${bare.slice(0, runner).join(" ")} runs any script`
      : undefined;
  const hasSubcommands = TOOLCHAINS.has(program) || MULTI_TOOLS.has(program);
  return hasSubcommands && isOpen(operands[0]) ? `${program} has subcommands that run any program` : undefined;
}

/** Why allowing a command pattern is as good as allowing everything, if it is. */
export function blanketOfCommands(pattern: string): string | undefined {
  const words = pattern.trim().split(/\s+/);
  const start = words.findIndex((word) => !/^\w+=[^*?]*$/.test(word));
  return commandBlanket(words.slice(Math.max(start, 0)), 0);
}

/** The same for a pattern of paths outside the workspace. */
export function blanketOfPaths(pattern: string, place: Place): string | undefined {
  if (!WILDCARD.test(pattern)) return undefined;
  const { paths, cwd, home } = place;
  const locator = new Locator(place);
  const start = expandHome(pattern, home).replace(/[^/\\]*[*?].*/s, "");
  const folder = /^[*?]/.test(pattern) ? paths.root(home) : locator.locate(paths.resolve(cwd, start)).real;
  // `*/node_modules/*` names a folder, wherever it is.
  const namesMore = /[*?].*[/\\][^*?/\\]+(?:[/\\]|$)/.test(pattern);
  return !namesMore && paths.contains(folder, locator.locate(home).real)
    ? "it reaches across your whole home directory"
    : undefined;
}
