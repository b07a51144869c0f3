// The box below the editor that shows this session's children.
import { stripVTControlCharacters } from "node:util";
import type { Theme } from "@earendil-works/pi-coding-agent";
import type { Child } from "../../delegation/child.ts";
import { brief } from "../../policy/explain.ts";
import type { Runtime } from "../runtime.ts";
import type { Delegation } from "./delegation.ts";

const KEY = "shepherd";
const STEP_MILLISECONDS = 500;
const PLAIN_WIDTH = 72;
const ROWS_OF_TERMINAL_PER_ROW = 4;
const LOOKS = {
  starting: ["○", "dim"],
  idle: ["○", "dim"],
  working: ["●", "accent"],
  waiting: ["?", "warning"],
  completed: ["✓", "success"],
  blocked: ["!", "warning"],
  failed: ["✗", "error"],
  timed_out: ["✗", "error"],
  cancelled: ["-", "dim"],
  exited: ["-", "dim"],
} as const;

interface Canvas {
  readonly kit: Runtime["tui"];
  readonly width: number;
  readonly mostRows: number;
  readonly paint: Theme["fg"];
  markerFor(child: Child): string;
}

function clockOf(elapsed: number): string {
  return [elapsed / 60_000, (elapsed / 1000) % 60].map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
}

/** A blank stretch that the marker crosses from right to left, if it fits. */
function meadowOf(marker: string, width: number, elapsed: number, kit: Canvas["kit"]): string {
  const way = width - kit.visibleWidth(marker);
  if (way < 0) return " ".repeat(width);
  const behind = Math.floor(elapsed / STEP_MILLISECONDS) % (way + 1);
  return " ".repeat(way - behind) + marker + " ".repeat(behind);
}

function rowOf(child: Child, { kit, width, paint, markerFor }: Canvas): string {
  const { id, label, state, startedAt, end } = child;
  const elapsed = (end?.at ?? Date.now()) - startedAt;
  const [icon, colour] = LOOKS[state];
  const right = paint(colour, state.replace("_", " "));
  const name = label ? `${brief(label, 64)} ${paint("dim", id)}` : id;
  const room = width - 5 - state.length;
  const left = kit.truncateToWidth(`${paint(colour, icon)} ${paint("dim", clockOf(elapsed))} ${name} `, room, "… ");
  const marker = state === "working" ? markerFor(child) : "";
  const middle = meadowOf(marker, Math.max(0, room - kit.visibleWidth(left)), elapsed, kit);
  return `${paint("border", "│")} ${left}${middle} ${right} ${paint("border", "│")}`;
}

function boxOf(children: readonly Child[], canvas: Canvas): string[] {
  const { kit, width, mostRows, paint } = canvas;
  const rule = (start: string, text: string, finish: string) =>
    paint("border", `${kit.truncateToWidth(`${start}─${text && ` ${text} `}${"─".repeat(width)}`, width - 1, "")}`) +
    paint("border", finish);
  const live = children.filter(({ end }) => !end);
  const finished = children.filter(({ end }) => end);
  const counts = [live.length > 0 && `${live.length} active`, finished.length > 0 && `${finished.length} finished`];
  const heading = `Agents: ${counts.filter(Boolean).join(", ")}`;
  const shown = [...live, ...finished.toReversed()].slice(0, mostRows);
  const hints = [
    shown.length < children.length && `${children.length - shown.length} more in /shepherd herd`,
    finished.length > 0 && "/shepherd prune clears the finished",
  ];
  return [
    rule("╭", heading, "╮"),
    ...shown.map((child) => rowOf(child, canvas)),
    rule("╰", hints.filter(Boolean).join("; "), "╯"),
  ].map((row) => kit.truncateToWidth(row, width, ""));
}

export function showWidget(delegation: Delegation): void {
  const { herd, context, session } = delegation;
  if (!context.hasUI) return;
  const { ui, mode } = context;
  const kit = session.runtime.tui;
  const options = { placement: "belowEditor" } as const;
  const markerFor = ({ plan }: Child) => (delegation.settingsIn(plan.cwd).emojiSheep ? "🐑" : "o");
  let shownStates = "";
  let ticker: NodeJS.Timeout | undefined;

  function mount(): void {
    ui.setWidget(
      KEY,
      (screen, theme) => {
        const isMoving = herd.children.some(({ end }) => !end);
        ticker = isMoving ? setInterval(() => screen.requestRender(), STEP_MILLISECONDS).unref() : undefined;
        return {
          render(width) {
            // A dialog needs the rows of a small terminal.
            if (session.gate.dialogs.isOpen) return [];
            const mostRows = Math.floor(screen.terminal.rows / ROWS_OF_TERMINAL_PER_ROW);
            return boxOf(herd.children, { kit, width, mostRows, paint: theme.fg.bind(theme), markerFor });
          },
          invalidate() {},
        };
      },
      options,
    );
  }

  herd.events.on("change", () => {
    const { children } = herd;
    const states = children.map(({ id, state, end }) => [id, state, end?.at]).join();
    if (states === shownStates) return;
    shownStates = states;
    clearInterval(ticker);
    if (session.ended.signal.aborted) return;
    if (children.length === 0) ui.setWidget(KEY, undefined);
    else if (mode === "tui") mount();
    else {
      const lines = boxOf(children, {
        kit,
        width: PLAIN_WIDTH,
        mostRows: Infinity,
        paint: (_, text) => text,
        markerFor,
      });
      ui.setWidget(KEY, lines.map(stripVTControlCharacters), options);
    }
  });
}
