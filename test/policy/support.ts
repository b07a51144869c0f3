// Shorthands for calls, configs and tables of decisions.
import { expect, test } from "vitest";
import { explain } from "../../bindings/policy/explain.ts";

export const rules = (permission, settings = {}) => ({ global: { ...settings, permission } });
export const powershell = (command) => ({ tool: "powershell", input: { command } });
export const file = (tool, path, rest = {}) => ({ tool, input: { path, ...rest } });

/** One test for each call in `{action: calls}`. A call may be a bash command. */
export function decides(workspace, layers, table, environment) {
  let policy: Promise<unknown> | undefined;
  for (const [action, calls] of Object.entries(table)) {
    for (const call of calls) {
      const name = typeof call === "string" ? JSON.stringify(call) : `${call.tool} ${JSON.stringify(call.input)}`;
      test(`${action}: ${name}`, async () => {
        policy ??= workspace.policy(layers, environment);
        const decision = await (await policy).decide(workspace.call(call));
        expect(decision.action, explain(decision)).toBe(action);
      });
    }
  }
}

/** Each problem as `line:column severity: message`. */
export const problemsOf = ({ diagnostics }) =>
  diagnostics.map(({ line, column, severity, message }) => `${line}:${column} ${severity}: ${message}`);
