// Compiles a stack for one user prompt: first the system prompt, then the messages.
import type { Kernel } from "../../kernel/kernel.ts";
import { historyOptionsOf, type Item, isEnabled, isHistory, type SlotItem, type Stack } from "../stack/schema.ts";
import type { Finding, Runtime } from "./context.ts";
import { createHelpers } from "./helpers.ts";
import { selectHistory } from "./history.ts";
import { ItemRenderer } from "./items.ts";
import { type Message, partsOf } from "./messages.ts";
import { RegexRules, type TimeLimit } from "./regex.ts";
import type { Registry } from "./registry.ts";
import { type Values, Variables } from "./variables.ts";

/** What a host lends the compiler. */
export interface Toolkit {
  readonly kernel: Kernel;
  readonly registry: Registry;
  readonly timeLimit: TimeLimit;
}

const NO_TOKENS = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

function messageFrom(role: Item["role"], text: string, stack: Stack, { model, now }: Runtime): Message {
  const shared = { role: role as string, content: [{ type: "text", text }], timestamp: now.getTime() };
  const fields = {
    custom: { customType: "pi-forge", display: stack.defaults?.syntheticMessagesVisible ?? false },
    assistant: {
      api: model?.api ?? "unknown",
      provider: model?.provider ?? "unknown",
      model: model?.id ?? "unknown",
      usage: { ...NO_TOKENS, totalTokens: 0, cost: { ...NO_TOKENS, total: 0 } },
      stopReason: "stop",
    },
  };
  return role === "custom" || role === "assistant" ? { ...shared, ...fields[role] } : shared;
}

/** It changes nothing that it is given, so a preview is a compilation whose `sessionVariables` nobody keeps. */
export class Compilation {
  readonly findings: Finding[] = [];
  readonly #stack: Stack;
  readonly #runtime: Runtime;
  readonly #variables: Variables;
  readonly #renderer: ItemRenderer;
  readonly #rules: RegexRules;
  /** Generated messages, and the slots where the conversation goes. */
  #layout: (Message | SlotItem)[] | undefined;

  constructor(stack: Stack, runtime: Runtime, { kernel, registry, timeLimit }: Toolkit, session: Values = {}) {
    this.#stack = stack;
    this.#runtime = runtime;
    this.#variables = new Variables({ session, static: stack.variables });
    const context = { stack, runtime, helpers: createHelpers(kernel), variables: this.#variables };
    this.#renderer = new ItemRenderer(context, registry, this.findings);
    this.#rules = new RegexRules(stack, timeLimit, this.findings);
  }

  get sessionVariables(): Values {
    return this.#variables.valuesOf("session");
  }

  /** `base` is Pi's own prompt. */
  system(base: string): string {
    const { items, mode = "replace" } = this.#stack;
    const own = items
      .filter((item) => isEnabled(item) && item.role === "system")
      .map((item) => this.#renderer.render(item).trim())
      .filter(Boolean)
      .join("\n\n");
    if (!own)
      this.findings.push({ severity: "warning", message: "The stack has no system text, so Pi's prompt is kept." });
    const parts = { replace: [own || base], append: [base, own], prepend: [own, base] }[mode];
    return this.#rules.onSystem(parts.filter(Boolean).join("\n\n"));
  }

  /** Macros run once, however often a request is tried. */
  messages(conversation: readonly Message[]): readonly Message[] {
    this.#layout ??= this.#layOut();
    const parts = this.#layout.map((entry) => ("kind" in entry ? this.#history(entry, conversation) : [entry]));
    if (!this.#layout.some((entry) => "kind" in entry)) parts.push(conversation);
    return this.#rules.onMessages(([] as Message[]).concat(...parts));
  }

  #history(slot: SlotItem, conversation: readonly Message[]): readonly Message[] {
    const options = historyOptionsOf(slot);
    const dropped = options.includeLastUserMessage === false && conversation.findLast(({ role }) => role === "user");
    if (dropped && partsOf(dropped).some(({ type }) => type === "image")) {
      const message = `Item "${slot.id}": includeLastUserMessage is false, so the prompt's images are not sent.`;
      this.findings.push({ severity: "warning", message });
    }
    return this.#rules.onHistory(selectHistory(conversation, options));
  }

  #layOut(): (Message | SlotItem)[] {
    const stack = this.#stack;
    let histories = 0;
    return stack.items.filter(isEnabled).flatMap((item): (Message | SlotItem)[] => {
      if (isHistory(item)) {
        if (histories++ === 0 || stack.context?.allowDuplicateChatHistory) return [item as SlotItem];
        this.findings.push({
          severity: "warning",
          message: `Item "${item.id}": a second chat-history slot is skipped.`,
        });
        return [];
      }
      const text = item.role && item.role !== "system" ? this.#renderer.render(item) : "";
      return text.trim() ? [messageFrom(item.role, text, stack, this.#runtime)] : [];
    });
  }

  /** Whether a message comes from the stack. A regex rule may have copied it, but leaves its time as it is. */
  generated({ timestamp }: Message): boolean {
    return timestamp === this.#runtime.now.getTime();
  }

  /** A finished reply as the transcript is to keep it. It is the same object if no rule changes it. */
  finalize<Reply extends Message>(reply: Reply): Reply {
    return this.#rules.onReply(reply);
  }
}
