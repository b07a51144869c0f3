// `/profile`.
import { counted, visible } from "../../policy/explain.ts";
import type { Catalogs } from "../../roles/files/load.ts";
import { saveResource, targetFor } from "../../roles/files/save.ts";
import { type Comparison, compareSetups, type Setup, setupOf } from "../../roles/profile/apply.ts";
import { captureProfile } from "../../roles/profile/capture.ts";
import { preflight } from "../../roles/profile/preflight.ts";
import { sourceState } from "../../roles/profile/provenance.ts";
import { formatModel, type Profile } from "../../roles/profile/schema.ts";
import type { Resource } from "../../roles/resource.ts";
import { required } from "../../roles/result.ts";
import { formatSelector } from "../../roles/selector.ts";
import { readText } from "../../scope/files.ts";
import { type Context, shortPath } from "../runtime.ts";
import { Subcommands } from "../subcommands.ts";
import { capabilitiesIn, setupIn } from "./agent.ts";
import { appliedLast, PROVENANCE } from "./branch.ts";
import {
  confirmOverwrite,
  flagOffers,
  listing,
  loaded,
  problemLines,
  readArguments,
  type Subcommand,
  selectorOffers,
  verdictOn,
} from "./command-parts.ts";
import { UNTRUSTED } from "./library.ts";
import type { Roles } from "./roles.ts";

const SAVE = "/profile save <profile> [--overwrite]";
const NO_PROFILES =
  "There are no profiles. /profile save NAME keeps the current model, thinking level and stack as one.";

const completeProfile: Subcommand["complete"] = ({ library }, _, typed) =>
  selectorOffers(library.catalogs.profiles, typed);

function checker({ runtime, library }: Roles, context: Context, { stacks }: Catalogs = library.catalogs) {
  const capabilities = capabilitiesIn(runtime, context, library.toolkit.kernel);
  return (profile: Resource<Profile>) => preflight(profile, stacks, capabilities);
}

function current({ runtime, selection }: Roles, context: Context): Setup {
  return setupIn(runtime, context, selection);
}

function describeSetup(setup: Setup): string {
  return visible(
    compareSetups(setup, setup)
      .map(({ field, to }) => `${field} ${to}`)
      .join(", "),
  );
}

function table(rows: readonly Comparison[], describeChange: (row: Comparison) => string): string[] {
  return rows.map((row) =>
    visible(`  ${row.field.padEnd(9)} ${row.from === row.to ? `${row.to} (unchanged)` : describeChange(row)}`),
  );
}

const list: Subcommand = {
  description: "List the profiles",
  run(roles, context) {
    const { catalogs, isTrusted } = roles.library;
    const applied = appliedLast(context);
    const check = checker(roles, context);
    const rows = listing(context, catalogs.profiles, (profile) => {
      const { key, definition } = profile;
      return {
        isMarked: key.id === applied?.profileId && key.scope === applied.scope,
        facts: definition
          ? [formatModel(definition.model), definition.thinkingLevel, `stack ${definition.promptStack ?? "none"}`]
          : [],
        diagnostics: check(profile).diagnostics,
      };
    });
    const heading = rows.length > 0 ? `Profiles${applied ? " (* was applied last)" : ""}:` : NO_PROFILES;
    return [heading, ...rows, ...(isTrusted ? [] : [UNTRUSTED])].join("\n");
  },
};

const use: Subcommand = {
  description: "Apply a profile once",
  complete: completeProfile,
  async run(roles, context, line) {
    const [selector = ""] = readArguments(line, "/profile use <profile>").words;
    const { catalogs, isTrusted } = roles.library;
    if (!isTrusted) throw new Error(UNTRUSTED);
    if (!context.isIdle()) throw new Error("The agent is working. Apply a profile when it has finished.");
    const profile = loaded(catalogs.profiles, selector);
    const warnings = await roles.applyProfile(context, profile);
    return [`Applied ${formatSelector(profile.key)}: ${describeSetup(current(roles, context))}.`, ...warnings].join(
      "\n",
    );
  },
};

