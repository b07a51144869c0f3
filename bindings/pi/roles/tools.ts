// A stack's tool policy in Pi: it narrows the active tools, and the gate denies the rest.
import type { Request } from "../../gate/outcome.ts";
import { messageFor } from "../../gate/wording.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { explain } from "../../policy/explain.ts";
import { namesKept, toolDenial } from "../../roles/stack/name-filter.ts";
import type { NamePolicy } from "../../roles/stack/schema.ts";
import { type Context, type Runtime, tell } from "../runtime.ts";
import type { Session } from "../session.ts";
import { WITHHELD_TOOLS } from "./branch.ts";
import type { Selection } from "./selection.ts";

export class ActiveTools {
  readonly #pi: Runtime["pi"];
  readonly #kernel: Kernel;
  readonly #selection: Selection;
  #withheld: readonly string[] = [];
  /** So that tools come back where they were. */
  #order: readonly string[] = [];

  constructor({ pi }: Runtime, kernel: Kernel, selection: Selection) {
    this.#pi = pi;
    this.#kernel = kernel;
    this.#selection = selection;
  }

  /** The tools that would be active with no stack, whatever others have switched meanwhile. */
  get baseline(): string[] {
    const names = new Set([...this.#pi.getActiveTools(), ...this.#withheld]);
    return [...new Set([...this.#order.filter((name) => names.has(name)), ...names])];
  }

  keptBy(policy: NamePolicy | undefined, names = this.baseline): string[] {
    return namesKept(this.#kernel, policy, names);
  }

  permitted(names: string[], limits = this.#selection.limits): string[] {
    return limits.reduce((rest, { tools }) => this.keptBy(tools, rest), names);
  }

  narrow(limits = this.#selection.limits): void {
    this.#order = this.baseline;
    const kept = this.permitted([...this.#order], limits);
    this.#withheld = this.#order.filter((name) => !kept.includes(name));
    const active = this.#pi.getActiveTools();
    if (kept.length !== active.length || kept.some((name) => !active.includes(name))) this.#pi.setActiveTools(kept);
  }

  denial(tool: string) {
    return this.#selection.limits.map(({ stack, tools }) => toolDenial(this.#kernel, stack, tools, tool)).find(Boolean);
  }

  /** Call this when Pi records its own list, so that the two agree wherever the branch is resumed. */
  record(context: Context): void {
    WITHHELD_TOOLS.write(this.#pi, context, { tools: [...this.#withheld] }, { tools: [] });
  }

  /** On a branch that has made no request, Pi keeps the live tools. */
  restore(context: Context): void {
    const branch = context.sessionManager.getBranch();
    if (branch.some((entry) => entry.type === "message" && entry.message.role === "system"))
      this.#withheld = WITHHELD_TOOLS.read(context)?.tools ?? [];
  }
}

/** Pi fails a call to an inactive tool before the gate sees it. It still gets the gate's record and reason. */
function explainInactiveCalls(session: Session, tools: ActiveTools): void {
  const { pi } = session.runtime;
  const unjudged = new Map<string, Request["input"]>();
  const reasons = new Map<string, string>();
  pi.on("tool_execution_start", ({ toolCallId, toolName, args }) => {
    const isExcluded = tools.denial(toolName) && pi.getAllTools().some(({ name }) => name === toolName);
    if (isExcluded) unjudged.set(toolCallId, args ?? {});
  });
  pi.on("tool_execution_end", ({ toolCallId: id, toolName, isError }, context) => {
    const input = unjudged.get(id);
    unjudged.delete(id);
    if (!input || !isError || session.recent.some(({ request }) => request.id === id)) return;
    const outcome = session.judgeByStack(id, toolName, input, context);
    if (!outcome) return;
    reasons.set(id, messageFor(outcome));
    // Pi has shown its own error by now.
    if (context.hasUI) tell(context, `Wicket denied ${explain(outcome.decision)}.`, "warning");
  });
  pi.on("message_end", ({ message }) => {
    const text = message.role === "toolResult" && reasons.get(message.toolCallId);
    return text ? { message: { ...message, content: [{ type: "text", text }] } } : undefined;
  });
  pi.on("turn_end", () => reasons.clear());
}

/** An MCP server may connect, and switch its tools on, after the last chance to narrow a prompt's first request. */
function hideLateTools({ pi }: Runtime, tools: ActiveTools): void {
  pi.on("context_with_system", ({ messages }) => {
    const active = pi.getActiveTools();
    const permitted = tools.permitted(active);
    if (permitted.length === active.length) return undefined;
    const isKept = ({ name }: { name: string }) => permitted.includes(name) || !active.includes(name);
    return {
      messages: messages.map((message) =>
        message.role === "system"
          ? {
              ...message,
              toolsAdded: message.toolsAdded?.filter(isKept),
              toolsRemoved: message.toolsRemoved?.filter(isKept),
            }
          : message,
      ),
    };
  });
}

export function followTools(session: Session, { tools }: { tools: ActiveTools }): void {
  const { pi } = session.runtime;
  session.stackDenial = (tool) => tools.denial(tool);
  explainInactiveCalls(session, tools);
  hideLateTools(session.runtime, tools);
  pi.on("input", () => tools.narrow());
  pi.on("before_agent_start", (_, context) => {
    tools.narrow();
    tools.record(context);
  });
  // Pi settles the next request's tools between these two events.
  pi.on("turn_end", () => tools.narrow());
  pi.on("turn_start", (_, context) => tools.record(context));
  pi.on("session_shutdown", () => tools.narrow([]));
}
