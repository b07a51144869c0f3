// What `wicket replay` and `wicket suggest` share: their input, their policies and their progress.
import { describeBadLines } from "../history/describe.ts";
import type { Entry, Origin } from "../history/entries.ts";
import { byOrigin, type Entries, History, type Policies, seenFrom } from "../history/history.ts";
import { rememberedDisk } from "../history/remembered-disk.ts";
import { disk } from "../host/disk.ts";
import { auditLogs, historyFilesAt } from "../host/history-files.ts";
import { loadPolicy } from "../host/load-policy.ts";
import type { Workspace } from "../host/workspace.ts";
import { counted } from "../policy/explain.ts";
import type { Policy } from "../policy/policy.ts";
import { logFolder, type Scope } from "../scope/locations.ts";
import { UsageError } from "./exit.ts";

/** In milliseconds. A terminal's line is drawn again, while a log gains a line each time. */
const PROGRESS_EVERY = process.stderr.isTTY ? 250 : 2000;

export function topOf(given = "10"): number {
  if (!/^[1-9]\d*$/.test(given)) throw new UsageError(`--top takes a whole number above 0, not "${given}".`);
  return Number(given);
}

/** With no paths, the audit logs. */
export function openHistory(scope: Scope, paths: readonly string[], keeps?: (entry: Entry) => boolean): History {
  const standardInput = { name: "(standard input)", open: () => process.stdin };
  const files = paths.length
    ? paths.flatMap((path) => (path === "-" ? standardInput : historyFilesAt(path)))
    : auditLogs(scope.agentDir);
  if (files.length > 0) return new History(files, keeps);
  throw new UsageError(
    paths.length
      ? `There is no .jsonl file in ${paths.join(" or ")}.`
      : `There is no audit log in ${logFolder(scope.agentDir)} yet. Name a Pi session or another file.`,
  );
}

export function policyIn(workspace: Workspace, origin: Origin = {}): Promise<Policy> {
  const { configs, environment } = seenFrom(workspace, origin, process.platform);
  return loadPolicy(configs, { ...environment, disk: rememberedDisk(disk) });
}

export function policiesOf(workspace: Workspace): Policies {
  return byOrigin((origin) => policyIn(workspace, origin));
}

/** Reports progress and bad lines on standard error. Throws if every line is bad. */
export async function* withProgress(history: History): Entries {
  const { stderr } = process;
  let shownAt = performance.now();
  for await (const batch of history) {
    yield batch;
    if (performance.now() - shownAt < PROGRESS_EVERY) continue;
    shownAt = performance.now();
    stderr.write(`${counted(history.calls, "call")} so far${stderr.isTTY ? "\r" : "\n"}`);
  }
  if (stderr.isTTY) stderr.clearLine(0);
  for (const line of describeBadLines(history)) stderr.write(`${line}\n`);
  if (history.calls === 0 && history.badLines > 0) throw new Error("No call could be read.");
}
