// The real file system.
import { lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import type { Disk } from "../shell/disk.ts";

const QUIETLY = { throwIfNoEntry: false } as const;
/** A command could not open such a path either. */
const OUT_OF_REACH = new Set(["ENOTDIR", "EACCES", "ERR_INVALID_ARG_VALUE"]);

function attempt<Value>(read: (path: string) => Value, path: string): Value | undefined {
  try {
    return read(path);
  } catch {
    return undefined;
  }
}

/** The system knows where the process's own directory really is, so a path from there skips the folders above it. */
function isDirect(path: string): boolean {
  try {
    const here = process.cwd();
    const isBelow = path.slice(0, here.length) === here && (path.length === here.length || path[here.length] === "/");
    return realpathSync.native(isBelow ? `.${path.slice(here.length)}` : path) === path;
  } catch {
    return false;
  }
}

export const disk: Disk = {
  kind(path) {
    try {
      const stats = lstatSync(path, QUIETLY);
      return stats && (stats.isDirectory() ? "directory" : stats.isSymbolicLink() ? "link" : "file");
    } catch (error) {
      const { code = "" } = error as NodeJS.ErrnoException;
      // A name that is too long cannot exist, while a path that is too long may still be reached through links.
      const cannotExist =
        OUT_OF_REACH.has(code) ||
        (code === "ENAMETOOLONG" && path.split("/").some((name) => Buffer.byteLength(name) > 255));
      return cannotExist ? undefined : "unknown";
    }
  },
  linkTarget: (path) => attempt<string>(readlinkSync, path),
  realPath: (path) => attempt<string>(realpathSync.native, path),
  isDirect,
  list: (path) => attempt<string[]>(readdirSync, path) ?? [],
};
