// The text of git's settings, read from its files. Asking git would cost a process for a result that only mentions a URL.
import { repositoryAt } from "../../policy/read-only/repository.ts";
import { expandHome } from "../../policy/rules/path-rules.ts";
import type { Locator } from "../../shell/disk.ts";
import { regularFileText } from "./files.ts";

/** Of any section and under any condition: a file too many only masks more. */
const INCLUDE = /\bpath[ \t]*=[ \t]*(?:"([^"\n]*)"|([^#;\n]*))/gi;
const SETS_CONFIG = /^GIT_CONFIG_(?:PARAMETERS|KEY_|VALUE_)/;
const MOST_FILES = 200;

/** Where a file such as a work tree's `.git` points. */
function pointedAt(file: string, locator: Locator): string | undefined {
  const { paths } = locator.place;
  const target = locator.locate(file).kind === "file" ? regularFileText(file) : undefined;
  return target && paths.place(paths.parent(file), target.replace(/^gitdir: /, "").trim());
}

function repositoryConfigs(directory: string, locator: Locator): string[] {
  const { paths } = locator.place;
  const repository = repositoryAt(directory, locator);
  const found = repository && (repository.isBare ? repository.top : paths.join(repository.top, ".git"));
  const entry = process.env.GIT_DIR ? paths.place(directory, process.env.GIT_DIR) : found;
  if (entry === undefined) return [];
  const own = pointedAt(entry, locator) ?? entry;
  const common = pointedAt(paths.join(own, "commondir"), locator) ?? own;
  return [paths.join(common, "config"), paths.join(own, "config.worktree")];
}

function userConfigs(directory: string, { place: { paths, home } }: Locator): string[] {
  const { GIT_CONFIG_SYSTEM, GIT_CONFIG_GLOBAL, XDG_CONFIG_HOME } = process.env;
  return [
    GIT_CONFIG_SYSTEM || "/etc/gitconfig",
    GIT_CONFIG_GLOBAL || `${home}/.gitconfig`,
    `${XDG_CONFIG_HOME || `${home}/.config`}/git/config`,
  ].map((path) => paths.place(directory, path));
}

/** All that git may read in a directory. An undefined text is one that could not be read. */
export function settingsIn(directory: string, locator: Locator): (string | undefined)[] {
  const { paths, home } = locator.place;
  const texts = Object.keys(process.env).flatMap((name) => (SETS_CONFIG.test(name) ? [process.env[name]] : []));
  const files = new Set([...repositoryConfigs(directory, locator), ...userConfigs(directory, locator)]);
  for (const file of files) {
    if (files.size > MOST_FILES) return [...texts, undefined];
    if (locator.locate(file).kind !== "file") continue;
    const text = regularFileText(file);
    texts.push(text);
    for (const [, quoted, bare = ""] of text?.matchAll(INCLUDE) ?? [])
      files.add(paths.place(paths.parent(file), expandHome(quoted ?? bare.trim(), home)));
  }
  return texts;
}
