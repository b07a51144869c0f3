// One config file as switches and rules. Whatever is valid in a broken file still applies, but it allows nothing.
import { getNodeValue, type Node } from "jsonc-parser";
import { ACTIONS, type Action } from "../../kernel/lattice.ts";
import type { Call } from "../decision.ts";
import { mustBeOneOf, salvage } from "./salvage.ts";
import { actionSchema, type Config, SHORTHANDS, SURFACES } from "./schema.ts";
import { isError, type Position, type Property, propertiesOf, Source, suggestion } from "./source.ts";

export const LAYERS = ["global", "project"] as const;
export type LayerName = (typeof LAYERS)[number];

export interface Rule extends Position {
  readonly layer: LayerName;
  /** `*` for the rule that replaces the default actions. */
  readonly surface: string;
  readonly pattern: string;
  readonly action: Action;
  readonly reason?: string;
}

export interface Example extends Position {
  readonly call: Call;
  readonly expect: Action;
}

/** A config file's text, or why it could not be read. */
export type ConfigFile = { readonly file: string } & ({ readonly text: string } | { readonly error: string });

export interface Layer {
  /** The valid switches that the file spells out. */
  readonly written: Config;
  /** Within a surface, in the order that they apply. */
  readonly rules: readonly Rule[];
  readonly broken: boolean;
  readonly source: Source;
}

const MOST_RULES = 100_000;
const LONGEST_PATTERN = 16_384;
const FAILURE_BRANCHES = ["onReviewUnavailable", "onUnresolvedFacts", "onAskWithoutUI"] as const;

function isAction(node: Node | undefined): boolean {
  return actionSchema.safeParse(node?.value).success;
}

/** Tells `{"action": "deny", "reason": "…"}` from a map of patterns. */
export function isVerdict(node: Node): boolean {
  if (node.type !== "object") return true;
  const properties = propertiesOf(node);
  // Any other key makes it a map, unless it is no rule either: a mistyped "reason" should not cost a denial.
  const isPattern = ({ key, value }: Property): boolean =>
    key !== "action" && key !== "reason" && (isAction(value) || value.type === "object");
  return (
    properties.some(({ key, value }) => key === "action" && value.type !== "object") && !properties.some(isPattern)
  );
}

function readVerdict({ key, value }: Property, source: Source): Pick<Rule, "action" | "reason"> | undefined {
  let actionNode = value;
  let reason: string | undefined;
  for (const property of value.type === "object" ? propertiesOf(value) : []) {
    if (property.key === "action") actionNode = property.value;
    else if (property.key === "reason" && property.value.type === "string") reason = property.value.value;
    else if (property.key === "reason")
      source.report("error", property.value.offset, `The reason for "${key}" must be a string.`);
    else {
      const hint = suggestion(property.key, ["action", "reason"]);
      source.report("error", property.keyNode.offset, `"${property.key}" is not part of a rule.${hint}`);
    }
  }
  if (isAction(actionNode)) return { action: actionNode.value, ...(reason !== undefined && { reason }) };
  source.report("error", actionNode.offset, `The action for "${key}" ${mustBeOneOf(ACTIONS, actionNode.value)}`);
  return undefined;
}

/** A warning for a tool's name that is nearly a known one. Too much is nearly `ls`. */
export function toolSlip(name: string, known: readonly string[]): string | undefined {
  const candidates = known.filter((other) => other.length > 2 || other === name.toLowerCase());
  const hint = known.includes(name) ? "" : suggestion(name, candidates);
  return hint ? `"${name}" is taken as the name of a custom tool.${hint}` : undefined;
}

function readSurface(property: Property, layer: LayerName, source: Source): Rule[] {
  const { key: surface, keyNode, value } = property;
  // Any other name is a custom tool's, so a slip here cannot be an error.
  const slip = toolSlip(surface, ["*", ...SURFACES]);
  if (slip) source.report("warning", keyNode.offset, slip);
  const isSingle = surface === "*" || isVerdict(value);
  return (isSingle ? [property] : propertiesOf(value)).flatMap((entry) => {
    const verdict = readVerdict(entry, source);
    const pattern = isSingle ? "*" : entry.key;
    if (pattern.length > LONGEST_PATTERN) {
      source.report("error", entry.keyNode.offset, `The pattern is longer than ${LONGEST_PATTERN} characters.`);
      return [];
    }
    return verdict ? [{ layer, surface, pattern, ...verdict, ...source.positionAt(entry.keyNode.offset) }] : [];
  });
}

