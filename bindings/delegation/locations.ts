// Where delegation's files are. The gate loads only this much of delegation, to tell whether there are any.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { type ForgeScope, namesIn, projectForgeDir } from "../scope/forge.ts";

export function userSettingsPath(agentDir: string): string {
  return join(agentDir, "pi-shepherd/config.json");
}

export function legacySettingsPath(agentDir: string): string {
  return join(agentDir, "pi-shepherd/settings.json");
}

export function projectSettingsPath(cwd: string): string {
  return join(cwd, ".shepherd/config.json");
}

export function userAgentFolders(agentDir: string): string[] {
  return [join(agentDir, "agents"), join(homedir(), ".agents/agents")];
}

/** Throws if the folder is there but cannot be listed. */
export function agentFilesIn(folder: string): string[] {
  return namesIn(folder).flatMap((name) => (/\.md$/i.test(name) ? join(folder, name) : []));
}

function holdsAgents(folder: string): boolean {
  try {
    return agentFilesIn(folder).length > 0;
  } catch {
    return false;
  }
}

/** A project's agents count only where a settings file asks for them. */
export function hasAgentsOrSettings(agentDir: string, cwd: string): boolean {
  const settings = [userSettingsPath(agentDir), legacySettingsPath(agentDir), projectSettingsPath(cwd)];
  return settings.some(existsSync) || userAgentFolders(agentDir).some(holdsAgents);
}

/** The project has none when Pi runs in the home folder. */
export function forgeConfigPaths(place: Omit<ForgeScope, "trusted">): { global: string; project: string | undefined } {
  const project = projectForgeDir(place);
  return { global: join(place.globalDir, "config.json"), project: project && join(project, "config.json") };
}
