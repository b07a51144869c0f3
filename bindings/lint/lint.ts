// Mistakes in a valid policy. Nothing here runs when a policy loads.
import { blanketOfCommands, blanketOfPaths } from "../gate/remember/blanket.ts";
import type { Example, Rule } from "../policy/config/layer.ts";
import { isShellTool } from "../policy/config/schema.ts";
import { byPosition, type Diagnostic, type Position } from "../policy/config/source.ts";
import { brief, explain } from "../policy/explain.ts";
import { grouped } from "../policy/grouped.ts";
import type { Policy } from "../policy/policy.ts";
import { overriddenRules } from "./dead-rules.ts";
import { whyUnmatchable } from "./unmatchable.ts";

function at({ file, line, column }: Position, severity: Diagnostic["severity"], message: string): Diagnostic {
  return { file, line, column, severity, message };
}

function overriddenBy(rule: Rule, { pattern, surface, action, line, column }: Rule): string {
  const overrider = `"${brief(pattern)}" (${action}, line ${line})`;
  const isWrittenEarlier = (line - rule.line || column - rule.column) < 0;
  const order = isWrittenEarlier ? `${surface} is applied after its shorthand` : "the last match wins";
  const advice =
    action === rule.action ? "Remove it." : `Move it below that rule${isWrittenEarlier ? ` in ${surface}` : ""}.`;
  return `is dead: ${overrider} matches all that it does, and ${order}. ${advice}`;
}

function whyBlanket({ surface, pattern }: Rule, { inspector }: Policy): string | undefined {
  if (surface === "*") return "it covers every call that no other rule does";
  if (isShellTool(surface)) return blanketOfCommands(pattern);
  return surface.startsWith("external") ? blanketOfPaths(pattern, inspector.place) : undefined;
}

/** What is wrong with each of one layer's and one surface's rules, in words that follow its pattern. */
function faultsIn(rules: readonly Rule[], policy: Policy): [Rule, string][] {
  const overridden = overriddenRules(rules, policy.inspector);
  let followsChain = false;
  const faultOf = (rule: Rule): string | undefined => {
    const never = whyUnmatchable(rule, policy);
    if (never) return `can never match: ${never}.`;
    if (isShellTool(rule.surface) && policy.inspector.isChain(rule.pattern)) {
      // After a stricter rule of its kind, it may be an exception to that.
      followsChain ||= rule.action !== "allow";
      return followsChain
        ? undefined
        : "can never allow anything: a pattern with an operator only tightens. Allow each of its commands.";
    }
    const overrider = overridden.get(rule);
    if (overrider) return overriddenBy(rule, overrider);
    const blanket = rule.action === "allow" && whyBlanket(rule, policy);
    return blanket ? `amounts to a blanket allow: ${blanket}.` : undefined;
  };
  return rules.flatMap((rule) => {
    const fault = faultOf(rule);
    return fault ? [[rule, fault]] : [];
  });
}

/** Warnings of dead rules, rules that can never match, and blanket allows, in file order. */
export function lint(policy: Policy): Diagnostic[] {
  const surfaces = [...grouped(policy.rules, ({ layer, surface }) => `${layer} ${surface}`).values()];
  const faults = new Map(surfaces.flatMap((rules) => faultsIn(rules, policy)));
  const inFileOrder = policy.rules.toSorted((a, b) => a.layer.localeCompare(b.layer) || byPosition(a, b));
  // A shorthand's entry is two rules, which need one warning if they have the same fault.
  const byPlace = grouped(inFileOrder, ({ layer, line, column }) => `${layer} ${line} ${column}`);
  return [...byPlace.values()].flatMap((twins) => {
    const isAlike = new Set(twins.map((rule) => faults.get(rule))).size === 1;
    return (isAlike ? twins.slice(0, 1) : twins).flatMap((rule) => {
      const name = `${isAlike ? "" : `On ${rule.surface}, `}"${brief(rule.pattern)}"`;
      return faults.has(rule) ? at(rule, "warning", `${name} ${faults.get(rule)}`) : [];
    });
  });
}

async function failureOf({ call, expect }: Example, policy: Policy): Promise<string | undefined> {
  const decision = await policy.decide(call);
  const basis = decision.votes[0]?.basis;
  if (basis?.kind === "invalid") return `The example is not a call: ${basis.cause}.`;
  return decision.action === expect
    ? undefined
    : `The example expects ${expect}, but gets ${decision.action}. ${explain(decision)}`;
}

/** An error for each of the configs' examples that does not get its action. Such an error breaks no config. */
export async function failedExamples(policy: Policy): Promise<Diagnostic[]> {
  const failures: Diagnostic[] = [];
  for (const example of policy.examples) {
    const failure = await failureOf(example, policy);
    if (failure) failures.push(at(example, "error", failure));
  }
  return failures;
}
