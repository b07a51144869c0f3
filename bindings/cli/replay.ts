// `wicket replay`.
import { describeReplay } from "../history/describe.ts";
import { replay } from "../history/replay.ts";
import { readWorkspace } from "../host/workspace.ts";
import { isError } from "../policy/config/source.ts";
import { describeDiagnostic } from "../policy/explain.ts";
import type { Scope } from "../scope/locations.ts";
import { type Drafts, printNotes, readWithDrafts } from "./configs.ts";
import { Exit } from "./exit.ts";
import { openHistory, policiesOf, topOf, withProgress } from "./history.ts";

interface Options extends Drafts {
  readonly json?: boolean | undefined;
  readonly top?: string | undefined;
}

export async function runReplay(scope: Scope, paths: readonly string[], options: Options): Promise<Exit> {
  const top = topOf(options.top);
  const history = openHistory(scope, paths);
  const workspace = readWorkspace(scope);
  const policies = policiesOf(workspace);
  printNotes(scope, workspace, await policies());

  const draftFiles = [options.config, options["project-config"]];
  const draft = draftFiles.some((file) => file !== undefined) ? policiesOf(readWithDrafts(scope, options)) : undefined;
  const problems = (await draft?.(undefined))?.diagnostics.filter(({ file }) => draftFiles.includes(file)) ?? [];
  for (const problem of problems) process.stderr.write(`${describeDiagnostic(problem)}\n`);
  if (problems.some(isError)) throw new Error("The draft has errors. Fix them first.");

  const result = await replay(withProgress(history), policies, { draft, top });
  const { badLines, problems: firstBadLines } = history;
  process.stdout.write(
    `${options.json ? JSON.stringify({ ...result, badLines, firstBadLines }) : describeReplay(result)}\n`,
  );
  return Exit.Success;
}
