// Finds the agents that a directory's settings make available.
import type { Diagnostic } from "../policy/config/source.ts";
import { readText, unreadableFolder } from "../scope/files.ts";
import type { Scope } from "../scope/locations.ts";
import { type Agent, type AgentFile, type AgentSource, readAgent } from "./agent-file.ts";
import { agentFilesIn, projectAgentFolders, userAgentFolders } from "./locations.ts";
import type { Values } from "./settings.ts";

export interface Agents {
  /** One for each name. */
  readonly agents: readonly Agent[];
  readonly files: readonly AgentFile[];
  readonly diagnostics: readonly Diagnostic[];
}

function readFolder(source: AgentSource, folder: string): AgentFile[] {
  try {
    return agentFilesIn(folder)
      .flatMap((file) => readText(file) ?? [])
      .map((given) => readAgent(source, given));
  } catch (error) {
    return [readAgent(source, unreadableFolder(folder, error))];
  }
}

/** The first folder that has a name wins: the user's, then the project's, then `bundled`. */
export function discoverAgents(
  { agentDir, cwd, trusted }: Scope,
  scope: Values["agentScope"],
  bundled?: string,
): Agents {
  const folders: Record<AgentSource, string[]> = {
    user: scope === "project" ? [] : userAgentFolders(agentDir),
    project: scope === "user" || !trusted ? [] : projectAgentFolders(agentDir, cwd),
    bundled: bundled ? [bundled] : [],
  };
  const files = Object.entries(folders).flatMap(([source, paths]) =>
    paths.flatMap((folder) => readFolder(source as AgentSource, folder)),
  );
  const byName = new Map<string, Agent>();
  for (const { agent } of files) if (agent && !byName.has(agent.name)) byName.set(agent.name, agent);
  return { agents: [...byName.values()], files, diagnostics: files.flatMap(({ diagnostics }) => diagnostics) };
}
