// The policy of a Pi session: kept in step with the config files, and loaded afresh after a failure.
import { fileURLToPath } from "node:url";
import type { EditableConfig } from "../gate/remember/saved-rules.ts";
import type { Origin } from "../history/entries.ts";
import { seenFrom } from "../history/history.ts";
import { freshEngine, loadWith } from "../host/load-policy.ts";
import { readWorkspace, saveConfig, type Workspace } from "../host/workspace.ts";
import type { LayerName } from "../policy/config/layer.ts";
import { hasErrorIn } from "../policy/config/source.ts";
import { describeDiagnostic } from "../policy/explain.ts";
import type { Configs, Policy } from "../policy/policy.ts";
import { readText } from "../scope/files.ts";
import { globalConfigPath, projectConfigPath } from "../scope/locations.ts";
import { shellAlteration } from "../scope/pi-settings.ts";
import { type Context, firstProblems, type Runtime, tell } from "./runtime.ts";
import type { ProjectTrust } from "./trust.ts";

/** Relative to the bundle. */
const OWN_CODE = ["./", "../bindings/pi/wicket.ts", "../bindings/delegation/bundled", "../package.json"].map((path) =>
  fileURLToPath(new URL(path, import.meta.url)),
);

/** Project configs that the user created from a dialog. They need no question now, and Pi asks at its next start. */
const ownConfigs = new Set<string>();

function hasForeignConfig(cwd: string): boolean {
  const file = projectConfigPath(cwd);
  return !ownConfigs.has(file) && readText(file) !== undefined;
}

function alterationIn({ pi, agent }: Runtime): string | undefined {
  const source = pi.getAllTools().find(({ name }) => name === "bash")?.sourceInfo.path;
  if (source !== undefined && source !== "builtin:bash") return "another extension replaces the bash tool";
  const { shellPath, shellCommandPrefix } = pi.getSettings();
  try {
    return shellAlteration({ shellPath: shellPath ?? agent.getShellConfig().shell, shellCommandPrefix });
  } catch {
    return "Pi finds no bash";
  }
}

export class LivePolicy {
  /** Absent until it is loaded, and after the kernel has failed. */
  current: Policy | undefined;
  workspace: Workspace | undefined;
  /** Why there is no policy. */
  failure: string | undefined;
  /** False while it cannot even be told which config files apply. */
  isFromFiles = true;
  isSubagent = false;
  /** A child session is held to its parent's project layer, whichever directory it is in. */
  inherited: Workspace["configs"] | undefined;
  /** The policies of this session's children, which are read again whenever this one is. */
  readonly followers = new Set<LivePolicy>();
  readonly #runtime: Runtime;
  readonly #trust: ProjectTrust;
  readonly #engine = freshEngine();
  #loading: Promise<unknown> = Promise.resolve();

  constructor(runtime: Runtime, trust: ProjectTrust) {
    this.#runtime = runtime;
    this.#trust = trust;
  }

  /** Never rejects. Loads run one at a time, so that an older reading cannot replace a newer one. */
  refresh(context: Context): Promise<Policy | undefined> {
    const loading = this.#loading.then(() => this.#refresh(context)).catch((error: Error) => this.fail(error));
    this.#loading = loading;
    return loading.then(async (policy) => {
      await Promise.all([...this.followers].map((follower) => follower.refresh(context)));
      return policy;
    });
  }

  /** A kernel that has trapped may be in any state, so it is never used again. */
  fail(error: Error): undefined {
    this.current = undefined;
    this.failure = error.message;
  }

