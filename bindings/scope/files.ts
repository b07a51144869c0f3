// Reading and creating the user's files.
import { linkSync, lstatSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** A file's text, or why it could not be read. */
export type FileText = { readonly file: string } & ({ readonly text: string } | { readonly error: string });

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

/** Creates a file whole or not at all. Returns false if one is there already. */
export function createFile(file: string, text: string): boolean {
  const draft = `${file}.${process.pid}.tmp`;
  mkdirSync(dirname(file), { recursive: true });
  try {
    writeFileSync(draft, text, { flush: true });
    linkSync(draft, file);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}
