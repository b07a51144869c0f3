// The paths that always take a person's word, with no config at all.
import type { Place } from "../../shell/disk.ts";

export interface Guard {
  /** A rule must spell out all of these to lift the guard. */
  readonly names: readonly string[];
  readonly patterns: readonly string[];
  /** Absent for an exception to an earlier guard. */
  readonly cause?: string;
}

function named(cause: string, names: string, patternsOf: (name: string) => string[], within?: string): Guard[] {
  return names
    .trim()
    .split(/\s+/)
    .map((name) => ({ names: within ? [within, name] : [name], patterns: patternsOf(name), cause }));
}

/** A last name such as `agent` is too common to stand for a folder, so it takes all that follows a known place. */
export function nameOfPlace(path: string, { paths, cwd, home }: Place): string {
  const base = [cwd, home].find((folder) => folder !== path && paths.contains(folder, path));
  return base === undefined ? path : path.slice(base.length).replace(/^\//, "");
}

const files = (cause: string, names: string) => named(cause, names, (name) => [`*/${name}`]);
const folders = (cause: string, names: string) => named(cause, names, (name) => [`*/${name}/*`]);
const endings = (cause: string, names: string) => named(cause, names, (name) => [`*${name}`]);

const ENVIRONMENT = "it may hold secrets";
const KEY = "it may be a private key";
const CREDENTIALS = "it holds credentials";
export const GIT = "it can make git run code";
export const PI = "it controls Pi or this gate";
const EXAMPLES = ["example", "sample", "template", "dist", "defaults"];

/** Guarded for reading and writing. The last match counts. */
export function secretGuards(agentDir: string): Guard[] {
  return [
    { names: [".env"], patterns: ["*.env", "*/.env.*", "*/.env-*", "*/.env_*", "*/.env~"], cause: ENVIRONMENT },
    {
      names: [".env"],
      patterns: EXAMPLES.flatMap((word) => [`*/.env?${word}`, `*/.env.*.${word}`, `*/${word}.env`, `*.${word}.env`]),
    },
    ...files(ENVIRONMENT, ".envrc .dev.vars"),
    { names: ["environ"], patterns: ["/proc/*/environ"], cause: ENVIRONMENT },
    ...endings(KEY, ".pem .key .p12 .pfx .p8 .ppk .jks .keystore"),
    ...files(KEY, "id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk"),
    ...files(
      CREDENTIALS,
      `.netrc _netrc .git-credentials git/credentials .pgpass .pypirc .vault-token .docker/config.json .kube/config
       gh/hosts.yml .cargo/credentials .cargo/credentials.toml .gem/credentials credentials.tfrc.json .s3cfg .boto
       application_default_credentials.json`,
    ),
    { names: [".npmrc"], patterns: ["~/.npmrc"], cause: CREDENTIALS },
    ...named(CREDENTIALS, "auth.json mcp-auth.json models.json", (name) => [
      `${agentDir}/${name}`,
      `*/.pi/agent/${name}`,
    ]),
    ...folders(CREDENTIALS, ".ssh .gnupg .aws .azure .config/gcloud"),
    ...named(CREDENTIALS, "pi-permission-guardian/tickets", (name) => [
      `${agentDir}/extensions/${name}/*`,
      `*/${name}/*`,
    ]),
  ];
}

/** Guarded for writing. `loadedCode` holds the other places that Pi loads code from. */
export function controlGuards(agentDir: string, loadedCode: readonly string[], place: Place): Guard[] {
  const insideGit = (name: string) => [`*/.git/${name}`, `*/.git/modules/*/${name}`, `*/.git/worktrees/*/${name}`];
  return [
    ...files("it steers the agent", "AGENTS.md AGENTS.override.md AGENTS.local.md CLAUDE.md CLAUDE.local.md"),
    ...files(GIT, ".git .gitconfig .config/git/config .config/git/attributes etc/gitconfig"),
    ...named(GIT, "config config.worktree commondir gitdir info/attributes", insideGit, ".git"),
    ...named(GIT, "hooks", (name) => insideGit(`${name}/*`), ".git"),
    ...folders(GIT, ".husky .githooks"),
    ...files(PI, ".shepherd .shepherd/config.json .agents"),
    ...folders(PI, ".agents/skills .agents/agents .pi"),
    ...[...loadedCode, agentDir].map((folder) => ({
      names: [nameOfPlace(folder, place)],
      patterns: [`${folder}/*`],
      cause: PI,
    })),
  ];
}