const preview: Subcommand = {
  description: "Show what a profile would change",
  complete: completeProfile,
  run(roles, context, line) {
    const { library, runtime, tools } = roles;
    const [selector = ""] = readArguments(line, "/profile preview <profile>").words;
    const profile = loaded(library.catalogs.profiles, selector);
    const { ready, diagnostics } = checker(roles, context)(profile);
    const name = formatSelector(profile.key);
    if (!ready) return [`${name} cannot be applied:`, ...problemLines(context, diagnostics)].join("\n");
    const [from, to] = [runtime.pi.getActiveTools(), tools.keptBy(ready.stack?.definition.tools)].map(
      (names) => names.join(", ") || "none",
    ) as [string, string];
    const rows = [...compareSetups(current(roles, context), setupOf(ready)), { field: "tools", from, to }];
    return [
      `${name} would set:`,
      ...table(rows, (row) => `${row.to} (now ${row.from})`),
      ...problemLines(context, diagnostics),
      ...(library.isTrusted ? [] : [UNTRUSTED]),
    ].join("\n");
  },
};

const save: Subcommand = {
  description: "Keep the current model, thinking level and stack as a profile",
  complete: (roles, context, typed) => [...completeProfile(roles, context, typed), ...flagOffers(typed, SAVE)],
  async run(roles, context, line) {
    const { library } = roles;
    const { words, has } = readArguments(line, SAVE);
    const place = await library.requireTrust(context);
    const target = targetFor(place, library.catalogs.profiles, words[0] as string);
    const setup = current(roles, context);
    const text = captureProfile(target.key, setup, target.existing?.text);
    await confirmOverwrite(context, target, has("--overwrite"));
    saveResource(place, target, text);
    library.noteSaved(context, target.key.scope);
    await roles.reload(context, false);
    return `Saved ${formatSelector(target.key)} to ${shortPath(context, target.file)}: ${describeSetup(setup)}.`;
  },
};

const status: Subcommand = {
  description: "Show the profile applied last, and what has changed since",
  run(roles, context) {
    const setup = current(roles, context);
    const applied = appliedLast(context);
    if (!applied) return `No profile has been applied on this branch. Now: ${describeSetup(setup)}.`;
    const { scope, profileId: id, appliedAt, sourcePath, snapshot } = applied;
    const drift = compareSetups(snapshot, setup);
    return [
      visible(`Applied last: ${formatSelector({ scope, id })}, at ${appliedAt}`),
      `Source: ${sourceState(applied, readText(sourcePath))} (${shortPath(context, sourcePath)})`,
      `Drift: ${drift.flatMap(({ field, from, to }) => (from === to ? [] : field)).join(", ") || "none"}`,
      ...table(drift, ({ from, to }) => `${to} (was ${from})`),
    ].join("\n");
  },
};

const validate: Subcommand = {
  description: "Check one profile's file, or all",
  complete: completeProfile,
  async run(roles, context, line) {
    const [selector] = readArguments(line, "/profile validate [profile]").words;
    const catalogs = await roles.library.peek(context);
    const one = selector === undefined ? undefined : required(catalogs.profiles.find(selector));
    const profiles = one ? [one] : catalogs.profiles.all;
    const diagnostics = profiles.map(checker(roles, context, catalogs)).flatMap((result) => result.diagnostics);
    return verdictOn(context, one ? formatSelector(one.key) : counted(profiles.length, "profile"), diagnostics);
  },
};

const reload: Subcommand = {
  description: "Read stacks and profiles again, and apply no profile",
  async run(roles, context) {
    await roles.reload(context, false);
    return `Read ${counted(roles.library.catalogs.profiles.all.length, "profile")}. None was applied.`;
  },
};

const forget: Subcommand = {
  description: "Drop the record of the profile applied last",
  run({ runtime }, context) {
    PROVENANCE.write(runtime.pi, context, { provenance: null }, { provenance: null });
    return "The last profile is forgotten. Model, thinking level and stack stay as they are.";
  },
};

export const PROFILE = new Subcommands<Roles>("profile", {
  list,
  use,
  preview,
  save,
  status,
  validate,
  reload,
  forget,
});
