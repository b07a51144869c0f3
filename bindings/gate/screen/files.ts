// What the screen needs of the disk beyond what a decision does.
import { type Dirent, readdirSync, readFileSync, statSync } from "node:fs";

const LARGEST_FILE = 8 * 2 ** 20;

/** Undefined for a file that is large, cannot be read, or is no regular file and so might never end. */
export function regularFileText(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LARGEST_FILE ? readFileSync(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}

/** With their kinds, which spares a walk one look at the disk for each name. */
export function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
