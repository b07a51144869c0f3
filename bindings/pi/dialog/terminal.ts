// The approval dialog in Pi's terminal UI: one key for each choice, and never taller than the terminal.
import type { Theme } from "@earendil-works/pi-coding-agent";
import type { Component, TUI } from "@earendil-works/pi-tui";
import type { Person } from "../../gate/approval.ts";
import { visible } from "../../policy/explain.ts";
import type { Context, Runtime } from "../runtime.ts";
import { type Content, contentOf, type Offer, offersOf } from "./content.ts";
import type { Line, Tone } from "./subject.ts";

interface Display {
  readonly kit: Runtime["tui"];
  readonly screen: TUI;
  readonly theme: Theme;
}

const COLOURS = {
  plain: "text",
  marked: "warning",
  added: "toolDiffAdded",
  removed: "toolDiffRemoved",
  faint: "dim",
} as const;
/** Pi's working indicator and footer. */
const ROWS_OF_PI = 6;
const LEAST_BODY_ROWS = 2;
const MOST_BODY_ROWS = 16;
/** The dialog can open while the user is typing, so it takes no answer until the keys have rested this long. */
const QUIET_MILLISECONDS = 350;
/** Wrapping slows down on very long lines. */
const PIECES = /.{1,2000}/gsu;

class Dialog<Choice> implements Component {
  readonly capturesViewportInput = true;
  readonly #display: Display;
  readonly #content: Content;
  readonly #choices: readonly Offer<Choice>[];
  readonly #done: (choice: Choice | undefined) => void;
  #body: { width: number; rows: string[] } | undefined;
  #top = 0;
  #page = 1;
  #armedAt = Date.now() + QUIET_MILLISECONDS;

  constructor(
    display: Display,
    content: Content,
    choices: readonly Offer<Choice>[],
    done: (choice: Choice | undefined) => void,
  ) {
    this.#display = display;
    this.#content = content;
    this.#choices = choices;
    this.#done = done;
  }

  invalidate(): void {
    this.#body = undefined;
  }

  handleInput(data: string): void {
    const { kit, screen } = this.#display;
    const steps = { up: -1, down: 1, pageUp: -this.#page, pageDown: this.#page, home: -Infinity, end: Infinity };
    const step = Object.entries(steps).find(([key]) => kit.matchesKey(data, key as keyof typeof steps))?.[1];
    if (kit.matchesKey(data, "escape") || kit.matchesKey(data, "ctrl+c")) {
      this.#done(undefined);
    } else if (step !== undefined) {
      this.#top += step;
      screen.requestRender();
    } else if (Date.now() < this.#armedAt) {
      this.#armedAt = Date.now() + QUIET_MILLISECONDS;
    } else {
      const choice = this.#choices.find(({ key }) => kit.matchesKey(data, key));
      if (choice) this.#done(choice.value);
    }
  }

  #paint(text: string, tone: Tone): string {
    const { theme } = this.#display;
    return theme.fg(COLOURS[tone], tone === "marked" ? theme.bold(text) : text);
  }

