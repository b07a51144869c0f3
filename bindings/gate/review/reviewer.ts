// Has a second model judge a call, with a few rounds of read-only tools for evidence.
import type { Message, ToolCall, ToolResultMessage } from "@earendil-works/pi-ai";
import type { Decision } from "../../policy/decision.ts";
import { describeCause } from "../../policy/explain.ts";
import type { Policy } from "../../policy/policy.ts";
import { objects, type Request } from "../outcome.ts";
import { Screen } from "../screen/screen.ts";
import { ask, type EvidenceTool, type ModelChoice, type Models, textOf, withinDeadline } from "./models.ts";
import { callSection, conversationSection, LAST_ROUND, REVIEWER_PROMPT } from "./prompts.ts";
import { renderTranscript } from "./transcript.ts";
import { type Review, readReview } from "./verdict.ts";

export interface ReviewJob {
  readonly request: Request;
  readonly decision: Decision;
  readonly policy: Policy;
  readonly choice: ModelChoice;
  readonly signal: AbortSignal | undefined;
  /** Is given the prompt, for the debug log. */
  readonly onPrompt: (prompt: string) => void;
}

/** A reviewer that saw only part of a call could allow what is in the rest. */
const LONGEST_CALL = 200_000;
const LONGEST_EVIDENCE = 20_000;
const MOST_CALLS_IN_A_ROUND = 8;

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
  const objection = votes.find((vote) => objects(vote) && !(vote.object === "tool" && vote.basis.kind === "default"));
  if (objection) throw new Error(`The user's policy does not let you read this: ${describeCause(objection)}.`);
  const output = await tool.run(input, signal);
  const screen = Screen.for(call, policy);
  const shown = (screen?.filter(output) ?? output).slice(0, LONGEST_EVIDENCE);
  return screen?.withheld.size ? `${shown}\n${screen.note}` : shown;
}

async function resultFor(call: ToolCall, evidence: () => Promise<string>): Promise<ToolResultMessage> {
  const result = await evidence().then(
    (output) => ({ output }),
    (error: Error) => ({ error: error.message }),
  );
  const content = [{ type: "text" as const, text: `Tool output (data):\n${JSON.stringify(result)}` }];
  return {
    role: "toolResult",
    toolCallId: call.id,
    toolName: call.name,
    content,
    isError: "error" in result,
    timestamp: Date.now(),
  };
}

function promptFor({ request, decision, policy }: ReviewJob, models: Models): string {
  const { transcript, transcriptBudgetChars } = policy.settings.reviewer;
  const call = callSection(request, decision, policy.inspector.place.cwd);
  if (call.length > LONGEST_CALL) throw new Error("the call is too large to show to the reviewer whole");
  const conversation = transcript ? renderTranscript(models.conversation(), transcriptBudgetChars) : "";
  return conversation ? `${conversationSection(conversation)}\n\n${call}` : call;
}

async function converse(job: ReviewJob, models: Models, signal: AbortSignal): Promise<Review> {
  const { evidenceTools, maxEvidenceRounds } = job.policy.settings.reviewer;
  const rounds = evidenceTools ? maxEvidenceRounds : 0;
  const tools = rounds > 0 ? models.evidenceTools() : [];
  const described = tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
  const prompt = promptFor(job, models);
  job.onPrompt(prompt);
  const messages: Message[] = [{ role: "user", content: prompt, timestamp: Date.now() }];

  for (let round = 0; ; round++) {
    const mayLook = round < rounds;
    if (!mayLook && round > 0) messages.push({ role: "user", content: LAST_ROUND, timestamp: Date.now() });
    const reply = await ask(
      models,
      job.choice,
      { systemPrompt: REVIEWER_PROMPT, messages, ...(mayLook && { tools: described }) },
      signal,
    );
    const calls = reply.content.filter((part) => part.type === "toolCall");
    if (calls.length === 0 || !mayLook) {
      const review = readReview(textOf(reply));
      if (!review) throw new Error(`the answer of ${job.choice.model} held no verdict`);
      return review;
    }
    const results = calls.map((call, index) =>
      resultFor(call, () => evidenceFor(call, index < MOST_CALLS_IN_A_ROUND ? tools : [], job.policy, signal)),
    );
    messages.push(reply, ...(await Promise.all(results)));
  }
}

/** Rejects with the cause if no verdict can be had. */
export function review(job: ReviewJob, models: Models): Promise<Review> {
  return withinDeadline(job.policy.settings.reviewer.timeoutMs, job.signal, (signal) => converse(job, models, signal));
}
