// The host's models and read-only tools, and one deadline around their use.
import type { AssistantMessage, Context, Message, Tool } from "@earendil-works/pi-ai";
import type { Settings } from "../../policy/config/schema.ts";
import type { Entry } from "./transcript.ts";

export interface ModelChoice {
  readonly model: string;
  readonly reasoningEffort: Settings["reviewer"]["reasoningEffort"];
}

export interface EvidenceTool extends Tool {
  run(input: Record<string, unknown>, signal: AbortSignal): Promise<string>;
}

export interface Models {
  /** Why the model cannot be used, if it cannot. */
  problemWith(model: string): string | undefined;
  reply(choice: ModelChoice, context: Context, signal: AbortSignal): Promise<AssistantMessage>;
  evidenceTools(): readonly EvidenceTool[];
  conversation(): readonly Entry[];
}

export function userMessage(content: string): Message {
  return { role: "user", content, timestamp: Date.now() };
}

export function textOf({ content }: AssistantMessage): string {
  return content.map((part) => (part.type === "text" ? part.text : "")).join("");
}

/** Throws if the model's provider reports an error, or the reply is not whole. */
export async function ask(
  models: Models,
  choice: ModelChoice,
  context: Context,
  signal: AbortSignal,
): Promise<AssistantMessage> {
  const reply = await models.reply(choice, context, signal);
  signal.throwIfAborted();
  if (reply.stopReason === "error" || reply.stopReason === "aborted") {
    throw new Error(`${choice.model} failed: ${(reply.errorMessage ?? reply.stopReason).slice(0, 200)}`);
  }
  if (reply.stopReason === "length") throw new Error(`the answer of ${choice.model} was cut off`);
  return reply;
}

/** Rejects at the deadline or on `outer`, even if the work ignores its signal. */
export async function withinDeadline<Value>(
  milliseconds: number,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const deadline = new AbortController();
  const signal = AbortSignal.any([outer, deadline.signal]);
  signal.throwIfAborted();
  const timer = setTimeout(
    () => deadline.abort(new Error(`no answer came within ${milliseconds} ms`)),
    Math.min(milliseconds, 2 ** 31 - 1),
  );
  const ended = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  try {
    return await Promise.race([ended, work(signal)]);
  } finally {
    clearTimeout(timer);
  }
}
