// One running `pi`: what it printed, and the RPC conversation with it.
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { onTestFinished, vi } from "vitest";

// biome-ignore lint/suspicious/noExplicitAny: tests pick fields out of dozens of event shapes.
export type PiEvent = { type: string; [field: string]: any };

const DIALOGS = ["select", "confirm", "input", "editor"];
const isDialog = (event: PiEvent) => event.type === "extension_ui_request" && DIALOGS.includes(event.method);

export class PiProcess {
  stdout = "";
  stderr = "";
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #closed: Promise<unknown>;
  readonly #taken = new Set<number>();

  constructor(child: ChildProcessWithoutNullStreams) {
    this.#child = child;
    this.#closed = once(child, "close");
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (text) => {
        this[stream] += text;
      });
    }
    // Writing to a Pi that has died fails; the wait that follows reports why it died.
    child.stdin.on("error", () => {});
    onTestFinished(async () => {
      child.kill();
      await this.#closed;
    });
  }

  get exitCode() {
    return this.#child.exitCode;
  }

  /** Every record so far, in JSON and RPC modes. */
  get events(): PiEvent[] {
    const completeLines = this.stdout.split("\n").slice(0, -1);
    return completeLines.map((line) => JSON.parse(line));
  }

  /** What each tool call gave the model, in the order of the calls. A blocked call is an error with the reason. */
  get toolResults(): { tool: string; isError: boolean; text: string }[] {
    return this.events
      .filter(({ type, message }) => type === "message_end" && message.role === "toolResult")
      .map(({ message: { toolName, isError, content } }) => ({
        tool: toolName,
        isError,
        text: content.map((part: PiEvent) => part.text ?? "").join(""),
      }));
  }

  get dialogs() {
    return this.events.filter(isDialog);
  }

  get notifications(): string[] {
    return this.events.filter(({ method }) => method === "notify").map(({ message }) => message);
  }

  /** Waits for the first matching event that no earlier wait has taken. */
  async next(matches: (event: PiEvent) => boolean) {
    const take = () => {
      const { events } = this;
      const index = events.findIndex((event, at) => !this.#taken.has(at) && matches(event));
      if (index < 0) throw new Error(`Pi sent no event matching ${matches}\n${this.stdout.slice(-2000)}${this.stderr}`);
      this.#taken.add(index);
      return events[index] as PiEvent;
    };
    return vi.waitFor(take, { timeout: 30_000, interval: 10 });
  }

  /** Sends an RPC command and waits for its response. */
  send(command: PiEvent) {
    const id = randomUUID();
    this.#write({ ...command, id });
    return this.next((event) => event.type === "response" && event.id === id);
  }

  /** Sends a prompt or a slash command and waits until Pi is done. Await it after answering its dialogs. */
  async prompt(message: string) {
    const response = await this.send({ type: "prompt", message });
    if (!response.success) throw new Error(`Pi refused the prompt: ${response.error}`);
    if (response.data.disposition === "started") await this.settled();
  }

  /** Runs a slash command, and returns what it told the user. */
  async command(line: string) {
    const before = this.notifications.length;
    await this.prompt(line);
    return this.notifications.slice(before).join("\n");
  }

  /** The latest text of Wicket's status line. */
  get status(): string | undefined {
    return this.events.findLast(({ method, statusKey }) => method === "setStatus" && statusKey === "wicket")
      ?.statusText;
  }

  /** Ends Pi at once, as a crash would. */
  async kill() {
    this.#child.kill("SIGKILL");
    await this.#closed;
  }

  settled() {
    return this.next(({ type }) => type === "agent_settled");
  }

  abort() {
    return this.send({ type: "abort" });
  }

  /** Waits for the next dialog, and leaves it open. */
  dialog() {
    return this.next(isDialog);
  }

  /** Answers the next dialog with text, the option that matches, or yes or no; `undefined` cancels it. */
  async answer(choice: string | RegExp | boolean | undefined) {
    return this.reply(await this.dialog(), choice);
  }

  reply(dialog: PiEvent, choice: string | RegExp | boolean | undefined) {
    const value = choice instanceof RegExp ? dialog.options.find((option: string) => choice.test(option)) : choice;
    if (choice !== undefined && value === undefined) throw new Error(`${choice} is not in: ${dialog.options}`);
    const fields =
      value === undefined ? { cancelled: true } : { [dialog.method === "confirm" ? "confirmed" : "value"]: value };
    this.#write({ type: "extension_ui_response", id: dialog.id, ...fields });
    return dialog;
  }

  /** Ends Pi's input and waits for it to exit. */
  async close(lastInput?: string) {
    this.#child.stdin.end(lastInput);
    await this.#closed;
    return this;
  }

  #write(record: PiEvent) {
    this.#child.stdin.write(`${JSON.stringify(record)}\n`);
  }
}
