// "Always": an allow rule added to a config file, at a place where it overrides nothing that it should not.
import { findNodeAtLocation } from "jsonc-parser";
import { isVerdict, type LayerName, type Rule } from "../../policy/config/layer.ts";
import { propertiesOf } from "../../policy/config/source.ts";
import type { Call } from "../../policy/decision.ts";
import type { Policy } from "../../policy/policy.ts";
import { insertProperty, openObject, replaceValue, setValue } from "../../scope/jsonc-edit.ts";
import { absolute, type Pattern } from "./patterns.ts";
import type { Target } from "./targets.ts";

/** A config file that the host is able to change. */
export interface EditableConfig {
  readonly layer: LayerName;
  readonly text: string;
  /** The policy that there would be with this text in the file. */
  policyWith(text: string): Promise<Policy>;
  save(text: string): Promise<void>;
}

/** The rule goes right after those that it is to override, so every later one still wins. */
function withRule(given: string, surface: string, pattern: string, overridden: readonly string[]): string {
  const { text, root } = openObject(given);
  const rules = findNodeAtLocation(root, ["permission", surface]);
  if (!rules) return setValue(text, ["permission", surface], { [pattern]: "allow" });
  if (isVerdict(rules)) {
    const asMap = `{ "*": ${text.slice(rules.offset, rules.offset + rules.length)} }`;
    return withRule(replaceValue(text, rules, asMap), surface, pattern, overridden);
  }
  const properties = propertiesOf(rules);
  const last = properties.findLastIndex(({ key }) => key === "*" || key === pattern || overridden.includes(key));
  const same = properties[last]?.key === pattern ? properties[last] : undefined;
  return same ? replaceValue(text, same.value, '"allow"') : insertProperty(text, rules, last, pattern, "allow");
}

/** Whether the new rule would take some calls away from an earlier, narrower rule that asks or denies. */
function weakensEarlierRule(added: Rule, trial: Policy, overridden: readonly string[]): boolean {
  const { inspector, rules } = trial;
  const spelled = ({ pattern, surface }: Rule): string =>
    absolute(
      { surface, text: pattern, kind: surface === "bash" || surface === "powershell" ? "command" : "file" },
      inspector,
    );
  return rules.slice(0, rules.indexOf(added)).some((rule) => {
    if (rule.layer !== added.layer || rule.surface !== added.surface || overridden.includes(rule.pattern)) return false;
    if ((rule.action !== "ask" && rule.action !== "deny") || /[|;&]/.test(rule.pattern)) return false;
    return inspector.overlaps(spelled(rule), spelled(added)) && !inspector.covers(spelled(rule), spelled(added));
  });
}

/** The file's text with the patterns allowed, if the call would then be allowed and no other rule weakened. */
export async function textAllowing(
  config: EditableConfig,
  call: Call,
  patterns: readonly Pattern[],
  targets: readonly Target[],
  policy: Policy,
): Promise<string | undefined> {
  const overridden = targets.flatMap(({ vote: { basis } }) =>
    basis.kind === "rule" && basis.rule.layer === config.layer ? basis.rule.pattern : [],
  );
  const spelled = patterns.map((pattern) => ({
    surface: pattern.surface,
    text: config.layer === "global" ? absolute(pattern, policy.inspector) : pattern.text,
  }));
  const text = spelled.reduce((edited, { surface, text }) => withRule(edited, surface, text, overridden), config.text);
  const trial = await config.policyWith(text);
  const added = trial.rules.filter(
    (rule) =>
      rule.layer === config.layer &&
      spelled.some(({ surface, text }) => rule.surface === surface && rule.pattern === text),
  );
  if (added.some((rule) => weakensEarlierRule(rule, trial, overridden))) return undefined;
  return (await trial.decide(call)).action === "allow" ? text : undefined;
}
