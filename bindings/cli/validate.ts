// `wicket validate`.
import { loadWorkspace } from "../host/workspace.ts";
import { failedExamples, lint } from "../lint/lint.ts";
import { type Diagnostic, isError } from "../policy/config/source.ts";
import { counted, describeDiagnostic, visible } from "../policy/explain.ts";
import type { Policy } from "../policy/policy.ts";
import { globalConfigPath, type Scope } from "../scope/locations.ts";
import { type Drafts, readWithDrafts, untrustedNote } from "./configs.ts";
import { Exit } from "./exit.ts";

interface Options extends Drafts {
  readonly json?: boolean | undefined;
  readonly strict?: boolean | undefined;
}

function summary(file: string, policy: Policy, diagnostics: readonly Diagnostic[]): string {
  const own = <Item extends { file: string }>(items: readonly Item[]) => items.filter((item) => item.file === file);
  const rules = counted(new Set(own(policy.rules).map(({ line, column }) => `${line}:${column}`)).size, "rule");
  const errors = own(policy.diagnostics).filter(isError).length;
  if (errors > 0)
    return `${visible(file)}: ${rules}, ${counted(errors, "error")}; until that is fixed, it allows nothing.`;
  const examples = own(policy.examples).length;
  const failed = own(diagnostics).filter(isError).length;
  const warnings = own(diagnostics).length - failed;
  const parts = [
    `${rules}, valid`,
    warnings > 0 && counted(warnings, "warning"),
    examples > 0 && `${examples - failed} of ${counted(examples, "example")} passed`,
  ];
  return `${visible(file)}: ${parts.filter(Boolean).join("; ")}.`;
}

export async function validate(scope: Scope, options: Options): Promise<Exit> {
  const workspace = readWithDrafts(scope, options);
  const { global, project } = workspace.configs;
  const policy = await loadWorkspace(workspace);
  const diagnostics = [...policy.diagnostics, ...lint(policy), ...(await failedExamples(policy))];
  const files = [global, project].flatMap((config) => config?.file ?? []);

  const others = [
    (await import("./validate-roles.ts")).validateRoles(scope),
    (await import("./validate-delegation.ts")).validateDelegation(scope),
  ];
  const lines = [
    ...diagnostics.map(describeDiagnostic),
    !global && `There is no ${visible(globalConfigPath(scope.agentDir))}; wicket init writes one.`,
    ...files.map((file) => summary(file, policy, diagnostics)),
    !project && untrustedNote(scope),
    ...others.flatMap((part) => [...part.diagnostics.map(describeDiagnostic), ...part.summaries]),
  ];
  files.push(...others.flatMap((part) => part.files));
  diagnostics.push(...others.flatMap((part) => part.diagnostics));
  process.stdout.write(`${options.json ? JSON.stringify({ files, diagnostics }) : lines.filter(Boolean).join("\n")}\n`);
  const fails = (problem: Diagnostic) => isError(problem) || (options.strict && problem.severity === "warning");
  return diagnostics.some(fails) ? Exit.Negative : Exit.Success;
}