/** A shorthand's rules come before those of the surfaces that it stands for, wherever it is written. */
function readRules(permission: Node, layer: LayerName, source: Source): Rule[] {
  if (permission.type !== "object") {
    source.report("error", permission.offset, "permission must be an object.");
    return [];
  }
  const surfaces = propertiesOf(permission);
  if (surfaces.reduce((count, { value }) => count + (value.children?.length ?? 1), 0) > MOST_RULES) {
    source.report("error", permission.offset, `There are more than ${MOST_RULES} rules. None of them applies.`);
    return [];
  }
  const rules = surfaces.flatMap((property) => readSurface(property, layer, source));
  const isShorthand = ({ surface }: Rule): boolean => SHORTHANDS.some((name) => name === surface);
  const spelledOut = rules
    .filter(isShorthand)
    .flatMap((rule) => ["read", "write"].map((way) => ({ ...rule, surface: `${rule.surface}_${way}` })));
  return [...spelledOut, ...rules.filter((rule) => !isShorthand(rule))];
}

/** A repeated switch loses its first value. Repeated rules all apply, in order, so they only earn a warning. */
function reportRepeats(node: Node, source: Source, inRules = false): void {
  const seen = new Set<string>();
  for (const { key, keyNode, value } of node.type === "object" ? propertiesOf(node) : []) {
    const holdsRules = inRules || (key === "permission" && node === source.root);
    if (seen.has(key) && holdsRules)
      source.report("warning", keyNode.offset, `"${key}" is written twice; where both match, this one wins.`);
    else if (seen.has(key)) source.report("error", keyNode.offset, `"${key}" is written twice; only this one applies.`);
    seen.add(key);
    reportRepeats(value, source, holdsRules);
  }
  for (const item of node.type === "array" ? (node.children ?? []) : []) reportRepeats(item, source, inRules);
}

function withoutAllow({ yoloMode: _, ...written }: Config, rules: readonly Rule[]): Pick<Layer, "written" | "rules"> {
  for (const branch of FAILURE_BRANCHES) if (written[branch] === "allow") written[branch] = "ask";
  return { written, rules: rules.map((rule) => (rule.action === "allow" ? { ...rule, action: "ask" } : rule)) };
}

/** A broken layer has none: it allows nothing, so they would fail for no fault of theirs. */
export function examplesOf({ written: { examples = [] }, broken, source }: Layer): Example[] {
  return (broken ? [] : examples).map(({ tool = "bash", input, expect, ...operands }, index) => ({
    call: { tool, input: { ...input, ...operands } },
    expect,
    ...source.positionAt(source.offsetOf(["examples", index], "value")),
  }));
}

export function readLayer(layer: LayerName, config: ConfigFile): Layer {
  const source = new Source(config.file, "text" in config ? config.text : "");
  if ("error" in config) source.report("error", 0, `${config.error} Nothing in this file applies.`);
  const { root } = source;
  let written: Config = {};
  let rules: Rule[] = [];
  if (root?.type === "object") {
    reportRepeats(root, source);
    const { permission: _, ...switches } = getNodeValue(root);
    written = salvage(switches, source);
    rules = propertiesOf(root).flatMap(({ key, value }) =>
      key === "permission" ? readRules(value, layer, source) : [],
    );
  } else if (root) {
    source.report("error", root.offset, "The config must be an object. Nothing in this file applies.");
  } else if (source.diagnostics.length === 0) {
    // It may have been cut short while it was being saved.
    source.report("error", 0, "The file is empty. Write {} for a config with no settings.");
  }
  const broken = source.diagnostics.some(isError);
  return { ...(broken ? withoutAllow(written, rules) : { written, rules }), broken, source };
}
