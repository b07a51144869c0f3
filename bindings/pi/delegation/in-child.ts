// The one extension that a child loads. It holds no policy: each call and each result goes to the parent's gate.
import type { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import type {
  BeforeAgentStartEvent,
  ContextEvent,
  ExtensionAPI,
  ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import type { AgentPrompt, CompiledPrompt, Plan } from "../../delegation/plan.ts";
import { ProcessGroups } from "../../delegation/process-groups.ts";
import type { Answer, Call, Parent } from "../../delegation/protocol.ts";

type Argument<Name extends keyof Parent> = Parameters<Parent[Name]>[0];

const EXIT_MILLISECONDS = 500;
const waiting = new Map<number, (value: never) => void>();
let calls = 0;

function tell<Name extends keyof Parent>(name: Name, argument?: Argument<Name>, id?: number): void {
  process.send?.({ name, argument, id } satisfies Call, () => {});
}

/** Without a parent it never settles, since Pi would pass on a result whose handler fails. */
function ask<Name extends keyof Parent>(name: Name, argument?: Argument<Name>) {
  return new Promise<Awaited<ReturnType<Parent[Name]>>>((resolve) => {
    waiting.set(++calls, resolve);
    tell(name, argument, calls);
  });
}

function followParent(): void {
  const groups = new ProcessGroups();
  subscribe("child_process", (event) => {
    const spawned = (event as { process: ChildProcess }).process;
    spawned.once("spawn", () => {
      groups.add(spawned.pid as number);
      tell("spawned", spawned.pid);
    });
  });
  process.on("message", ({ id, value }: Answer) => {
    waiting.get(id)?.(value as never);
    waiting.delete(id);
  });
  process.on("exit", () => groups.kill());
  process.on("disconnect", () => {
    setTimeout(() => process.exit(1), EXIT_MILLISECONDS);
    if (waiting.size > 0 || !process.emit("SIGTERM")) process.exit(1);
  });
}

function consultParent(pi: ExtensionAPI): void {
  const serials = new WeakMap<object, number>();
  let serial = 0;
  pi.on("tool_call", (event) => {
    serials.set(event.input, ++serial);
    return ask("call", { ...event, serial });
  });
  pi.on("tool_result", (event) => ask("result", { ...withoutImages(event), serial: serials.get(event.input) }));
}

function withoutImages<Holder extends object>(holder: Holder): Holder {
  if (!("content" in holder) || !Array.isArray(holder.content)) return holder;
  const content = holder.content.map((part) => (part.type === "image" ? { type: "text", text: "[an image]" } : part));
  return { ...holder, content, details: undefined };
}

/** The instructions stand where Pi says what it is, unless they replace its whole prompt. */
function agentPrompt(event: BeforeAgentStartEvent, { instructions, contextFiles, ...omits }: AgentPrompt): string {
  const options = event.systemPromptOptions;
  options.contextFiles = [...contextFiles];
  if (omits.omitSystemPrompt) options.customPrompt = instructions;
  const whole = event.systemPrompt;
  if (options.customPrompt) return omits.omitSystemPrompt ? whole : `${instructions}\n\n${whole}`;
  const kept = omits.omitPiDocumentation ? whole.replace(/\n\n<docs>\n.*?\n<\/docs>/s, "") : whole;
  return instructions ? instructions + kept.slice(kept.indexOf("\n\n")) : kept;
}

/** The compiled messages stand in for the task in every request, until a compaction has summed it up. */
function withCompiled({ messages }: ContextEvent, compiled: CompiledPrompt) {
  if (messages[0]?.role !== "user") return undefined;
  return { messages: [...(compiled.messages as ContextEvent["messages"]), ...messages.slice(1)] };
}

function followPlan(pi: ExtensionAPI, { prompt, model, cwd }: Plan): void {
  pi.on("session_start", (_, context) => {
    // Pi takes a model that it does not know for a pattern.
    const isModel = context.model?.provider === model.provider && context.model.id === model.id;
    if (isModel && context.cwd === cwd) return tell("started");
    console.error(
      isModel ? `${cwd} has moved.` : `A Pi without extensions has no model ${model.provider}/${model.id}.`,
    );
    process.exit(1);
  });
  pi.on("before_agent_start", (event) => ({
    systemPrompt: prompt.kind === "agent" ? agentPrompt(event, prompt) : prompt.system,
  }));
  if (prompt.kind === "profile") pi.on("context", (event) => withCompiled(event, prompt));
}

/** Pi does not start if this throws. */
export default async function child(pi: ExtensionAPI): Promise<void> {
  if (!process.connected) throw new Error("This extension runs only in a child that Wicket has started.");
  followParent();
  consultParent(pi);
  pi.on("message_update", ({ assistantMessageEvent: update }) => {
    if (update.type === "text_delta") tell("said", update.delta);
  });
  pi.on("message_end", ({ message }) => tell("message", withoutImages(message)));
  // The parent may end the task here, before the model is asked again.
  pi.on("turn_end", () => ask("turnEnded"));
  pi.on("agent_settled", () => ask("settled"));

  const { plan, ownTools } = await ask("hello");
  followPlan(pi, plan);
  for (const { name, description, parameters } of ownTools) {
    pi.registerTool({
      name,
      label: name,
      description,
      parameters: parameters as ToolDefinition["parameters"],
      async execute(_, input) {
        const { text, ...flags } = await ask("ownTool", { name, input });
        return { content: [{ type: "text", text }], details: undefined, ...flags };
      },
    });
  }
}
