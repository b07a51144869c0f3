// Decides where a stack or profile is saved, and what it would replace.
import { basename, join } from "node:path";
import { readText, textIfRead } from "../../scope/files.ts";
import { FORGE_FOLDERS, type ForgeScope, projectForgeDir, saveForgeFile } from "../../scope/forge.ts";
import type { Catalog } from "../catalog.ts";
import { describeErrors, type Resource } from "../resource.ts";
import { required } from "../result.ts";
import { formatSelector, parseSelector, type ResourceKey, type ResourceScope } from "../selector.ts";

export interface Target<Definition> {
  readonly key: ResourceKey;
  readonly file: string;
  /** What is there now, as the catalog read it. */
  readonly existing: Resource<Definition> | undefined;
}

export function forgeDirOf(place: ForgeScope, scope: ResourceScope): string {
  const folder = scope === "global" ? place.globalDir : projectForgeDir(place);
  if (!folder) throw new Error("The project's folder is your global one here, so name the scope: global:ID.");
  return folder;
}

/** A bare ID means the project, whatever it would select. Throws if saving there would lose something. */
export function targetFor<Definition>(
  place: ForgeScope,
  catalog: Catalog<Definition>,
  selector: string,
): Target<Definition> {
  const { scope = "project", id } = required(parseSelector(selector));
  const key = { scope, id };
  const existing = catalog.get(key);
  if (existing) {
    const [cause] = describeErrors(existing.diagnostics);
    if (cause) throw new Error(`A broken file is never overwritten. Fix or remove it, and reload: ${cause}`);
    return { key, file: existing.file, existing };
  }
  const file = join(forgeDirOf(place, scope), FORGE_FOLDERS[catalog.kind], `${id}.json`);
  // A legacy file of that name would be hidden by the new one.
  const namesake = catalog.all.find((other) => other.key.scope === scope && basename(other.file) === basename(file));
  if (namesake) throw new Error(`${namesake.file} holds ${formatSelector(namesake.key)}; choose another ID.`);
  return { key, file, existing };
}

/** Throws if the file has changed since the catalog read it. */
export function saveResource(place: ForgeScope, { key, file, existing }: Target<unknown>, text: string): void {
  saveForgeFile(place, key.scope, { file, before: existing?.text, text });
}

/** Returns the report's path. */
export function saveImportReport(place: ForgeScope, { scope, id }: ResourceKey, text: string): string {
  const file = join(forgeDirOf(place, scope), "import-reports", `${id}.md`);
  const before = readText(file);
  saveForgeFile(place, scope, { file, before: textIfRead(before), text });
  return file;
}
