// The commands that have the power of a guarded path.
import { ArgumentFlag } from "../../kernel/profile-table.ts";
import { type Arg, literal } from "../../shell/arguments.ts";
import type { Vote } from "../decision.ts";
import { GIT, PI } from "./guards.ts";

const PACKAGE_RUNNERS = new Set(["npx", "pnpx", "bunx", "npm", "pnpm", "yarn", "bun", "node"]);
const PI_PACKAGE = /^pi$|(?:^|\/)pi-coding-agent(?:@|$|\/.*cli\.js$)|\/\.bin\/pi$/;
const WICKET_PACKAGE = /^(?:pi-)?wicket(?:@|$)|(?:^|\/)pi-wicket\/.*cli\.js$|\/\.bin\/wicket$/;
const MOST_MENTIONS = 8;

/** git keeps gaining keys that name a program, so the list is of those that do not. */
const HARMLESS_GIT_KEY =
  /^(?:(?:user|author|committer|color|advice|pull|push|fetch|rebase|status|branch|log|rerere|column)\..+|init\.defaultbranch|(?:commit|tag)\.gpgsign|merge\.(?:ff|conflictstyle)|diff\.(?:algorithm|renames|colormoved)|core\.(?:autocrlf|eol|safecrlf|filemode|ignorecase|quotepath|longpaths|sparsecheckout))$/i;
const CONFIG_QUERY = /^(?:-l|--list|--get(?:-[a-z]+)?|list|get)$/;
const CONFIG_VALUE_OPTION = /^(?:-f|-t|--(?:file|blob|type|default|comment|value))$/;
const CONFIG_PLAIN_WORD =
  /^(?:set|unset|-z|--(?:global|system|local|worktree|add|all|replace-all|unset|unset-all|bool|int|path|null|name-only|show-origin|show-scope|(?:no-)?includes|(?:file|type|default)=.*))$/;

function maySplit({ flags }: Arg): boolean {
  return (flags & ArgumentFlag.Splits) !== 0;
}

function piHasPower(args: readonly Arg[], steering: readonly Arg[]): boolean {
  const [first, second] = args.map(({ text }) => text);
  if (steering.length > 0 || args.some(({ isDynamic }) => isDynamic)) return true;
  if (first === "mcp") return second !== "list";
  return (
    /^(?:install|remove|uninstall|update|config|auth)$/.test(first ?? "") ||
    args.some(({ text }) => text === "-ne" || text === "--no-extensions")
  );
}

/** Only the words before the key are options; after it, `--list` is a value like any other. */
function maySetGitProgram(args: readonly Arg[]): boolean {
  if (args[1]?.text !== "config") return false;
  for (let index = 2; index < args.length; index++) {
    const arg = args[index] as Arg;
    if (maySplit(arg)) return true;
    if (CONFIG_QUERY.test(arg.text)) return false;
    if (CONFIG_VALUE_OPTION.test(arg.text)) {
      const value = args[++index];
      if (value && maySplit(value)) return true;
    } else if (!CONFIG_PLAIN_WORD.test(arg.text)) {
      const isKey = /^\w.*\./.test(arg.text);
      return !isKey || (index + 1 < args.length && !HARMLESS_GIT_KEY.test(arg.text));
    }
  }
  return false;
}

/** The package may be named more than once, as in `npx -p pi-wicket wicket init`. */
function runnerGuard(args: readonly Arg[], steering: readonly Arg[]): string | undefined {
  let mentions = 0;
  for (let index = 1; index < args.length; index++) {
    const { text } = args[index] as Arg;
    const name = PI_PACKAGE.test(text) ? "pi" : WICKET_PACKAGE.test(text) ? "wicket" : undefined;
    if (name === undefined) continue;
    const passed = args.slice(index + 1).filter((arg) => arg.text !== "--");
    if (++mentions > MOST_MENTIONS || commandGuard([literal(name), ...passed], steering)) return PI;
  }
  return undefined;
}

function wicketHasPower(args: readonly Arg[]): boolean {
  return args.some(({ text, isDynamic }) => isDynamic || /^(?:init|editor|--apply)$/.test(text));
}

/** Why an undisguised command is guarded, if it is. */
export function commandGuard(args: readonly Arg[], steering: readonly Arg[]): string | undefined {
  const program = args[0]?.text ?? "";
  if (program === "git") return maySetGitProgram(args) ? GIT : undefined;
  if (program === "pi") return piHasPower(args.slice(1), steering) ? PI : undefined;
  if (program === "wicket") return wicketHasPower(args.slice(1)) ? PI : undefined;
  return PACKAGE_RUNNERS.has(program) ? runnerGuard(args, steering) : undefined;
}

/**
 * The votes on a guarded command. The guard replaces any other `ask`, which a grant could lift, and stays beside a
 * denial, which `onMixedCommandActions` could otherwise hand to the reviewer.
 */
export function guardedVotes(own: Vote, cause: string): Vote[] {
  const guard: Vote = { ...own, action: "ask", basis: { kind: "guard", cause } };
  return own.action === "deny" ? [own, guard] : [guard];
}
