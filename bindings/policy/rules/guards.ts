// What always takes a person's word, with no config at all.
import { ArgumentFlag } from "../../kernel/profile-table.ts";
import type { Arg } from "../../shell/arguments.ts";

export interface Guard {
  /** What a rule must spell out to lift the guard. */
  readonly name: string;
  readonly patterns: readonly string[];
  /** Absent for an exception to an earlier guard. */
  readonly cause?: string;
}

function named(cause: string, names: string, patternsOf: (name: string) => string[]): Guard[] {
  return names
    .trim()
    .split(/\s+/)
    .map((name) => ({ name, patterns: patternsOf(name), cause }));
}

const files = (cause: string, names: string) => named(cause, names, (name) => [`*/${name}`]);
const folders = (cause: string, names: string) => named(cause, names, (name) => [`*/${name}/*`]);
const endings = (cause: string, names: string) => named(cause, names, (name) => [`*${name}`]);

const ENVIRONMENT = "it may hold secrets";
const KEY = "it may be a private key";
const CREDENTIALS = "it holds credentials";
const GIT = "it can make git run code";
const PI = "it controls Pi or this gate";
const EXAMPLES = ["example", "sample", "template", "dist", "defaults"];

/** Guarded for reading and writing. The last match counts. */
export function secretGuards(agentDir: string): Guard[] {
  return [
    { name: ".env", patterns: ["*.env", "*/.env.*", "*/.env-*", "*/.env_*", "*/.env~"], cause: ENVIRONMENT },

    {
      name: ".env",
      patterns: EXAMPLES.flatMap((word) => [`*/.env?${word}`, `*/.env.*.${word}`, `*/${word}.env`, `*.${word}.env`]),
    },
    ...files(ENVIRONMENT, ".envrc .dev.vars"),
    { name: "environ", patterns: ["/proc/*/environ"], cause: ENVIRONMENT },
    ...endings(KEY, ".pem .key .p12 .pfx .p8 .ppk .jks .keystore"),
    ...files(KEY, "id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk"),
    ...files(
      CREDENTIALS,
      `.netrc _netrc .git-credentials git/credentials .pgpass .pypirc .vault-token .docker/config.json .kube/config
       gh/hosts.yml .cargo/credentials .cargo/credentials.toml .gem/credentials credentials.tfrc.json .s3cfg .boto
       application_default_credentials.json`,
    ),
    { name: ".npmrc", patterns: ["~/.npmrc"], cause: CREDENTIALS },
    ...named(CREDENTIALS, "auth.json mcp-auth.json", (name) => [`${agentDir}/${name}`, `*/.pi/agent/${name}`]),
    ...folders(CREDENTIALS, ".ssh .gnupg .aws .azure .config/gcloud"),
  ];
}

/** Guarded for writing. `loadedCode` holds the other places that Pi loads code from. */
export function controlGuards(agentDir: string, loadedCode: readonly string[]): Guard[] {
  const insideGit = (name: string) => [`*/.git/${name}`, `*/.git/modules/*/${name}`, `*/.git/worktrees/*/${name}`];
  return [
    ...named("it steers the agent", "AGENTS CLAUDE", (name) => [
      `*/${name}.md`,
      `*/${name}.override.md`,
      `*/${name}.local.md`,
    ]),
    ...files(GIT, ".git .gitconfig .config/git/config .config/git/attributes etc/gitconfig"),
    ...named(GIT, "config config.worktree commondir gitdir info/attributes", insideGit),
    ...named(GIT, "hooks", (name) => insideGit(`${name}/*`)),
    ...files(PI, ".shepherd .shepherd/config.json .agents"),
    ...folders(PI, ".agents/skills .pi"),
    ...[agentDir, ...loadedCode].map((folder) => ({
      name: folder.replace(/^.*\//, ""),
      patterns: [`${folder}/*`],
      cause: PI,
    })),
  ];
}

const PACKAGE_RUNNERS = new Set(["npx", "pnpx", "bunx", "npm", "pnpm", "yarn", "bun", "node"]);
const PACKAGES: readonly [RegExp, string][] = [
  [/^pi$|(?:^|\/)pi-coding-agent(?:@|$|\/.*cli\.js$)|\/\.bin\/pi$/, "pi"],
  [/^(?:pi-)?wicket(?:@|$)|(?:^|\/)pi-wicket\/.*cli\.js$|\/\.bin\/wicket$/, "wicket"],
];
const GIT_RUNS =
  /^(?:core\.(?:hookspath|fsmonitor|pager|editor|sshcommand|askpass|gitproxy|attributesfile|worktree)|(?:alias|pager|filter|include|includeif|credential|gpg|difftool|mergetool)\..*|(?:diff|merge)\.(?:external|.*\..*)|sequence\.editor|-e|--edit|edit)$/i;

function piHasPower(args: readonly Arg[], steering: readonly Arg[]): boolean {
  const [first, second] = args.map(({ text }) => text);
  if (steering.length > 0 || args[0]?.isDynamic || args.some(({ flags }) => flags & ArgumentFlag.Splits)) return true;
  if (first === "mcp") return second !== "list";
  return (
    /^(?:install|remove|uninstall|update|config|auth)$/.test(first ?? "") ||
    args.some(({ text }) => text === "-ne" || text === "--no-extensions")
  );
}

function setsGitProgram(args: readonly Arg[]): boolean {
  if (args[0]?.text !== "config" || args.some(({ text }) => /^(?:--)?(?:get|list)/.test(text))) return false;
  return args.some(({ text }, index) => GIT_RUNS.test(text) && (index + 1 < args.length || !text.includes(".")));
}

/** Why a command has the power of a guarded path, if it has. `args` follow the program. */
export function commandGuard(program: string, args: readonly Arg[], steering: readonly Arg[]): string | undefined {
  if (program === "git") return setsGitProgram(args) ? GIT : undefined;
  if (program === "pi") return piHasPower(args, steering) ? PI : undefined;
  if (program === "wicket")
    return args.some(({ text, isDynamic }) => isDynamic || text === "init" || text === "editor") ? PI : undefined;
  if (!PACKAGE_RUNNERS.has(program)) return undefined;
  for (const [spelling, name] of PACKAGES) {
    const index = args.findLastIndex(({ text }) => spelling.test(text));
    if (index >= 0)
      return commandGuard(
        name,
        args.slice(index + 1).filter(({ text }) => text !== "--"),
        steering,
      );
  }
  return undefined;
}
