// `wicket validate`.
import { existsSync } from "node:fs";
import { loadWorkspace, readWorkspace } from "../host/workspace.ts";
import { describeDiagnostic, visible } from "../policy/explain.ts";
import { globalConfigPath, projectConfigPath, type Scope } from "../scope/locations.ts";
import { Exit } from "./exit.ts";

export function untrustedNote({ cwd, trusted }: Scope): string | undefined {
  const file = projectConfigPath(cwd);
  return trusted || !existsSync(file) ? undefined : `${visible(file)} is not loaded without --trust-project.`;
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export async function validate(scope: Scope, asJson: boolean): Promise<Exit> {
  const workspace = readWorkspace(scope);
  const { diagnostics, rules } = await loadWorkspace(workspace);
  const files = [workspace.configs.global, workspace.configs.project].flatMap((config) => config?.file ?? []);
  const errorsIn = (file: string) =>
    diagnostics.filter((problem) => problem.file === file && problem.severity === "error").length;

  const summaries = files.map((file) => {
    const written = new Set(rules.filter((rule) => rule.file === file).map(({ line, column }) => `${line}:${column}`));
    const state =
      errorsIn(file) > 0 ? `${counted(errorsIn(file), "error")}; until that is fixed, it allows nothing` : "valid";
    return `${visible(file)}: ${counted(written.size, "rule")}, ${state}.`;
  });
  if (!workspace.configs.global)
    summaries.unshift(`There is no ${visible(globalConfigPath(scope.agentDir))}; wicket init writes one.`);
  const lines = [...diagnostics.map(describeDiagnostic), ...summaries, untrustedNote(scope) ?? []].flat();
  process.stdout.write(`${asJson ? JSON.stringify({ files, diagnostics }) : lines.join("\n")}\n`);
  return files.some((file) => errorsIn(file) > 0) ? Exit.Negative : Exit.Success;
}
