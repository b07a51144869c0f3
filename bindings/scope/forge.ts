// Where prompt stacks, profiles and their modules are kept, and writing there.
import { existsSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { requireInside, requireUnchanged, saveFile } from "./files.ts";
import { projectDir, resolveUserPath } from "./locations.ts";

export const FORGE_FOLDERS = { stack: "prompt-stacks", profile: "agent-profiles", modules: "extensions" } as const;

export interface ForgeScope {
  readonly cwd: string;
  /** The user's own folder. Loaders take it from here, never from the environment. */
  readonly globalDir: string;
  /** Whether the project's files may be read, and anything applied or run. */
  readonly trusted: boolean;
}

type Places = Omit<ForgeScope, "trusted">;

export function globalForgeDir(): string {
  return resolveUserPath(".", process.env.PI_FORGE_GLOBAL_DIR || "~/.pi/forge");
}

/** Absent when Pi runs in the home folder, where it would be the user's own folder again. */
export function projectForgeDir({ cwd, globalDir }: Places): string | undefined {
  const folder = join(projectDir(cwd), "forge");
  const real = (path: string) => (existsSync(path) ? realpathSync(path) : path);
  return real(folder) === real(globalDir) ? undefined : folder;
}

export function legacyStackDir(cwd: string): string {
  return join(projectDir(cwd), FORGE_FOLDERS.stack);
}

/** In name order, without hidden ones. A folder that is not there is empty; one that cannot be listed throws. */
export function namesIn(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((name) => !name.startsWith("."))
    .sort();
}

/** The project's folders that hold stacks, profiles or modules. */
export function projectRoleFolders(places: Places): string[] {
  const forge = projectForgeDir(places);
  const folders = forge ? Object.values(FORGE_FOLDERS).map((name) => join(forge, name)) : [];
  return [...folders, legacyStackDir(places.cwd)].filter((folder) => existsSync(folder));
}

export function hasRoleFolders(places: Places): boolean {
  const { stack, profile } = FORGE_FOLDERS;
  return (
    [stack, profile].some((name) => existsSync(join(places.globalDir, name))) || projectRoleFolders(places).length > 0
  );
}

/** Throws if any step from `root` down to the file is a link that leaves the folder it is in. */
export function requireContained(root: string, file: string): void {
  requireInside(root, file);
  const steps = relative(root, file).split(sep).length;
  for (let path = file, step = 0; step < steps; path = dirname(path), step++) requireInside(dirname(path), path);
}

function requireWritable({ cwd, globalDir, trusted }: ForgeScope, scope: "global" | "project", file: string): void {
  if (!trusted) throw new Error("This project is not trusted, so nothing is saved from it.");
  requireContained(scope === "global" ? globalDir : cwd, file);
}

/** Saves a file of one scope that held `before` when it was read, or was absent. */
export function saveForgeFile(
  place: ForgeScope,
  scope: "global" | "project",
  { file, before, text }: { file: string; before: string | undefined; text: string },
): void {
  requireWritable(place, scope, file);
  saveFile(file, before, text);
}

/** Removes a file that still holds `before`. `first` runs once that is known, and may throw to keep the file. */
export function removeForgeFile(
  place: ForgeScope,
  scope: "global" | "project",
  { file, before }: { file: string; before: string | undefined },
  first: () => void,
): void {
  requireWritable(place, scope, file);
  requireUnchanged(file, before);
  first();
  rmSync(file);
}
