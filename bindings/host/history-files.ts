// History as it lies on disk.
import { createReadStream, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { HistoryFile } from "../history/history.ts";
import { logFolder } from "../scope/locations.ts";

async function* chunksOf(file: string): AsyncGenerator<Uint8Array> {
  try {
    yield* createReadStream(file);
  } catch (error) {
    throw new Error(`${file} cannot be read (${(error as Error).message}).`);
  }
}

/** The file, or every `.jsonl` file below the folder, by name. Logs and sessions are named by their dates. */
export function historyFilesAt(path: string): HistoryFile[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`There is no ${path}.`);
  const names = stats.isDirectory()
    ? readdirSync(path, { recursive: true, encoding: "utf8" })
        .filter((name) => name.endsWith(".jsonl"))
        .sort()
        .map((name) => join(path, name))
    : [path];
  return names.map((name) => ({ name, open: () => chunksOf(name) }));
}

export function auditLogs(agentDir: string): HistoryFile[] {
  const folder = logFolder(agentDir);
  return existsSync(folder) ? historyFilesAt(folder) : [];
}
