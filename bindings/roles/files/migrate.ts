// Copies stacks from the legacy `.pi/prompt-stacks` to `.pi/forge/prompt-stacks`.
import { realpathSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { type FileText, readText, textIfRead } from "../../scope/files.ts";
import { FORGE_FOLDERS, type ForgeScope, legacyStackDir, requireContained, saveForgeFile } from "../../scope/forge.ts";
import { isUsable } from "../resource.ts";
import { readStack } from "../stack/read.ts";
import { jsonFilesIn } from "./load.ts";
import { forgeDirOf } from "./save.ts";

export interface MigrationOptions {
  readonly dryRun?: boolean | undefined;
  readonly overwrite?: boolean | undefined;
  readonly deleteLegacy?: boolean | undefined;
}

export interface Migration {
  readonly name: string;
  /** With `dryRun`, what would happen. */
  readonly outcome: "copied" | "overwritten" | "identical" | "skipped" | "failed";
  readonly deletedLegacy?: boolean;
  readonly cause?: string;
}

function migrate(place: ForgeScope, legacy: FileText, options: MigrationOptions): Omit<Migration, "name"> {
  if ("error" in legacy) throw new Error(legacy.error);
  const file = join(forgeDirOf(place, "project"), FORGE_FOLDERS.stack, basename(legacy.file));
  for (const path of [legacy.file, file]) requireContained(place.cwd, path);
  const target = readText(file);
  const before = textIfRead(target);
  const isIdentical = before === legacy.text;
  // One folder may be a link to the other, and deleting would then take the only copy.
  if (isIdentical && realpathSync(file) === realpathSync(legacy.file))
    return { outcome: "skipped", cause: "both names lead to the same file" };
  if (target && !isIdentical) {
    if (!options.overwrite) return { outcome: "skipped", cause: "the target exists; --overwrite replaces it" };
    if (!isUsable(readStack("project", target, new Set())))
      return { outcome: "skipped", cause: "the target is broken, and a broken file is never overwritten" };
  }
  if (!options.dryRun && !isIdentical) saveForgeFile(place, "project", { file, before, text: legacy.text });
  if (!options.dryRun && options.deleteLegacy) rmSync(legacy.file);
  return {
    outcome: isIdentical ? "identical" : target ? "overwritten" : "copied",
    deletedLegacy: options.deleteLegacy,
  };
}

/** A legacy file is deleted only once the new folder holds the same text. */
export function migrateStacks(place: ForgeScope, options: MigrationOptions): Migration[] {
  return jsonFilesIn(legacyStackDir(place.cwd)).map((legacy) => {
    const name = basename(legacy.file);
    try {
      return { name, ...migrate(place, legacy, options) };
    } catch (error) {
      return { name, outcome: "failed", cause: (error as Error).message };
    }
  });
}
