// Turns a SillyTavern chat-completion preset into a prompt stack, with a report of what was left behind.
import type { JSONPath } from "jsonc-parser";
import * as z from "zod/mini";
import type { ConfigFile } from "../../policy/config/layer.ts";
import { complaint, nameOf, valueAt } from "../../policy/config/salvage.ts";
import { brief } from "../../policy/explain.ts";
import { macroNamesIn } from "../compile/template.ts";
import { describeErrors, fileNameOf, readObject } from "../resource.ts";
import { HISTORY_SLOT, ITEM_ROLES, type Item, type RegexRule, STACK_TYPE, type Stack } from "./schema.ts";

const text = z.nullish(z.string());
const flag = z.nullish(z.boolean());
/** SillyTavern writes "no limit" as null or -1. */
const depth = z.pipe(
  z.nullish(z.int()),
  z.transform((value) => (value === null || Number(value) < 0 ? undefined : value)),
);

const scriptSchema = z.object({
  scriptName: text,
  findRegex: text,
  replaceString: text,
  trimStrings: z.nullish(z.array(z.string())),
  placement: z.nullish(z.array(z.number())),
  disabled: flag,
  promptOnly: flag,
  markdownOnly: flag,
  minDepth: depth,
  maxDepth: depth,
});

const presetSchema = z.object({
  prompts: z.array(
    z.object({
      identifier: z.string(),
      name: text,
      role: text,
      content: text,
      marker: flag,
      injection_position: depth,
    }),
  ),
  prompt_order: z.array(
    z.object({
      character_id: z.union([z.number(), z.string()]),
      order: z.array(z.object({ identifier: z.string(), enabled: flag })),
    }),
  ),
  extensions: z.nullish(z.object({ regex_scripts: z.nullish(z.array(scriptSchema)) })),
});

type Preset = z.output<typeof presetSchema>;
type Order = Preset["prompt_order"][number];

export interface Import {
  readonly stack: Stack;
  /** Markdown. */
  readonly report: string;
  /** What was left out, or will not work as it did. */
  readonly notes: readonly string[];
}

const PLACEHOLDERS: Readonly<Record<string, string>> = { char: "Assistant", user: "User" };
const PLACEMENTS: Readonly<Record<number, string>> = { 1: "user", 2: "assistant" };

/** The preset's own words, kept from being read as Markdown. */
function quoted(words: string): string {
  return `\`${brief(words, 80).replaceAll("`", "'")}\``;
}

function readPreset(given: ConfigFile): { preset: Preset; otherKeys: string[] } {
  const { source, written } = readObject(given);
  const { data, error } = presetSchema.safeParse(written);
  if (written && data) return { preset: data, otherKeys: Object.keys(written).filter((key) => !(key in data)) };
  for (const issue of written ? (error?.issues ?? []) : []) {
    const path = issue.path as JSONPath;
    source.report(
      "error",
      source.offsetOf(path, "value"),
      `${nameOf(path)} ${complaint(issue, valueAt(written, path))}`,
    );
  }
  const [cause] = describeErrors(source.diagnostics);
  throw new Error(`This is not a SillyTavern chat-completion preset: ${cause}`);
}

function orderFor({ prompt_order: orders }: Preset, characterId: string | undefined): Order {
  const fitting = orders.filter(({ character_id: id }) => characterId === undefined || String(id) === characterId);
  if (fitting[0] && (fitting.length === 1 || characterId !== undefined)) return fitting[0];
  if (orders.length === 0) throw new Error("The preset's prompt_order is empty.");
  const cause = characterId === undefined ? "several prompt orders" : `no prompt order for ${characterId}`;
  throw new Error(`The preset has ${cause}. Give a character ID: ${orders.map((o) => o.character_id).join(", ")}.`);
}

