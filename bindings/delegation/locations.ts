// Where delegation's files are. The gate loads only this much of delegation, to tell whether there are any.
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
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

function nearest(directory: string, folder: string): string | undefined {
  if (existsSync(join(directory, folder))) return join(directory, folder);
  return dirname(directory) === directory ? undefined : nearest(dirname(directory), folder);
}

/** The way up from a project may reach the user's own folders. */
export function projectAgentFolders(agentDir: string, cwd: string): string[] {
  const own = userAgentFolders(agentDir).flatMap((folder) => (existsSync(folder) ? realpathSync(folder) : []));
  return [".pi/agents", ".agents/agents"]
    .flatMap((folder) => nearest(cwd, folder) ?? [])
    .filter((folder) => !own.includes(realpathSync(folder)));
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

export function hasProjectForgeConfig(place: Omit<ForgeScope, "trusted">): boolean {
  const { project } = forgeConfigPaths(place);
  return project !== undefined && existsSync(project);
}
