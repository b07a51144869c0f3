// Compiles the active stack into what Pi sends to the model.
import type { BuildSystemPromptOptions, ContextEvent } from "@earendil-works/pi-coding-agent";
import { Compilation } from "../../roles/compile/compiler.ts";
import type { Runtime as PromptRuntime } from "../../roles/compile/context.ts";
import { latestUserText } from "../../roles/compile/messages.ts";
import type { Rehearsal } from "../../roles/compile/rehearsal.ts";
import type { Stack } from "../../roles/stack/schema.ts";
import type { Context, Runtime } from "../runtime.ts";
import { conversationOf, VARIABLES } from "./branch.ts";
import type { Roles } from "./roles.ts";

/** What macros and slots get to see of Pi. */
export function promptRuntime(
  { agent }: Runtime,
  context: Context,
  request: Pick<PromptRuntime, "options" | "latestUserMessage" | "model">,
): PromptRuntime {
  const piDocs = { readme: agent.getReadmePath(), docs: agent.getDocsPath(), examples: agent.getExamplesPath() };
  return { ...request, ctx: context, now: new Date(), piDocs };
}

/** Without a `prompt`, the newest user message of the branch stands in. */
function compilationOf(
  { runtime, library }: Roles,
  context: Context,
  stack: Stack,
  options: BuildSystemPromptOptions,
  prompt?: string,
): Compilation {
  const latestUserMessage = prompt ?? latestUserText(conversationOf(context));
  const seen = promptRuntime(runtime, context, { options, latestUserMessage, model: context.model });
  return new Compilation(stack, seen, library.toolkit, VARIABLES.read(context)?.variables);
}

export function rehearse(roles: Roles, context: Context, stack: Stack, options: BuildSystemPromptOptions): Rehearsal {
  const tools = roles.tools.keptBy(stack.tools);
  const compilation = compilationOf(roles, context, stack, { ...options, selectedTools: tools });
  const system = compilation.system((!context.isIdle() && roles.basePrompt) || context.getSystemPrompt());
  return { compilation, tools, system, messages: compilation.messages(conversationOf(context)) };
}

export function shapeRequests(roles: Roles): void {
  const { runtime, selection, tools } = roles;
  const { pi } = runtime;
  let compilation: Compilation | undefined;
  /** A stack shapes the messages of a prompt's first request, and of its retries. */
  let isFirstRequest = false;
  let userMessages = 0;

  function conclude({ findings, sessionVariables }: Compilation, context: Context): void {
    VARIABLES.write(pi, context, { variables: sessionVariables }, { variables: {} });
    for (const { severity, message } of findings)
      if (severity !== "info") roles.warn(context, `Stack ${selection.selector}: ${message}`);
  }

  pi.on("before_agent_start", (event, context) => {
    const { active } = selection;
    const options = event.systemPromptOptions;
    const prompt = event.messageType === "user" ? event.prompt : undefined;
    selection.persist(context);
    // Pi's own prompt lists these, and an earlier handler may have added to them.
    options.selectedTools = tools.permitted(options.selectedTools);
    compilation = active && compilationOf(roles, context, active.definition, options, prompt);
    roles.findings = compilation?.findings ?? [];
    roles.basePrompt = compilation && event.systemPrompt;
    isFirstRequest = prompt !== undefined;
    userMessages = 0;
    if (!compilation) return undefined;
    const systemPrompt = compilation.system(event.systemPrompt);
    conclude(compilation, context);
    return { systemPrompt };
  });

  pi.on("context", (event, context) => {
    if (!compilation || !isFirstRequest) return undefined;
    const messages = compilation.messages(event.messages) as ContextEvent["messages"];
    conclude(compilation, context);
    return { messages };
  });

  pi.on("message_end", ({ message }, context) => {
    // The stack restates the prompt, and would put it in the place of a message that was queued behind it.
    if (message.role === "user" && ++userMessages > 1) isFirstRequest = false;
    if (!compilation || message.role !== "assistant") return undefined;
    if (message.stopReason !== "error") isFirstRequest = false;
    const finalized = compilation.finalize(message);
    conclude(compilation, context);
    return finalized === message ? undefined : { message: finalized };
  });
}
