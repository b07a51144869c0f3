// The settings of a workspace: the user's file, or a project's file that stands in for it.
import { existsSync, lstatSync, renameSync } from "node:fs";
import * as z from "zod/mini";
import { described } from "../policy/config/schema.ts";
import { saveFile } from "../scope/files.ts";
import { requireContained } from "../scope/forge.ts";
import { removeValue, setValue } from "../scope/jsonc-edit.ts";
import { FieldFile } from "./fields.ts";
import { legacySettingsPath, projectSettingsPath, userSettingsPath } from "./locations.ts";

export const AGENT_SCOPES = ["user", "project", "both"] as const;
export const MINUTE = 60_000;
/** Older files give the timeout in milliseconds. */
const LEAST_MILLISECONDS = 1000;

const valuesSchema = z.object({
  agentScope: described(z.enum(AGENT_SCOPES), "Whose agent folders are searched."),
  includeBundledAgents: described(z.boolean(), "Offer scout, planner, reviewer and worker."),
  confirmProjectAgents: described(z.boolean(), "Ask before a project's agent starts. Only your own file can set it."),
  keepOpen: described(z.boolean(), "Keep a finished agent's row and transcript until it is closed."),
  stayOpen: described(z.boolean(), "With keepOpen, keep its process too, for another task."),
  fieldnotes: described(z.boolean(), "Write one note for each task under .shepherd/sessions."),
  emojiSheep: described(z.boolean(), "Mark a working agent with a sheep, not an o."),
  timeout: described(z.number().check(z.positive()), "Minutes that a task, or a wait for a reply, may take."),
  staleWaitThreshold: described(z.number(), "Minutes until an unanswered question gets one reminder. 0 turns it off."),
});

export const settingsFileSchema = z.partial(
  z.extend(valuesSchema, {
    $schema: z.string(),
    projectScope: described(z.boolean(), "In a project's file: whether it replaces the user's settings there."),
    settingsScope: described(z.string(), 'The older spelling: "project" in a project\'s file means projectScope.'),
  }),
);

export type Values = z.output<typeof valuesSchema>;
export type Settings = Values & { readonly projectScope: boolean };

export const DEFAULTS: Values = {
  agentScope: "user",
  includeBundledAgents: true,
  confirmProjectAgents: true,
  keepOpen: true,
  stayOpen: false,
  fieldnotes: true,
  emojiSheep: true,
  timeout: 20,
  staleWaitThreshold: 5,
};

export const SETTING_NAMES = Object.keys(DEFAULTS) as (keyof Values)[];

export function describeSetting(name: keyof Values): string {
  return z.globalRegistry.get(valuesSchema.shape[name])?.description ?? "";
}

export interface SettingsFile {
  readonly source: FieldFile;
  /** With the built-in default for whatever is missing or invalid. */
  readonly values: Values;
  readonly isActive: boolean;
}

function readSettingsFile(file: string): SettingsFile {
  const source = new FieldFile(file);
  const { $schema: _, projectScope, settingsScope, ...written } = source.fields(settingsFileSchema);
  const values = { ...DEFAULTS, ...written };
  if (values.timeout >= LEAST_MILLISECONDS) values.timeout = Math.max(1, Math.round(values.timeout / MINUTE));
  return { source, values, isActive: projectScope ?? settingsScope === "project" };
}

function hasOnlyLegacyFile(agentDir: string): boolean {
  return existsSync(legacySettingsPath(agentDir)) && !lstatSync(userSettingsPath(agentDir), { throwIfNoEntry: false });
}

/** It changes nothing on disk, so a file that still has its older name is read there. */
export function readUserFile(agentDir: string): SettingsFile {
  const read = readSettingsFile((hasOnlyLegacyFile(agentDir) ? legacySettingsPath : userSettingsPath)(agentDir));
  for (const key of ["projectScope", "settingsScope"]) {
    if (read.source.written?.[key] !== undefined)
      read.source.warn([key], "has no effect here; each project's own file says whether it applies.");
  }
  return read;
}

export function readProjectFile(cwd: string): SettingsFile {
  const read = readSettingsFile(projectSettingsPath(cwd));
  if (read.source.written?.confirmProjectAgents !== undefined)
    read.source.warn(["confirmProjectAgents"], "is ignored; only the user's own file can set it.");
  return read;
}

function renameLegacyFile(agentDir: string): void {
  try {
    if (hasOnlyLegacyFile(agentDir)) renameSync(legacySettingsPath(agentDir), userSettingsPath(agentDir));
  } catch {
    // In a folder that cannot be written, the file keeps working under its older name.
  }
}

/** Without a directory, the user's own settings. */
export function loadSettings(agentDir: string, cwd?: string): Settings {
  renameLegacyFile(agentDir);
  const user = readUserFile(agentDir).values;
  const project = cwd === undefined ? undefined : readProjectFile(cwd);
  if (!project?.isActive) return { ...user, projectScope: false };
  return { ...project.values, confirmProjectAgents: user.confirmProjectAgents, projectScope: true };
}

/** Edits in place, so that comments and keys of other tools stay. */
function write(source: FieldFile, values: Partial<Settings>, removed: readonly string[]): void {
  const kept = removed.reduce((text, key) => removeValue(text, [key]), source.editable());
  // So many minutes would be read back as milliseconds.
  const { timeout = 0 } = values;
  const stored = timeout >= LEAST_MILLISECONDS ? { ...values, timeout: timeout * MINUTE } : values;
  const text = Object.entries(stored).reduce((edited, [key, value]) => setValue(edited, [key], value), kept);
  saveFile(source.file, source.text, text);
}

export function saveUserSettings(agentDir: string, changes: Partial<Values>): void {
  renameLegacyFile(agentDir);
  const { source, values } = readUserFile(agentDir);
  write(source, { ...values, ...changes }, ["projectScope", "settingsScope"]);
}

/** Writes the whole file, active, from the values that are parked in it. Returns whether the file is new. */
export function saveProjectSettings(cwd: string, changes: Partial<Values> = {}): boolean {
  const { source, values } = readProjectFile(cwd);
  const { confirmProjectAgents: _, ...shared } = { ...values, ...changes };
  requireContained(cwd, source.file);
  write(source, { ...shared, projectScope: true }, ["confirmProjectAgents", "settingsScope"]);
  return !source.exists;
}

/** Parks the project's values. Returns whether the file changed. */
export function deactivateProjectScope(cwd: string): boolean {
  const { source } = readProjectFile(cwd);
  if (!source.written || source.written.projectScope === false) return false;
  requireContained(cwd, source.file);
  write(source, { projectScope: false }, ["settingsScope"]);
  return true;
}

/** Saves one setting in the file that governs it in this workspace. */
export function changeSetting<Name extends keyof Values>(
  agentDir: string,
  cwd: string,
  name: Name,
  value: Values[Name],
): void {
  if (name !== "confirmProjectAgents" && readProjectFile(cwd).isActive) saveProjectSettings(cwd, { [name]: value });
  else saveUserSettings(agentDir, { [name]: value });
}
