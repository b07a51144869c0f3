// The session's messages, each with who really wrote it.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Entry } from "../gate/review/transcript.ts";
import { keyOfUserCommand, PRIVATE_OUTPUT, privateKeysIn } from "./private-calls.ts";
import { typedByTime } from "./provenance.ts";
import { type Context, textIn } from "./runtime.ts";

type Message = Extract<SessionEntry, { type: "message" }>["message"];

/** Greedy, because a file can hold the closing tag. */
const ATTACHED_FILES = /<file name=".*<\/file>/s;

function typedEntries(text: string): Entry[] {
  const attached = ATTACHED_FILES.exec(text)?.[0];
  if (attached === undefined) return [{ from: "user", text }];
  return [
    { from: "attachment", text: attached },
    { from: "user", text: text.replace(ATTACHED_FILES, "") },
  ];
}

export function entriesOf(
  message: Message,
  typedFor: (timestamp: number) => string | null | undefined,
  privateKeys: ReadonlySet<string>,
): Entry[] {
  const output = (key: string, text: string) => (privateKeys.has(key) ? PRIVATE_OUTPUT : text);
  switch (message.role) {
    case "user": {
      const text = textIn(message.content);
      const typed = typedFor(message.timestamp);
      if (typed === null) return [{ from: "agent-task", text }];
      return typed === undefined ? typedEntries(text) : [...typedEntries(typed), { from: "attachment", text }];
    }
    case "assistant":
      return message.content.flatMap((part): Entry[] => {
        if (part.type !== "toolCall") return part.type === "text" ? [{ from: "agent", text: part.text }] : [];
        const input = JSON.stringify(part.arguments, privateKeys.has(part.id) ? ["path", "command"] : undefined);
        return [{ from: "tool-call", text: `${part.name} ${input}` }];
      });
    case "toolResult":
      return [{ from: "tool-output", text: output(message.toolCallId, textIn(message.content)) }];
    case "bashExecution":
      return message.excludeFromContext
        ? []
        : [
            {
              from: "tool-output",
              text: `$ ${message.command}\n${output(keyOfUserCommand(message.command), message.output)}`,
            },
          ];
    default:
      return [];
  }
}

export function conversationIn({ sessionManager }: Context, isSubagent: boolean): Entry[] {
  const branch = sessionManager.getBranch();
  const typed = typedByTime(branch);
  const privateKeys = privateKeysIn(branch);
  return branch.flatMap((entry): Entry[] => {
    if (entry.type === "custom_message") return [{ from: "agent-task", text: textIn(entry.content) }];
    return entry.type === "message"
      ? entriesOf(entry.message, (timestamp) => (isSubagent ? null : typed.get(timestamp)), privateKeys)
      : [];
  });
}
