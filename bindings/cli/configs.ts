// The workspace's configs, or the drafts that flags put in their place.
import { existsSync } from "node:fs";
import { readWorkspace, type Workspace } from "../host/workspace.ts";
import { describeDiagnostic, visible } from "../policy/explain.ts";
import type { Policy } from "../policy/policy.ts";
import { type FileText, readText } from "../scope/files.ts";
import { projectConfigPath, type Scope } from "../scope/locations.ts";

export interface Drafts {
  readonly config?: string | undefined;
  readonly "project-config"?: string | undefined;
}

export function notLoaded(path: string): string {
  return `${path} is not loaded without --trust-project.`;
}

export function untrustedNote({ cwd, trusted }: Scope): string | undefined {
  const file = projectConfigPath(cwd);
  return trusted || !existsSync(file) ? undefined : notLoaded(visible(file));
}

/** What makes decisions differ from what the config seems to say. */
export function printNotes(scope: Scope, { environment: { shellAltered } }: Workspace, policy: Policy): void {
  const notes = [untrustedNote(scope), shellAltered && `No command is exempt as read-only: ${shellAltered}.`];
  for (const note of [...policy.diagnostics.map(describeDiagnostic), ...notes])
    if (note) process.stderr.write(`${note}\n`);
}

function readDraft(file: string | undefined): FileText | undefined {
  const draft = file === undefined ? undefined : readText(file);
  if (file !== undefined && !draft) throw new Error(`There is no ${file}.`);
  return draft;
}

export function readWithDrafts(scope: Scope, drafts: Drafts): Workspace {
  const { configs, environment } = readWorkspace(scope);
  const global = readDraft(drafts.config) ?? configs.global;
  return { configs: { global, project: readDraft(drafts["project-config"]) ?? configs.project }, environment };
}
