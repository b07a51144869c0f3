// The delegation part of `wicket validate`: settings, the forge configs and agents.
import { existsSync } from "node:fs";
import type { Agent } from "../delegation/agent-file.ts";
import { discoverAgents } from "../delegation/agents.ts";
import { forgeConfigPaths, projectAgentFolders } from "../delegation/locations.ts";
import { ProfileConfig } from "../delegation/profile-config.ts";
import { readProjectFile, readUserFile } from "../delegation/settings.ts";
import { hasErrorIn } from "../policy/config/source.ts";
import { visible } from "../policy/explain.ts";
import { globalForgeDir } from "../scope/forge.ts";
import type { Scope } from "../scope/locations.ts";
import { notLoaded } from "./configs.ts";
import type { Validation } from "./validate-roles.ts";

const NO_AGENT = "no agent";

function describeAgent(agent: Agent, winners: readonly Agent[]): string {
  const winner = winners.find(({ name }) => name === agent.name);
  return `agent ${agent.name}${winner === agent ? "" : ` (hidden by ${winner?.file})`}`;
}

export function validateDelegation(scope: Scope): Validation {
  const { agentDir, cwd, trusted } = scope;
  const place = { cwd, trusted, globalDir: globalForgeDir() };
  const [user, project] = [readUserFile(agentDir), readProjectFile(cwd)];
  const config = new ProfileConfig(place);
  const { agents, files: agentFiles, ...found } = discoverAgents(scope, "both");
  const diagnostics = [
    ...user.source.diagnostics,
    ...project.source.diagnostics,
    ...config.diagnostics,
    ...found.diagnostics,
  ];

  const kinds = new Map<string, string>();
  if (user.source.exists) kinds.set(user.source.file, "your workspace settings");
  if (project.source.exists)
    kinds.set(project.source.file, `${project.isActive ? "active" : "dormant"} project settings`);
  for (const file of config.files) kinds.set(file, "delegation config");
  for (const { file, agent } of agentFiles) kinds.set(file, agent ? describeAgent(agent, agents) : NO_AGENT);
  const isUnusable = (file: string) => kinds.get(file) === NO_AGENT || hasErrorIn(file, diagnostics);
  const unread = trusted ? [] : [forgeConfigPaths(place).project ?? [], projectAgentFolders(agentDir, cwd)].flat();
  const summaries = [
    ...[...kinds].map(([file, kind]) => `${file}: ${kind}, ${isUnusable(file) ? "ignored" : "valid"}.`),
    ...unread.filter(existsSync).map(notLoaded),
  ];
  return { files: [...kinds.keys()], diagnostics, summaries: summaries.map(visible) };
}
