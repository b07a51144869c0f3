// Reading and writing the user's files.
import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";

/** A file's text, or why it could not be read. */
export type FileText = { readonly file: string } & ({ readonly text: string } | { readonly error: string });

/** Someone else has written or removed the file since it was read. */
export class ChangedFile extends Error {
  constructor(file: string) {
    super(`${file} has changed since it was read, and was left as it is.`);
  }
}

export const OWNER_ONLY = 0o600;
const LARGEST_FILE = 16 * 2 ** 20;
const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Undefined if there is no such file. A link to nowhere is an error: its target may have held denials. */
export function readText(file: string): FileText | undefined {
  try {
    if (!lstatSync(file, { throwIfNoEntry: false })) return undefined;
    const stats = statSync(file);
    if (!stats.isFile()) return { file, error: "This is not a file." };
    if (stats.size > LARGEST_FILE) return { file, error: `The file is larger than ${LARGEST_FILE / 2 ** 20} MiB.` };
    return { file, text: utf8.decode(readFileSync(file)) };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ENOTDIR") return undefined;
    const isEncoding = code === "ERR_ENCODING_INVALID_ENCODED_DATA";
    return {
      file,
      error: isEncoding ? "The file is not UTF-8 text; save it as UTF-8." : `The file cannot be read (${message}).`,
    };
  }
}

/** Undefined for a file that is missing or could not be read. */
export function textIfRead(read: FileText | undefined): string | undefined {
  return read && "text" in read ? read.text : undefined;
}

export function unreadableFolder(folder: string, error: unknown): FileText {
  return { file: folder, error: `The folder cannot be read (${(error as Error).message}).` };
}

/** The text goes to a draft first, so that a crash leaves the old file or the new one. */
function writeWhole(
  file: string,
  text: string,
  publish: (draft: string, file: string) => void,
  newMode?: number,
): void {
  const draft = `${file}.${process.pid}.tmp`;
  mkdirSync(dirname(file), { recursive: true });
  try {
    const mode = statSync(file, { throwIfNoEntry: false })?.mode ?? newMode;
    rmSync(draft, { force: true });
    writeFileSync(draft, text, { flush: true, flag: "wx", mode });
    // The umask must not change a mode that is given.
    if (mode !== undefined) chmodSync(draft, mode);
    publish(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Creates a file whole or not at all. Returns false if one is there already. */
export function createFile(file: string, text: string, mode?: number): boolean {
  try {
    writeWhole(file, text, linkSync, mode);
    return true;
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === "EEXIST" && syscall === "link") return false;
    throw error;
  }
}

/** Where a path leads, whether or not its last parts exist. */
function realLocation(path: string): string {
  return existsSync(path) || dirname(path) === path
    ? realpathSync(path)
    : join(realLocation(dirname(path)), basename(path));
}

/** Throws if the path, or a link on the way to it, leads out of `root`. */
export function requireInside(root: string, path: string): void {
  const way = relative(realLocation(root), realLocation(path));
  if (way.split(sep)[0] === ".." || isAbsolute(way)) throw new Error(`${path} leads out of ${root}.`);
}

/**
 * Saves a file that held `before` when it was read, or was absent, and throws if it has changed since.
 * A link is followed, so that a file kept among dotfiles stays there.
 */
export function saveFile(file: string, before: string | undefined, text: string): void {
  requireUnchanged(file, before);
  if (before !== undefined) writeWhole(realpathSync(file), text, renameSync);
  else if (!createFile(file, text)) throw new ChangedFile(file);
}

export function requireUnchanged(file: string, before: string | undefined): void {
  const now = readText(file);
  if (now && "error" in now) throw new Error(`${file}: ${now.error}`);
  if (now?.text !== before) throw new ChangedFile(file);
}
