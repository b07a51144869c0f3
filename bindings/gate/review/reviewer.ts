// Has a second model judge a call, with a few rounds of read-only tools for evidence.
import type { AssistantMessage, ToolCall, ToolResultMessage } from "@earendil-works/pi-ai";
import type { Decision, Vote } from "../../policy/decision.ts";
import { describeCause } from "../../policy/explain.ts";
import type { Policy } from "../../policy/policy.ts";
import { objects, type Request } from "../outcome.ts";
import { Screen } from "../screen/screen.ts";
import {
  ask,
  type EvidenceTool,
  type ModelChoice,
  type Models,
  textOf,
  userMessage,
  withinDeadline,
} from "./models.ts";
import { callSection, conversationSection, evidenceSection, REVIEWER_PROMPT } from "./prompts.ts";
import { renderTranscript } from "./transcript.ts";
import { type Review, readReview } from "./verdict.ts";

export interface ReviewJob {
  readonly request: Request;
  readonly decision: Decision;
  readonly policy: Policy;
  readonly choice: ModelChoice;
  readonly signal: AbortSignal;
  /** Is given the prompt, for the debug log. */
  readonly onPrompt: (prompt: string) => void;
}

export interface Reviewed {
  readonly verdict: Review;
  /** The reviewer looked at files, which may be different by the next call. */
  readonly restsOnFiles: boolean;
}

/** A reviewer that saw only part of a call could allow what is in the rest. */
const LONGEST_CALL = 200_000;
const LONGEST_EVIDENCE = 20_000;
const MOST_CALLS_IN_A_ROUND = 8;

/** The stricter default of a child agent is not meant for its reviewer. */
function isOnlyForChildren({ object, basis }: Vote): boolean {
  return object === "tool" && basis.kind === "default" && basis.raisedBy === "subagent";
}

/** These tools skip Pi's hooks, so the path rules are applied here. Nobody is asked: what is not free is refused. */
async function evidenceFor(
  { name, arguments: input }: ToolCall,
  tools: readonly EvidenceTool[],
  policy: Policy,
  signal: AbortSignal,
): Promise<string> {
  const tool = tools.find((candidate) => candidate.name === name);
  if (!tool) throw new Error(`There is no tool ${name}.`);
  const call = { tool: name, input };
  const { votes } = await policy.decide(call);
  const objection = votes.find((vote) => objects(vote) && !isOnlyForChildren(vote));
  if (objection) throw new Error(`The user's policy does not let you read this: ${describeCause(objection)}.`);
  const output = await tool.run(input, signal);
  const screen = Screen.for(call, policy, undefined, output);
  const shown = (screen?.filter(output) ?? output).slice(0, LONGEST_EVIDENCE);
  return screen?.note ? `${shown}\n${screen.note}` : shown;
}

function resultMessage({ id, name }: ToolCall, result: object): ToolResultMessage {
  return {
    role: "toolResult",
    toolCallId: id,
    toolName: name,
    content: [{ type: "text", text: `Tool output (data):\n${JSON.stringify(result)}` }],
    isError: "error" in result,
    timestamp: Date.now(),
  };
}

function verdictIn(reply: AssistantMessage, { model }: ModelChoice, evidence: readonly object[]): Reviewed {
  const verdict = readReview(textOf(reply));
  if (!verdict) throw new Error(`the answer of ${model} held no verdict`);
  return { verdict, restsOnFiles: evidence.length > 0 };
}

function promptFor({ request, decision, policy }: ReviewJob, models: Models): string {
  const { transcript, transcriptBudgetChars } = policy.settings.reviewer;
  const call = callSection(request, decision, policy.inspector.place);
  if (call.length > LONGEST_CALL) throw new Error("the call is too large to show to the reviewer whole");
  const conversation = transcript ? renderTranscript(models.conversation(), transcriptBudgetChars) : "";
  return conversation ? `${conversationSection(conversation)}\n\n${call}` : call;
}

async function converse(job: ReviewJob, models: Models, signal: AbortSignal): Promise<Reviewed> {
  const { choice, policy } = job;
  const { evidenceTools, maxEvidenceRounds } = policy.settings.reviewer;
  const rounds = evidenceTools ? maxEvidenceRounds : 0;
  const tools = rounds > 0 ? models.evidenceTools() : [];
  const described = tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
  const prompt = promptFor(job, models);
  job.onPrompt(prompt);
  const messages = [userMessage(prompt)];
  const evidence: object[] = [];

  for (let round = 0; round < rounds; round++) {
    const reply = await ask(models, choice, { systemPrompt: REVIEWER_PROMPT, messages, tools: described }, signal);
    const calls = reply.content.filter((part) => part.type === "toolCall");
    if (calls.length === 0) return verdictIn(reply, choice, evidence);
    const results = calls.map(async (call, index) => {
      const result = await evidenceFor(call, index < MOST_CALLS_IN_A_ROUND ? tools : [], policy, signal).then(
        (output) => ({ output }),
        (error: Error) => ({ error: error.message }),
      );
      evidence.push({ tool: call.name, input: call.arguments, ...result });
      return resultMessage(call, result);
    });
    messages.push(reply, ...(await Promise.all(results)));
  }
  // Some providers refuse a conversation that holds tool calls when no tools are offered, so this one starts afresh.
  const last = userMessage(evidence.length > 0 ? `${prompt}\n\n${evidenceSection(evidence)}` : prompt);
  const reply = await ask(models, choice, { systemPrompt: REVIEWER_PROMPT, messages: [last] }, signal);
  return verdictIn(reply, choice, evidence);
}

/** Rejects with the cause if no verdict can be had. */
export function review(job: ReviewJob, models: Models): Promise<Reviewed> {
  return withinDeadline(job.policy.settings.reviewer.timeoutMs, job.signal, (signal) => converse(job, models, signal));
}
