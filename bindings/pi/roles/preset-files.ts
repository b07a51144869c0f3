// `/preset import-silly` and `/preset migrate-stacks`.
import { counted, visible } from "../../policy/explain.ts";
import { migrateStacks } from "../../roles/files/migrate.ts";
import { saveImportReport, saveResource, targetFor } from "../../roles/files/save.ts";
import { importSillyTavern } from "../../roles/stack/silly-tavern.ts";
import { readText } from "../../scope/files.ts";
import { resolveUserPath } from "../../scope/locations.ts";
import { shortPath } from "../runtime.ts";
import { confirmOverwrite, flagOffers, readArguments, type Subcommand } from "./command-parts.ts";

const IMPORT = "/preset import-silly <path> [character_id] [--dry-run] [--overwrite]";
const MIGRATE = "/preset migrate-stacks [--dry-run] [--overwrite] [--delete-legacy]";

export const importSilly: Subcommand = {
  description: "Make a stack from a SillyTavern preset",
  complete: (_, __, typed) => flagOffers(typed, IMPORT),
  async run(roles, context, line) {
    const { library } = roles;
    const { words, has } = readArguments(line, IMPORT);
    // Presets often have spaces in their names, and people leave the quotes out.
    const characterId = words.length > 1 && !/\.json$/i.test(words.at(-1) as string) ? words.pop() : undefined;
    const file = resolveUserPath(context.cwd, words.join(" ").replace(/^@/, ""));
    const given = readText(file);
    if (!given) throw new Error(`There is no file ${file}.`);
    const isMacro = (name: string) => library.toolkit.registry.macros.get(name) !== undefined;
    const { stack, report, notes } = importSillyTavern(given, isMacro, characterId);
    if (has("--dry-run")) return `${report}\nThis was a dry run: nothing is written.`;

    const place = await library.requireTrust(context);
    const target = targetFor(place, library.catalogs.stacks, stack.id);
    await confirmOverwrite(context, target, has("--overwrite"));
    saveResource(place, target, `${JSON.stringify(stack, null, 2)}\n`);
    library.noteSaved(context, "project");
    await roles.reload(context, false);
    const reportFile = saveImportReport(place, target.key, report);
    return [
      `Imported ${counted(stack.items.length, "item")} to ${shortPath(context, target.file)}.`,
      `${shortPath(context, reportFile)} has ${counted(notes.length, "note")} on what was left out.`,
      `/preset use ${stack.id} selects it.`,
    ].join("\n");
  },
};

export const migrate: Subcommand = {
  description: "Copy .pi/prompt-stacks to .pi/forge/prompt-stacks",
  complete: (_, __, typed) => flagOffers(typed, MIGRATE),
  async run(roles, context, line) {
    const { has } = readArguments(line, MIGRATE);
    const options = { dryRun: has("--dry-run"), overwrite: has("--overwrite"), deleteLegacy: has("--delete-legacy") };
    const migrations = migrateStacks(await roles.library.requireTrust(context), options);
    if (migrations.length === 0) return "There are no stacks in .pi/prompt-stacks.";
    if (!options.dryRun) await roles.reload(context, false);
    const lines = migrations.map(({ name, outcome, deletedLegacy, cause }) =>
      visible(`${name}: ${outcome}${deletedLegacy ? ", legacy file deleted" : ""}${cause ? ` (${cause})` : ""}`),
    );
    return [...(options.dryRun ? ["A dry run: nothing is written. This would happen:"] : []), ...lines].join("\n");
  },
};
