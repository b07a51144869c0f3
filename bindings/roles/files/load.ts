// Reads every stack and profile of a workspace into the catalogs.
import { basename, join } from "node:path";
import type { Diagnostic } from "../../policy/config/source.ts";
import { type FileText, readText, unreadableFolder } from "../../scope/files.ts";
import { FORGE_FOLDERS, type ForgeScope, legacyStackDir, namesIn, projectForgeDir } from "../../scope/forge.ts";
import { Catalog, type Kind } from "../catalog.ts";
import { type Capabilities, preflight } from "../profile/preflight.ts";
import { type Profile, readProfile } from "../profile/schema.ts";
import type { ResourceScope } from "../selector.ts";
import { readStack } from "../stack/read.ts";
import type { Stack } from "../stack/schema.ts";

export interface Catalogs {
  readonly stacks: Catalog<Stack>;
  readonly profiles: Catalog<Profile>;
}

/** A folder that cannot be listed stands as one broken file, so that it is seen. */
export function jsonFilesIn(folder: string): FileText[] {
  try {
    return namesIn(folder).flatMap((name) => (/\.json$/i.test(name) && readText(join(folder, name))) || []);
  } catch (error) {
    return [unreadableFolder(folder, error)];
  }
}

function filesOf(place: ForgeScope, kind: Kind): [ResourceScope, FileText][] {
  const forge = place.trusted && projectForgeDir(place);
  const current = forge ? jsonFilesIn(join(forge, FORGE_FOLDERS[kind])) : [];
  const names = new Set(current.map(({ file }) => basename(file)));
  const legacy = place.trusted && kind === "stack" ? jsonFilesIn(legacyStackDir(place.cwd)) : [];
  const tagged = (scope: ResourceScope, files: FileText[]) =>
    files.map((file): [ResourceScope, FileText] => [scope, file]);
  return [
    ...tagged("project", [...current, ...legacy.filter(({ file }) => !names.has(basename(file)))]),
    ...tagged("global", jsonFilesIn(join(place.globalDir, FORGE_FOLDERS[kind]))),
  ];
}

/** `slots` holds the names of the slots that can be rendered. */
export function loadRoles(place: ForgeScope, slots: ReadonlySet<string>): Catalogs {
  const stacks = filesOf(place, "stack").map(([scope, file]) => readStack(scope, file, slots));
  const profiles = filesOf(place, "profile").map(([scope, file]) => readProfile(scope, file));
  return { stacks: new Catalog("stack", stacks), profiles: new Catalog("profile", profiles) };
}

/** Each file with its diagnostics. A profile's cover its stack, and with `capabilities` its model. */
export function checkRoles(
  { stacks, profiles }: Catalogs,
  capabilities?: Capabilities,
): Map<string, readonly Diagnostic[]> {
  return new Map([
    ...stacks.all.map(({ file, diagnostics }) => [file, diagnostics] as const),
    ...profiles.all.map((profile) => [profile.file, preflight(profile, stacks, capabilities).diagnostics] as const),
  ]);
}
