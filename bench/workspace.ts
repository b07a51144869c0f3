// A home and a git workspace with real files, since every gate looks at the disk.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export interface Workspace {
  cwd: string;
  home: string;
  agentDir: string;
  env: NodeJS.ProcessEnv;
}

export const FOLDERS = ["src", "src/billing", "src/billing/tax", "src/http", "src/storage", "packages/ui/src", "test"];
const MODULES = ["index", "client", "errors", "format", "queue", "retry", "schema", "session"];
export const SOURCE_FILES = FOLDERS.flatMap((folder) => MODULES.map((name) => `${folder}/${name}.ts`));
export const OTHER_FILES = ["README.md", "package.json", "tsconfig.json", "docs/design.md", "logs/server.log"];

export function writeFile(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

export function createWorkspace(root: string): Workspace {
  const [cwd, home, temp] = [join(root, "app"), join(root, "home"), join(root, "tmp")];
  const agentDir = join(home, ".pi/agent");
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    USERPROFILE: home,
    TMPDIR: temp,
    PI_CODING_AGENT_DIR: agentDir,
    PI_OFFLINE: "1",
  };
  for (const file of [...SOURCE_FILES, ...OTHER_FILES, ".env"]) writeFile(join(cwd, file), "{}\n");
  writeFile(join(home, "notes/todo.md"), "Ship it.\n");
  mkdirSync(temp);
  execFileSync("git", ["init", "--quiet"], { cwd, env });
  return { cwd, home, agentDir, env };
}

/** Runs Node in the workspace, and throws if it fails. */
export function node({ cwd, env }: Workspace, args: string[], input = "") {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, env, input, encoding: "utf8" });
  if (status !== 0) throw new Error(`node ${args.join(" ")} failed:\n${stdout}${stderr}`);
  return { milliseconds: performance.now() - started, stdout, stderr };
}

/** Runs a benchmark, and reports its failure without a stack. */
export async function inTemporaryFolder(measure: (root: string) => void | Promise<void>): Promise<void> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "wicket-bench-")));
  try {
    await measure(root);
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
