// The policy of a workspace, from the files that Pi and the command line both read.
import type { LayerName } from "../policy/config/layer.ts";
import type { Environment, Policy } from "../policy/policy.ts";
import { type FileText, readText, saveFile } from "../scope/files.ts";
import { requireContained } from "../scope/forge.ts";
import { globalConfigPath, projectConfigPath, type Scope } from "../scope/locations.ts";
import { readPiFacts, shellAlteration } from "../scope/pi-settings.ts";
import { inheritedAlteration, inheritedShell } from "./inherited-shell.ts";
import { loadPolicy } from "./load-policy.ts";

/** Plain data, so that two readings can be compared. */
export interface Workspace {
  readonly configs: { readonly global: FileText | undefined; readonly project: FileText | undefined };
  readonly environment: Pick<
    Environment,
    "cwd" | "agentDir" | "shellAltered" | "inherited" | "isSubagent" | "launchedIn"
  > & {
    readonly loadedCode: readonly string[];
  };
}

export function readWorkspace(scope: Scope): Workspace {
  const { cwd, agentDir, trusted } = scope;
  const { loadedCode, shell } = readPiFacts(scope);
  const shellAltered = shellAlteration(shell) ?? inheritedAlteration(process.env);
  return {
    configs: {
      global: readText(globalConfigPath(agentDir)),
      project: trusted ? readText(projectConfigPath(cwd)) : undefined,
    },
    environment: { cwd, agentDir, loadedCode, shellAltered, inherited: inheritedShell(process.env) },
  };
}

/** Throws if the file no longer holds `before`, or if a link on the way to the project's leads out of its folder. */
export function saveConfig(
  { cwd, agentDir }: Omit<Scope, "trusted">,
  layer: LayerName,
  before: string | undefined,
  text: string,
): void {
  const file = layer === "project" ? projectConfigPath(cwd) : globalConfigPath(agentDir);
  if (layer === "project") requireContained(cwd, file);
  saveFile(file, before, text);
}

export function loadWorkspace({ configs, environment }: Workspace): Promise<Policy> {
  return loadPolicy(configs, environment);
}
