// Which repository git finds from a directory, and the paths that it reads from that repository's top.
import { Role } from "../../kernel/profile-table.ts";
import type { Locator } from "../../shell/disk.ts";
import type { Unit } from "../../shell/unit.ts";
import { type PathUse, pathsInRevision, reading } from "../path-uses.ts";
import type { ProfileReading } from "./catalog.ts";

export interface Repository {
  readonly top: string;
  /** git takes a folder that looks like a repository for one, and obeys the config in it. */
  readonly isBare: boolean;
}

export function repositoryAt(directory: string, locator: Locator): Repository | undefined {
  const { paths } = locator.place;
  const has = (folder: string, name: string): boolean => locator.kind(paths.join(folder, name)) !== undefined;
  if (has(directory, ".git")) return { top: directory, isBare: false };
  for (let top = locator.locate(directory).real; ; top = paths.parent(top)) {
    if (has(top, ".git")) return { top, isBare: false };
    if (has(top, "HEAD") && (has(top, "objects") || has(top, "commondir"))) return { top, isBare: true };
    if (paths.parent(top) === top) return undefined;
  }
}

/** `HEAD:path` and `:/path` start at the top of the work tree, wherever git runs. */
function addPathsFromTop(paths: PathUse[], { uses }: ProfileReading, top: string, locator: Locator): void {
  for (const { role, value } of uses) {
    if (role !== Role.Revision || !value.includes(":")) continue;
    for (const path of pathsInRevision(value).slice(1)) {
      if (!/^\.\.?\//.test(path)) paths.push(reading(locator.place.paths.place(top, path), true));
    }
  }
}

/** Adds the paths that git reads from the top of each repository that it may find. Returns whether one is bare. */
export function readRepositories(
  paths: PathUse[],
  git: ProfileReading,
  { directories }: Unit,
  locator: Locator,
): boolean {
  let isBare = false;
  for (const directory of directories.known) {
    const repository = repositoryAt(directory, locator);
    if (repository && repository.top !== directory) addPathsFromTop(paths, git, repository.top, locator);
    if (repository?.isBare) isBare = true;
  }
  return isBare;
}

/** The unit as it runs after `git -C folder`. */
export function movedTo(folder: string, unit: Unit, { place }: Locator): Unit {
  const known = unit.directories.known.map((directory) => place.paths.place(directory, folder));
  return { ...unit, directories: { ...unit.directories, known } };
}
