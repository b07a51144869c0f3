// The stacks and profiles part of `wicket validate`. It runs no module, and knows no model.
import { type Diagnostic, isError } from "../policy/config/source.ts";
import { visible } from "../policy/explain.ts";
import { Registry } from "../roles/compile/registry.ts";
import { checkRoles, loadRoles } from "../roles/files/load.ts";
import { formatSelector } from "../roles/selector.ts";
import { globalForgeDir, projectRoleFolders } from "../scope/forge.ts";
import type { Scope } from "../scope/locations.ts";
import { notLoaded } from "./configs.ts";

export interface Validation {
  readonly files: string[];
  readonly diagnostics: Diagnostic[];
  readonly summaries: string[];
}

export function validateRoles({ cwd, trusted }: Scope): Validation {
  const place = { cwd, trusted, globalDir: globalForgeDir() };
  const roles = loadRoles(place, new Registry().slotNames);
  const checked = checkRoles(roles);
  const summaries = [roles.stacks, roles.profiles].flatMap(({ kind, all }) =>
    all.map(
      ({ file, key }) =>
        `${file}: ${kind} ${formatSelector(key)}, ${checked.get(file)?.some(isError) ? "unusable" : "valid"}.`,
    ),
  );
  const notes = (trusted ? [] : projectRoleFolders(place)).map(notLoaded);
  return {
    files: [...checked.keys()],
    diagnostics: [...checked.values()].flat(),
    summaries: [...summaries, ...notes].map(visible),
  };
}