  async #refresh(context: Context): Promise<Policy> {
    const workspace = await this.read(context);
    const isSame = (part: keyof Workspace) =>
      JSON.stringify(workspace[part]) === JSON.stringify(this.workspace?.[part]);
    if (this.current && isSame("configs") && isSame("environment")) return this.current;
    const policy = await this.#load(workspace);
    // A child's parent has told the user already.
    const problems = isSame("configs") || this.isSubagent ? [] : policy.diagnostics.map(describeDiagnostic);
    if (problems.length > 0)
      tell(context, `Wicket's config has problems:\n${firstProblems(problems).join("\n")}`, "warning");
    this.workspace = workspace;
    this.failure = undefined;
    this.current = policy;
    return policy;
  }

  /** The session's own switch decides whether calls are judged. */
  #load({ configs, environment }: Pick<Workspace, "environment"> & { configs: Configs }): Promise<Policy> {
    return loadWith(this.#engine, configs, { ...environment, forceOn: true });
  }

  /** For past calls. Call this only once there is a policy. */
  loadFor(origin: Origin = {}, workspace = this.workspace as Workspace): Promise<Policy> {
    return this.#load(seenFrom(workspace, origin, process.platform));
  }

  /** The files as they are now. The policy in force stays as it is. */
  async read(context: Context): Promise<Workspace> {
    const { agent } = this.#runtime;
    const { isSubagent } = this;
    const [cwd, agentDir] = [context.cwd, agent.getAgentDir()];
    try {
      this.#trust.wasDecidedByPi(cwd);
      const trusted = hasForeignConfig(cwd)
        ? await this.#trust.ask(context, "a Wicket config, which can allow calls")
        : context.isProjectTrusted();
      const { configs, environment } = readWorkspace({ cwd, agentDir, trusted });
      const loadedCode = [...environment.loadedCode, ...OWN_CODE, agent.getPackageDir()];
      const shellAltered = alterationIn(this.#runtime) ?? environment.shellAltered;
      this.isFromFiles = true;
      const project = this.inherited ? this.inherited.project : configs.project;
      return {
        configs: { ...configs, project },
        environment: { ...environment, loadedCode, shellAltered, isSubagent },
      };
    } catch (error) {
      // As with any broken config, a person then decides. The user's own denials need nothing but their file.
      this.isFromFiles = false;
      const project = {
        file: projectConfigPath(cwd),
        error: `The config is not loaded (${(error as Error).message}).`,
      };
      const environment = { cwd, agentDir, loadedCode: OWN_CODE, shellAltered: "the config is not loaded", isSubagent };
      return { configs: { global: readText(globalConfigPath(agentDir)), project }, environment };
    }
  }

  mayEditProject(context: Context): boolean {
    return this.#trust.decision(context) ?? !hasForeignConfig(context.cwd);
  }

  /** The new text applies at once. */
  async save(context: Context, layer: LayerName, before: string | undefined, text: string): Promise<void> {
    saveConfig({ cwd: context.cwd, agentDir: this.#runtime.agent.getAgentDir() }, layer, before, text);
    if (layer === "project" && before === undefined) ownConfigs.add(projectConfigPath(context.cwd));
    await this.refresh(context);
  }

  /** The files that a rule could be saved in, as they are now. */
  editable(context: Context): EditableConfig[] {
    const { workspace } = this;
    if (!workspace || !this.isFromFiles) return [];
    const projectFile = projectConfigPath(context.cwd);
    return [
      ...(this.mayEditProject(context) ? this.#editable(context, workspace, "project", projectFile) : []),
      ...this.#editable(context, workspace, "global", globalConfigPath(this.#runtime.agent.getAgentDir())),
    ];
  }

  #editable(context: Context, workspace: Workspace, layer: LayerName, file: string): EditableConfig[] {
    const read = readText(file);
    const isBroken = hasErrorIn(file, this.current?.diagnostics ?? []);
    if (isBroken || (read && "error" in read)) return [];
    const save = (text: string) => this.save(context, layer, read?.text, text);
    const policyWith = (text: string, origin?: Origin) =>
      this.loadFor(origin, { ...workspace, configs: { ...workspace.configs, [layer]: { file, text } } });
    return [{ layer, text: read?.text ?? "", policyWith, save }];
  }
}
