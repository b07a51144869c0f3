// A prompt stack file: the one source of its types and its JSON Schema. Unknown keys are dropped.
import * as z from "zod/mini";
import { described } from "../../policy/config/schema.ts";
import { idSchema, nonBlank, optional } from "../resource.ts";

export const STACK_TYPE = "pi-forge.prompt-stack";
export const ITEM_ROLES = ["system", "user", "assistant", "custom"] as const;

const anyObject = z.record(z.string(), z.unknown());
const atLeast = (least: number) => z.int().check(z.gte(least));
const flag = (description: string) => optional(z.boolean(), description);
const label = optional(z.string(), "A label for people.");
const source = optional(anyObject, "Where it came from. It has no effect.");

const itemFields = {
  id: described(nonBlank, "Unique in the stack."),
  enabled: flag("Default: true."),
  role: optional(z.enum(ITEM_ROLES), "The system prompt, or a message of this role. Only chat-history needs none."),
  name: label,
  tags: optional(z.array(z.string()), "Labels for people."),
  source,
};

const blockSchema = z.object({
  kind: z.literal("block"),
  ...itemFields,
  content: described(z.string(), "Text, in which {{macros}} expand."),
});

const slotSchema = z.object({
  kind: z.literal("slot"),
  ...itemFields,
  slot: described(nonBlank, "A built-in slot, or one that a module registers."),
  options: optional(anyObject, "The slot's own options."),
});

export const historyOptionsSchema = z.object({
  includeLastUserMessage: z.optional(z.boolean()),
  includeSummaries: z.optional(z.boolean()),
  roles: z.optional(z.array(z.string())),
  toolMode: z.optional(z.enum(["keep", "drop"])),
  stripAssistantThinking: z.optional(z.boolean()),
  maxMessages: z.optional(atLeast(1)),
  maxChars: z.optional(atLeast(1)),
});

const patterns = z.array(nonBlank.check(z.trim()));

export const namePolicySchema = z.object({
  allow: optional(patterns, "Only names that match. * stands for any text."),
  deny: optional(patterns, "All names but those that match. * stands for any text."),
});

const regexRuleSchema = z.object({
  id: described(nonBlank, "Unique among the rules."),
  pattern: described(z.string().check(z.regex(/./s, "must not be empty")), "A JavaScript regular expression."),
  stage: described(z.enum(["history", "compiled"]), "The history slot's messages, or the finished request."),
  flags: optional(
    z.string().check(z.regex(/^(?!.*(.).*\1)[gimsu]*$/, "may hold g, i, m, s and u, once each")),
    "Of gimsu.",
  ),
  replace: optional(z.string(), "JavaScript's replacement syntax, and $0 for the match. Default: empty."),
  effect: optional(
    z.enum(["outgoing", "finalize", "display", "both"]),
    "outgoing (default) changes what is sent; finalize changes the reply in the transcript.",
  ),
  targets: optional(z.array(z.enum(["system", "messages"])), "For the compiled stage. Default: both."),
  roles: optional(z.array(z.string()), "The roles of the messages to change. Default: all."),
  minDepth: optional(atLeast(0), "0 is the last message."),
  maxDepth: optional(atLeast(0), "0 is the last message."),
  maxMessages: optional(atLeast(1), "Only the last so many of the eligible messages."),
  maxChars: optional(atLeast(1), "Only the last so many characters of each text."),
  trimStrings: optional(z.array(z.string()), "Cut out of the match and its captures before they are inserted."),
  enabled: flag("Default: true."),
  name: label,
  source,
});

const regexSchema = z.object({
  schemaVersion: z.optional(z.literal(1)),
  rules: optional(z.array(regexRuleSchema), "Run in order, on text only."),
});

export const stackSchema = z.object({
  $schema: z.optional(z.string()),
  schemaVersion: optional(z.catch(z.literal(1), 1), "Always 1."),
  type: z.optional(z.literal(STACK_TYPE)),
  id: idSchema,
  name: label,
  description: optional(z.string(), "What the stack is for."),
  autoActivate: flag("Whether a session with no selection starts with this stack. Default: false."),
  mode: optional(
    z.enum(["replace", "append", "prepend"]),
    "What the system text does to Pi's prompt. Default: replace.",
  ),
  defaults: z.optional(
    z.object({
      unresolvedMacroPolicy: optional(z.enum(["warn", "keep", "error"]), "How an unknown macro is reported."),
      syntheticMessagesVisible: flag("The display flag of custom messages. Default: false."),
    }),
  ),
  context: z.optional(z.object({ allowDuplicateChatHistory: flag("Lets every history slot expand.") })),
  variables: optional(z.record(z.string(), z.string()), "Values for {{name}}."),
  tools: optional(namePolicySchema, "Narrows Pi's tools. Give allow or deny, not both."),
  skills: optional(namePolicySchema, "Filters the skills slot. Give allow or deny, not both."),
  regex: optional(regexSchema, "Rules that rewrite text."),
  items: described(z.array(z.discriminatedUnion("kind", [blockSchema, slotSchema])), "Blocks and slots, in order."),
  import: optional(anyObject, "Left by the importer. It has no effect."),
});

export type Stack = z.output<typeof stackSchema>;
export type Item = Stack["items"][number];
export type SlotItem = z.output<typeof slotSchema>;
export type HistoryOptions = z.output<typeof historyOptionsSchema>;
export type NamePolicy = z.output<typeof namePolicySchema>;
export type RegexRule = z.output<typeof regexRuleSchema>;

export const HISTORY_SLOT = "chat-history";

export function isEnabled({ enabled }: { readonly enabled?: boolean | undefined }): boolean {
  return enabled !== false;
}

export function isHistory(item: Item): boolean {
  return item.kind === "slot" && item.slot === HISTORY_SLOT;
}

/** A history slot's options, without those that have a wrong value. */
export function historyOptionsOf({ options = {} }: SlotItem): HistoryOptions {
  const { shape } = historyOptionsSchema;
  return Object.fromEntries(
    Object.entries(shape).map(([name, schema]) => [name, schema.safeParse(options[name]).data]),
  );
}
