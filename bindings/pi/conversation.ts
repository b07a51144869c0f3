// The session's messages, each with who really wrote it. Pi gives the role "user" to much that no person typed.
import type { InputEvent, SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Entry } from "../gate/review/transcript.ts";
import { keyOfUserCommand, PRIVATE_OUTPUT, privateKeysIn } from "./private-calls.ts";
import { type Context, type Runtime, textIn } from "./runtime.ts";

type Message = Extract<SessionEntry, { type: "message" }>["message"];

/** Marks a user message that is not what a person typed, so that a resumed session knows too. */
interface Provenance {
  readonly timestamp: number;
  /** What the person typed to bring it about, such as a template's name. */
  readonly typed: string | null;
}

const PROVENANCE = "wicket.provenance.v1";
/** Greedy, because a file can hold the closing tag. */
const ATTACHED_FILES = /<file name=".*<\/file>/s;

/** The part of an input that a person typed. */
function typedIn({ text, source }: InputEvent, { mode }: Context, { agent }: Runtime): string | null {
  // Pi sets this variable for an agent's commands, so then an agent has started this Pi.
  if (source === "extension" || (mode !== "tui" && process.env.PI_SESSION_ID)) return null;
  if (mode === "tui" || mode === "rpc") return text;
  // Pi puts what is piped in before the first message of the command line.
  const { messages } = agent.parseArgs(process.argv.slice(2));
  const [first] = messages;
  return first && !messages.includes(text) && text.endsWith(first) ? first : text;
}

export function trackProvenance(runtime: Runtime): void {
  const { pi } = runtime;
  let pending: { text: string; typed: string | null }[] = [];
  pi.on("input", (event, context) => {
    pending.push({ text: event.text, typed: typedIn(event, context, runtime) });
  });
  pi.on("message_end", ({ message }) => {
    if (message.role !== "user") return;
    const text = textIn(message.content);
    const input = pending.find((candidate) => candidate.text === text) ?? pending[0];
    pending = pending.filter((other) => other !== input);
    if (input?.typed === text) return;
    pi.appendEntry<Provenance>(PROVENANCE, { timestamp: message.timestamp, typed: input?.typed ?? null });
  });
  pi.on("agent_settled", () => {
    pending = [];
  });
}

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
  const marks = branch.flatMap((entry) =>
    entry.type === "custom" && entry.customType === PROVENANCE ? (entry.data as Provenance) : [],
  );
  const typed = new Map(marks.map(({ timestamp, typed }) => [timestamp, typed]));
  const privateKeys = privateKeysIn(branch);
  return branch.flatMap((entry): Entry[] => {
    if (entry.type === "custom_message") return [{ from: "agent-task", text: textIn(entry.content) }];
    return entry.type === "message"
      ? entriesOf(entry.message, (timestamp) => (isSubagent ? null : typed.get(timestamp)), privateKeys)
      : [];
  });
}
