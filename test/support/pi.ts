// The real `pi` binary, offline, in a home and a workspace that last for one test.
import { spawn } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { PiProcess } from "./pi-process.ts";
import { httpError, ScriptedModel, serveModels } from "./scripted-model.ts";
import { PI_CLI, ROOT } from "./setup.mjs";

export { bash, call, hang, httpError } from "./scripted-model.ts";

export const REVIEWER_MODEL = "scripted/reviewer";

/** A reviewer's answer. */
export const verdict = (decision: string, riskLevel = "low", rationale = "Scripted reason.") =>
  JSON.stringify({ decision, riskLevel, rationale });

export const CONFIG = "extensions/pi-permission-guardian/config.json";

/** Text as it is, or anything else as JSON. */
type Content = string | object;

export interface PiOptions {
  config?: Content;
  /** Pi trusts it only when run with `--approve`. */
  projectConfig?: Content;
  /** By path from the workspace. */
  files?: Record<string, Content>;
  /** Pi's own settings. `packages: []` leaves Wicket out. */
  settings?: object;
  /** Source texts of more extensions. Their handlers run before Wicket's. */
  extensions?: string[];
  env?: NodeJS.ProcessEnv;
}

/** A folder that is removed when the test ends. */
export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "wicket-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

export async function createPi(options: PiOptions = {}) {
  const root = temporaryFolder();
  const [home, cwd, temp] = [join(root, "home"), join(root, "workspace"), join(root, "tmp")];
  const agentDir = join(home, ".pi/agent");
  for (const folder of [cwd, temp]) mkdirSync(folder);

  function write(path: string, content: Content) {
    const file = resolve(cwd, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content, null, 2));
    return file;
  }

  const main = new ScriptedModel("Done.");
  const reviewer = new ScriptedModel(httpError(400));
  write(join(agentDir, "models.json"), { providers: { scripted: await serveModels({ main, reviewer }) } });
  write(join(agentDir, "settings.json"), {
    defaultProvider: "scripted",
    defaultModel: "main",
    defaultTools: ["bash", "read", "write", "edit", "grep", "find", "ls"],
    retry: { enabled: false },
    cacheWarming: "off",
    packages: [ROOT],
    ...options.settings,
  });
  if (options.config !== undefined) write(join(agentDir, CONFIG), options.config);
  if (options.projectConfig !== undefined) write(join(".pi", CONFIG), options.projectConfig);
  for (const [path, content] of Object.entries(options.files ?? {})) write(path, content);
  const extensionFlags = (options.extensions ?? []).flatMap((source, index) => [
    "-e",
    write(join(root, `extension-${index}.ts`), source),
  ]);

  const env = {
    PATH: process.env.PATH,
    ...options.env,
    HOME: home,
    USERPROFILE: home,
    TMPDIR: temp,
    PI_CODING_AGENT_DIR: agentDir,
    PI_OFFLINE: "1",
    PI_SKIP_VERSION_CHECK: "1",
  };
  const start = (...args: string[]) => new PiProcess(spawn(process.execPath, [PI_CLI, ...args], { cwd, env }));
  const run = (...args: string[]) => start(...args).close();
  const configFile = join(agentDir, CONFIG);
  const logFolder = join(dirname(configFile), "logs");
  const logText = () =>
    readdirSync(logFolder)
      .map((name) => readFileSync(join(logFolder, name), "utf8"))
      .join("");

  return {
    configFile,
    logFolder,
    logText,
    /** The audit log's entries. */
    audit: () =>
      logText()
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line)),
    home,
    cwd,
    agentDir,
    env,
    main,
    reviewer,
    write,
    read: (path: string) => readFileSync(resolve(cwd, path), "utf8"),
    exists: (path: string) => existsSync(resolve(cwd, path)),
    start,
    /** Runs `pi` to its end with exactly these arguments. */
    run,
    print: (prompt = "Go.", ...flags: string[]) => run("-p", ...extensionFlags, ...flags, "--", prompt),
    json: (prompt = "Go.", ...flags: string[]) => run("--mode", "json", ...extensionFlags, ...flags, "--", prompt),
    rpc: (...flags: string[]) => start("--mode", "rpc", ...extensionFlags, ...flags),
  };
}
