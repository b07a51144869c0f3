// The calls in one line of a Pi session, an audit log or a list of commands.
import { ACTIONS, type Action } from "../kernel/lattice.ts";
import type { Call } from "../policy/decision.ts";
import { BadLine, isObject, parseLine } from "./lines.ts";

/** Where a call was made, as far as the file says. */
export interface Origin {
  /** The workspace. */
  readonly cwd?: string | undefined;
  /** The directory of the child agent that made it. */
  readonly launchedIn?: string | undefined;
}

export interface Entry extends Origin {
  /** A `refusal` says that a person or the reviewer denied a call that has already been listed. */
  readonly kind: "call" | "refusal";
  readonly call: Call;
  /** The policy's action at the time, if the file says and holds the whole call. */
  readonly logged?: Action | undefined;
  /** When it was settled and by whom, if the file says. */
  readonly time?: string | undefined;
  readonly source?: string | undefined;
}

type Fields = Call["input"];

const REFUSAL = /^Denied by the (?:user|reviewer):/;
const REFUSERS: readonly unknown[] = ["human", "reviewer", "cache"];
const HIDDEN_HEREDOC = /\n\[\d+ characters, sha256 /;

const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
const objectsIn = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isObject) : []);

/** A call whose arguments were not kept has an empty input, which no built-in tool that needs one accepts. */
function callOf({ name, arguments: input }: Fields): Call {
  if (typeof name !== "string") throw new BadLine("A tool call has no name.");
  return { tool: name, input: isObject(input) ? input : {} };
}

/** Any entry of a session, or the log's record of a review. */
function isKnownEntry(fields: Fields): boolean {
  const isOfSession = fields.type === "session" || (typeof fields.type === "string" && "timestamp" in fields);
  return isOfSession || "reviewerPrompt" in fields;
}

/** Reads the lines of one file in order, since a session names its workspace once and answers calls later. */
export class EntryReader {
  #cwd: string | undefined;
  /** The calls of the model's latest reply, by id. */
  #unanswered = new Map<unknown, Call>();

  /** Throws `BadLine`. */
  read(given: string): Entry[] {
    const line = given.trim();
    if (line === "") return [];
    const fields = parseLine(line);
    if (isObject(fields)) {
      const { tool, input, command, type } = fields;
      const cwd = textOf(fields.cwd);
      const launchedIn = textOf(fields.startDir) ?? (fields.child === undefined ? undefined : cwd);
      if (typeof tool === "string" && isObject(input))
        return this.#fromLog({ tool, input }, { cwd, launchedIn }, fields);
      if (typeof command === "string") return [{ kind: "call", call: { tool: "bash", input: { command } }, cwd }];
      if (type === "session") this.#cwd = cwd;
      if (type === "message" && isObject(fields.message)) return this.#fromMessage(fields.message);
      if (isKnownEntry(fields)) return [];
    }
    if (Array.isArray(fields)) throw new BadLine("The line is a list; write one object a line.");
    throw new BadLine('The line is not from a Pi session or an audit log, and has no string "command".');
  }

  #fromLog(call: Call, origin: Origin, { time, action, source, policyAction, circumstance }: Fields): Entry[] {
    // The call has a line of its own before this one.
    if (circumstance === "withheld") return [];
    const isWhole = !HIDDEN_HEREDOC.test(textOf(call.input.command) ?? "");
    const logged = isWhole ? ACTIONS.find((known) => known === policyAction) : undefined;
    const entries: Entry[] = [{ kind: "call", call, ...origin, logged, time: textOf(time), source: textOf(source) }];
    if (action === "deny" && REFUSERS.includes(source) && circumstance !== "aborted")
      entries.push({ kind: "refusal", call, ...origin });
    return entries;
  }

  #fromMessage(message: Fields): Entry[] {
    const { role, content, command, nestedCalls } = message;
    const entry = (kind: Entry["kind"], call: Call): Entry => ({ kind, call, cwd: this.#cwd });
    const isRefusal = (text: unknown): boolean => REFUSAL.test(textOf(text) ?? "");
    const withRefusal = (call: Call, result: unknown): Entry[] =>
      isRefusal(result) ? [entry("call", call), entry("refusal", call)] : [entry("call", call)];

    if (role === "bashExecution") return withRefusal({ tool: "bash", input: { command } }, message.output);
    if (role === "assistant") {
      const calls = objectsIn(content)
        .filter(({ type }) => type === "toolCall")
        .map((block) => [block.id, callOf(block)] as const);
      this.#unanswered = new Map(calls);
      return calls.map(([, call]) => entry("call", call));
    }
    if (role !== "toolResult") return [];
    const nested = objectsIn(isObject(nestedCalls) && nestedCalls.calls);
    const entries = nested.flatMap((record) => withRefusal(callOf(record), record.error));
    const call = this.#unanswered.get(message.toolCallId);
    if (call && message.isError && isRefusal(objectsIn(content)[0]?.text)) entries.push(entry("refusal", call));
    return entries;
  }
}