  #rowsOf(line: Line, width: number): string[] {
    const painted = (parts: Line) => parts.map(({ text, tone }) => this.#paint(text, tone)).join("");
    const pieces = line.flatMap(({ text, tone }) => (text.match(PIECES) ?? []).map((piece) => ({ text: piece, tone })));
    const runs = pieces.length === line.length ? [line] : pieces.map((piece) => [piece]);
    return runs.flatMap((run) => this.#display.kit.wrapTextWithAnsi(painted(run), width));
  }

  /** The view starts near the first part that needs the decision. */
  #wrapBody(width: number): string[] {
    if (this.#body?.width === width) return this.#body.rows;
    const rows = this.#content.body.flatMap((line) => this.#rowsOf(line, width));
    const mark = this.#paint("\0", "marked").split("\0")[0] as string;
    if (!this.#body) this.#top = rows.findIndex((row) => row.includes(mark)) - 1;
    this.#body = { width, rows };
    return rows;
  }

  #keyRows(width: number): string[] {
    const { kit, theme } = this.#display;
    const rows: string[] = [];
    for (const { key, label } of this.#choices) {
      const hint = `${theme.fg("accent", theme.bold(key))} ${label}`;
      const joined = `${rows.at(-1)}   ${hint}`;
      if (rows.length > 0 && kit.visibleWidth(joined) <= width) rows[rows.length - 1] = joined;
      else rows.push(hint);
    }
    return rows;
  }

  render(fullWidth: number): string[] {
    const { kit, screen, theme } = this.#display;
    const { title, reasons, patterns, complaint } = this.#content;
    const width = Math.max(fullWidth - 2, 10);
    const wrap = (text: string) => kit.wrapTextWithAnsi(text, width);
    const answers = [
      ...(patterns ? wrap(`${theme.fg("muted", "Pattern:")} ${patterns}`) : []),
      ...(complaint ? wrap(theme.fg("error", complaint)).slice(0, 2) : []),
      ...this.#keyRows(width),
    ];
    const room = screen.terminal.rows - ROWS_OF_PI - answers.length - 3;
    const body = this.#wrapBody(width);
    const why = reasons
      .flatMap((reason) => wrap(theme.fg("muted", reason)).slice(0, 3))
      .slice(0, Math.max(1, room - Math.min(body.length, Math.max(LEAST_BODY_ROWS, room >> 1))));
    this.#page = Math.max(LEAST_BODY_ROWS, Math.min(MOST_BODY_ROWS, room - why.length));
    this.#top = Math.max(0, Math.min(this.#top, body.length - this.#page));
    const shown = body.slice(this.#top, this.#top + this.#page);
    const position =
      shown.length < body.length
        ? theme.fg("warning", `↑↓ rows ${this.#top + 1}-${this.#top + shown.length} of ${body.length}`)
        : "";
    const rule = (text: string) => kit.truncateToWidth(text + theme.fg("border", "─".repeat(fullWidth)), fullWidth, "");
    const inside = [...shown, position, ...why, ...answers].map((row) => kit.truncateToWidth(` ${row}`, fullWidth, ""));
    return [rule(`${theme.fg("border", "─")} ${theme.bold(title)} `), ...inside, rule("")];
  }
}

function textField(
  { kit, theme }: Display,
  label: string,
  initial: string,
  done: (text: string | undefined) => void,
): Component {
  const input = new kit.Input();
  input.focused = true;
  // Pasting leaves the cursor at the end.
  input.handleInput(`\x1b[200~${visible(initial)}\x1b[201~`);
  input.onSubmit = done;
  input.onEscape = () => done(undefined);
  return {
    render(width) {
      const rule = theme.fg("border", "─".repeat(width));
      const heading = `${theme.bold(label)} ${theme.fg("dim", "Enter confirms, Esc goes back")}`;
      return [rule, ...kit.wrapTextWithAnsi(heading, width), ...input.render(width), rule];
    },
    handleInput: (data) => input.handleInput(data),
    invalidate: () => input.invalidate(),
  };
}

function show<Value>(
  runtime: Runtime,
  { ui }: Context,
  signal: AbortSignal,
  message: string,
  make: (display: Display, done: (value: Value | undefined) => void) => Component,
) {
  return ui.custom<Value | undefined>(
    (screen, theme, _, done) => {
      const dismiss = () => done(undefined);
      if (signal.aborted) dismiss();
      signal.addEventListener("abort", dismiss);
      const component = make({ kit: runtime.tui, screen, theme }, done);
      return Object.assign(component, { dispose: () => signal.removeEventListener("abort", dismiss) });
    },
    { blocked: { kind: "permission", message } },
  );
}

export function chooseInTerminal<Value>(
  runtime: Runtime,
  context: Context,
  signal: AbortSignal,
  content: Content,
  offers: readonly Offer<Value>[],
) {
  return show<Value>(
    runtime,
    context,
    signal,
    content.title,
    (display, done) => new Dialog(display, content, offers, done),
  );
}

export function terminalPerson(runtime: Runtime, context: Context, signal: AbortSignal): Person {
  return {
    choose: (question) =>
      chooseInTerminal(runtime, context, signal, contentOf(runtime, question, context), offersOf(question)),
    write: (label, initial) =>
      show<string>(runtime, context, signal, label, (display, done) => textField(display, label, initial, done)),
  };
}