/** A comment may hold macros of its own. */
function withoutComments(content: string): string {
  let kept = "";
  let open = 0;
  for (const token of content.split(/(\{\{\s*trim\s*\}\}|\{\{\/\/|\{\{|\}\})/)) {
    if (open > 0) open += token === "}}" ? -1 : Number(token === "{{" || token === "{{//");
    else if (token === "{{//") open = 1;
    else if (!/^\{\{\s*trim\s*\}\}$/.test(token)) kept += token;
  }
  return open > 0 ? content : kept;
}

function itemsOf({ prompts }: Preset, { order }: Order, notes: string[]): Item[] {
  const byIdentifier = new Map(prompts.map((prompt) => [prompt.identifier, prompt]));
  const items: Item[] = [];
  let blocks = 0;
  for (const { identifier, enabled } of order) {
    const prompt = byIdentifier.get(identifier);
    const name = prompt?.name || identifier;
    const shared = { name, enabled: enabled ?? true, source: { identifier } };
    const role = ITEM_ROLES.find((known) => known === prompt?.role);
    const content = withoutComments(prompt?.content ?? "").trim();
    const leaveOut = (cause: string) => notes.push(`Prompt ${quoted(name)} is left out: ${cause}.`);
    if (identifier === "chatHistory" && !items.some(({ kind }) => kind === "slot"))
      items.push({ kind: "slot", id: HISTORY_SLOT, slot: HISTORY_SLOT, ...shared });
    else if (!prompt) leaveOut("the preset does not define it");
    else if (prompt.marker) leaveOut("Pi has nothing to put at this marker");
    else if (!content) leaveOut("it is empty");
    else if (!role) leaveOut("it has no role that Pi knows");
    else {
      items.push({ kind: "block", id: String(++blocks), role, ...shared, content });
      if (prompt.injection_position)
        notes.push(`Prompt ${quoted(name)} stands at its place in the order, not at a depth.`);
    }
  }
  const ordered = new Set(order.map(({ identifier }) => identifier));
  for (const { identifier, name } of prompts)
    if (!ordered.has(identifier))
      notes.push(`Prompt ${quoted(name || identifier)} is left out: it is not in the order.`);
  return items;
}

/** The rule, or why there is none. */
function ruleOf(script: z.output<typeof scriptSchema>, id: string): RegexRule | string {
  const { findRegex, replaceString, trimStrings, placement, minDepth, maxDepth } = script;
  if (script.disabled) return "it is disabled";
  if (!script.promptOnly || script.markdownOnly) return "it is not for the prompt only";
  const roles = (placement ?? []).flatMap((place) => PLACEMENTS[place] ?? []);
  if (roles.length === 0) return "it is for neither user nor assistant messages";
  if ((maxDepth ?? Infinity) < (minDepth ?? 0)) return "its depths leave no message";
  const [, pattern = findRegex, flags = ""] = /^\/(.+)\/([a-z]*)$/s.exec(findRegex ?? "") ?? [];
  if (!pattern) return "it has no pattern";
  if (/[^gimsu]/.test(flags)) return "it has a flag other than g, i, m, s and u";
  try {
    RegExp(pattern, flags);
  } catch {
    return "its pattern is not a JavaScript regular expression";
  }
  return {
    id,
    name: script.scriptName ?? undefined,
    stage: "history",
    pattern,
    flags,
    replace: (replaceString ?? "").replace(/\{\{match\}\}/gi, "$$&"),
    roles,
    minDepth,
    maxDepth,
    trimStrings: trimStrings?.length ? trimStrings : undefined,
  };
}

function rulesOf({ extensions }: Preset, notes: string[]): RegexRule[] {
  return (extensions?.regex_scripts ?? []).flatMap((script, index) => {
    const rule = ruleOf(script, `regex-${index + 1}`);
    const name = `Regex script ${quoted(script.scriptName || String(index + 1))}`;
    if (typeof rule === "string") notes.push(`${name} is left out: ${rule}.`);
    else if (rule.replace?.includes("{{")) notes.push(`${name} has macros in its replacement, which stay as written.`);
    return typeof rule === "string" ? [] : rule;
  });
}

function reportOf({ id, items, regex }: Stack, file: string, notes: readonly string[]): string {
  const list = (lines: readonly string[]) => lines.map((line) => `- ${line}`).join("\n") || "None.";
  const describe = (item: Item) =>
    `${item.id}: ${quoted(item.name ?? "")}, ${item.role ?? "the conversation"}${item.enabled ? "" : ", disabled"}`;
  return `${[
    `# Import of ${quoted(file)}`,
    `The stack is not active. Check it with \`/preset preview ${id}\`, and select it with \`/preset use ${id}\`.`,
    "## Items",
    list(items.map(describe)),
    "## Regex rules",
    list((regex?.rules ?? []).map((rule) => `${rule.id}: ${quoted(rule.name ?? rule.pattern)}`)),
    "## Left out, or to check",
    list(notes),
  ].join("\n\n")}\n`;
}

function macrosIn(items: readonly Item[]): Set<string> {
  return new Set(items.flatMap((item) => (item.kind === "block" ? macroNamesIn(item.content) : [])));
}

function variablesFor(
  macros: Iterable<string>,
  isMacro: (name: string) => boolean,
  notes: string[],
): Record<string, string> {
  const variables: Record<string, string> = {};
  for (const name of macros) {
    if (Object.hasOwn(PLACEHOLDERS, name)) {
      variables[name] = PLACEHOLDERS[name] as string;
      notes.push(`The variable ${quoted(name)} has a placeholder value; set your own in the stack.`);
    } else if (!isMacro(name)) notes.push(`The macro ${quoted(name)} is not known, and stays as written.`);
  }
  return variables;
}

function idFrom(stem: string): string {
  const id = stem.toLowerCase().replace(/\W/g, "-");
  return id.replace(/^[-_]+/, "") || "imported";
}

/** Throws if the file is no preset, or the order to use is not clear. */
export function importSillyTavern(given: ConfigFile, isMacro: (name: string) => boolean, characterId?: string): Import {
  const { preset, otherKeys } = readPreset(given);
  const order = orderFor(preset, characterId);
  const notes: string[] = [];
  const items = itemsOf(preset, order, notes);
  const rules = rulesOf(preset, notes);

  const history = items.find((item) => item.kind === "slot");
  // Only a block that is sent can stand in for the message that the history leaves out.
  if (history && macrosIn(items.filter(({ enabled }) => enabled)).has("lastUserMessage"))
    history.options = { includeLastUserMessage: false };
  const variables = variablesFor(macrosIn(items), isMacro, notes);
  if (otherKeys.length > 0) notes.push(`These settings are not imported: ${otherKeys.map(quoted).join(", ")}.`);

  const file = fileNameOf(given.file);
  const stem = file.replace(/\.[^.]*$/, "");
  const stack: Stack = {
    schemaVersion: 1,
    type: STACK_TYPE,
    id: idFrom(stem),
    name: stem,
    autoActivate: false,
    mode: "replace",
    ...(Object.keys(variables).length > 0 && { variables }),
    ...(rules.length > 0 && { regex: { schemaVersion: 1, rules } }),
    items,
    import: { source: "sillytavern", file, characterId: order.character_id },
  };
  return { stack, notes, report: reportOf(stack, file, notes) };
}
