// Where the user's and the project's files are.
import { homedir } from "node:os";
import { join, resolve } from "node:path";

const GATE_FOLDER = "extensions/pi-permission-guardian";

export interface Scope {
  readonly cwd: string;
  readonly agentDir: string;
  /** Whether the project's own files may be read. */
  readonly trusted: boolean;
}

/** Resolves a path as Pi does in its settings and its environment. */
export function resolveUserPath(base: string, path: string): string {
  return resolve(base, path.replace(/^~(?=$|[/\\])/, homedir));
}

/** Pi's agent directory, found as Pi finds it. */
export function findAgentDir(): string {
  return resolveUserPath(".", process.env.PI_CODING_AGENT_DIR || "~/.pi/agent");
}

export function projectDir(cwd: string): string {
  return join(cwd, ".pi");
}

export function globalConfigPath(agentDir: string): string {
  return join(agentDir, GATE_FOLDER, "config.json");
}

export function consentPath(agentDir: string): string {
  return join(agentDir, GATE_FOLDER, "trusted-projects.json");
}

export function logFolder(agentDir: string): string {
  return join(agentDir, GATE_FOLDER, "logs");
}

/** What gets a browser into the editor. The gate guards it as a secret. */
export function ticketFolder(agentDir: string): string {
  return join(agentDir, GATE_FOLDER, "tickets");
}

export function projectConfigPath(cwd: string): string {
  return join(projectDir(cwd), GATE_FOLDER, "config.json");
}
