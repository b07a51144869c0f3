// What the parent keeps of a child's conversation. Every part of it is bounded.
import type { Entry } from "../gate/review/transcript.ts";
import { brief, visible } from "../policy/explain.ts";
import { withoutBulk } from "../roles/redact.ts";

const MOST_BYTES = 512 * 1024;
const LONGEST_TEXT = 50_000;
const MOST_PROGRESS = 100;
/** What an entry costs beside its text. */
const ENTRY_BYTES = 64;
const CONTROL = /(?![\n\t])\p{Cc}/gu;

/** A child's text as it may be kept and shown. The copy lets go of the longer text that it was cut from. */
export function retained(given: string): string {
  const text = withoutBulk(given.replaceAll("\r\n", "\n").replace(CONTROL, visible));
  if (text.length <= LONGEST_TEXT) return text;
  const half = LONGEST_TEXT / 2;
  const cut = `${text.slice(0, half)}\n[${text.length - LONGEST_TEXT} characters are left out]\n${text.slice(-half)}`;
  return Buffer.from(cut).toString();
}

const sizeOf = ({ text }: Entry) => Buffer.byteLength(text) + ENTRY_BYTES;

export class Transcript {
  readonly entries: Entry[] = [];
  /** One line for each of the latest calls. */
  readonly progress: string[] = [];
  isCut = false;
  #bytes = 0;
  #lastReply = "";
  #unfinished = "";

  /** The latest that the child has said since its task began, even if it was cut short. */
  get lastWords(): string {
    return retained(this.#unfinished.trim() || this.#lastReply);
  }

  get text(): string {
    const unfinished = this.#unfinished ? [{ from: "agent", text: retained(this.#unfinished) }] : [];
    return [...this.entries, ...unfinished].map(({ from, text }) => `[${from}] ${text}`).join("\n");
  }

  beginTask(): void {
    this.#lastReply = "";
    this.#unfinished = "";
  }

  stream(text: string): void {
    if (this.#unfinished.length < LONGEST_TEXT) this.#unfinished += text.slice(0, LONGEST_TEXT);
  }

  /** Adds the entries of one message. */
  add(entries: readonly Entry[]): void {
    const reply = entries.flatMap(({ from, text }) => (from === "agent" ? text : [])).join("\n");
    this.#lastReply = retained(reply.trim()) || this.lastWords;
    this.#unfinished = "";
    for (const { from, text } of entries) {
      const entry = { from, text: retained(text) };
      this.entries.push(entry);
      this.#bytes += sizeOf(entry);
      if (from === "tool-call" && this.progress.push(brief(entry.text)) > MOST_PROGRESS) this.progress.shift();
    }
    for (; this.#bytes > MOST_BYTES; this.isCut = true) this.#bytes -= sizeOf(this.entries.shift() as Entry);
  }
}
