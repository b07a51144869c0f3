// What a chat-history slot keeps of the conversation.
import type { HistoryOptions } from "../stack/schema.ts";
import { type Message, type Part, partsOf, textOf } from "./messages.ts";

/** A reply that is left with nothing goes too. */
function withoutParts(messages: readonly Message[], isDropped: (part: Part) => boolean): Message[] {
  const kept: Message[] = [];
  for (const message of messages) {
    if (message.role !== "assistant" || !partsOf(message).some(isDropped)) {
      kept.push(message);
      continue;
    }
    const content = partsOf(message).filter((part) => !isDropped(part));
    if (content.length > 0) kept.push({ ...message, content });
  }
  return kept;
}

function newestWithin(messages: readonly Message[], maxChars: number): readonly Message[] {
  let chars = 0;
  const overflowing = messages.findLastIndex((message) => {
    chars += textOf(message).length;
    return chars > maxChars;
  });
  return messages.slice(Math.min(overflowing + 1, messages.length - 1));
}

/** Providers reject a call without its result, and a result without its call. */
function withWholeToolPairs(messages: readonly Message[]): Message[] {
  const calls = new Set<string | undefined>();
  const results = new Set<string | undefined>();
  for (const message of messages) {
    if (message.role === "toolResult") results.add(message.toolCallId);
    else for (const { type, id } of partsOf(message)) if (type === "toolCall") calls.add(id);
  }
  return withoutParts(
    messages.filter(({ role, toolCallId }) => role !== "toolResult" || calls.has(toolCallId)),
    ({ type, id }) => type === "toolCall" && !results.has(id),
  );
}

export function selectHistory(conversation: readonly Message[], options: HistoryOptions): readonly Message[] {
  const { roles = [], maxMessages, maxChars } = options;
  const dropsTools = options.toolMode === "drop";
  const dropsThinking = options.stripAssistantThinking === true;
  const restated =
    options.includeLastUserMessage === false ? conversation.findLastIndex(({ role }) => role === "user") : -1;
  const isKept = ({ role }: Message, index: number): boolean => {
    if (index === restated || (roles.length > 0 && !roles.includes(role))) return false;
    if (role === "branchSummary" || role === "compactionSummary") return options.includeSummaries !== false;
    return !(dropsTools && role === "toolResult");
  };

  let messages: readonly Message[] = conversation.filter(isKept);
  if (dropsTools || dropsThinking)
    messages = withoutParts(messages, ({ type }) =>
      type === "toolCall" ? dropsTools : type === "thinking" && dropsThinking,
    );
  if (maxMessages) messages = messages.slice(-maxMessages);
  if (maxChars) messages = newestWithin(messages, maxChars);
  return roles.length > 0 || maxMessages || maxChars ? withWholeToolPairs(messages) : messages;
}
