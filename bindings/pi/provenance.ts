// Keeps in the session which user messages no person typed. Pi gives them the role "user" all the same.
import type { InputEvent, SessionEntry } from "@earendil-works/pi-coding-agent";
import { type Context, type Runtime, textIn } from "./runtime.ts";

/** Marks a user message that is not what a person typed, so that a resumed session knows too. */
interface Provenance {
  readonly timestamp: number;
  /** What the person typed to bring it about, such as a template's name. */
  readonly typed: string | null;
}

const PROVENANCE = "wicket.provenance.v1";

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

/** What was typed for each marked message, by its timestamp. */
export function typedByTime(branch: readonly SessionEntry[]): Map<number, string | null> {
  const marks = branch.flatMap((entry) =>
    entry.type === "custom" && entry.customType === PROVENANCE ? (entry.data as Provenance) : [],
  );
  return new Map(marks.map(({ timestamp, typed }) => [timestamp, typed]));
}
