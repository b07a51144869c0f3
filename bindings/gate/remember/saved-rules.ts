// "Always": an allow rule added to a config file, at a place where it overrides nothing that it should not.
import { isVerdict, type LayerName, type Rule } from "../../policy/config/layer.ts";
import { isShellTool } from "../../policy/config/schema.ts";
import { propertiesOf } from "../../policy/config/source.ts";
import type { Call } from "../../policy/decision.ts";
import type { Policy } from "../../policy/policy.ts";
import { isBare } from "../../policy/rules/command-rules.ts";
import { EditError, insertProperty, nodeAt, openObject, replaceValue, setValue } from "../../scope/jsonc-edit.ts";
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
  const rules = nodeAt(root, ["permission", surface]);
  if (!rules) return setValue(text, ["permission", surface], { [pattern]: "allow" });
  if (isVerdict(rules)) {
    const asMap = `{ "*": ${text.slice(rules.offset, rules.offset + rules.length)} }`;
    return withRule(replaceValue(text, rules, asMap), surface, pattern, overridden);
  }
  const properties = propertiesOf(rules);
  const last = properties.findLastIndex(
    ({ key }) => isBare({ pattern: key }) || key === pattern || overridden.includes(key),
  );
  const same = properties[last]?.key === pattern ? properties[last] : undefined;
  return same ? replaceValue(text, same.value, '"allow"') : insertProperty(text, rules, last, pattern, "allow");
}

/** The text with allow rules for patterns that are spelled as the file is to hold them. Throws an `EditError`. */
export function withRules(text: string, patterns: readonly Pattern[], overridden: readonly string[] = []): string {
  return patterns.reduce((edited, pattern) => withRule(edited, pattern.surface, pattern.text, overridden), text);
}

/** Whether the new rule would take some calls away from an earlier, narrower rule that holds them up. */
function weakensEarlierRule(added: Rule, trial: Policy, overridden: readonly string[]): boolean {
  const { inspector, rules } = trial;
  const spelled = ({ pattern, surface }: Rule): string =>
    absolute({ surface, text: pattern, kind: isShellTool(surface) ? "command" : "file" }, inspector);
  return rules.slice(0, rules.indexOf(added)).some((rule) => {
    if (rule.layer !== added.layer || rule.surface !== added.surface || overridden.includes(rule.pattern)) return false;
    if (rule.action === "allow" || inspector.isChain(rule.pattern)) return false;
    return inspector.overlaps(spelled(rule), spelled(added)) && !inspector.covers(spelled(rule), spelled(added));
  });
}

/** Whether a policy holds each pattern as a rule of the layer, and is none the weaker elsewhere for it. */
export function holdsSafely(
  trial: Policy,
  layer: LayerName,
  patterns: readonly Pattern[],
  overridden: readonly string[] = [],
): boolean {
  return patterns.every(({ surface, text }) => {
    const added = trial.rules.findLast(
      (rule) => rule.layer === layer && rule.surface === surface && rule.pattern === text && rule.action === "allow",
    );
    return added !== undefined && !weakensEarlierRule(added, trial, overridden);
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
  const { layer } = config;
  const overridden = targets.flatMap(({ vote: { basis } }) =>
    basis.kind === "rule" && basis.rule.layer === layer ? basis.rule.pattern : [],
  );
  const spelled = patterns.map((pattern) =>
    layer === "global" ? { ...pattern, text: absolute(pattern, policy.inspector) } : pattern,
  );
  try {
    const text = withRules(config.text, spelled, overridden);
    const trial = await config.policyWith(text);
    return holdsSafely(trial, layer, spelled, overridden) && (await trial.decide(call)).action === "allow"
      ? text
      : undefined;
  } catch (error) {
    if (error instanceof EditError) return undefined;
    throw error;
  }
}
