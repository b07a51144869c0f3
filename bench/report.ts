// Lays out timings as tables.
import { cpus } from "node:os";
import type { Gate } from "./gates.ts";
import type { Timing } from "./measure.ts";

export interface Row extends Timing {
  gate: Gate;
}

const STATISTICS = ["median", "mean", "p99"] as const;

export const MACHINE = `${cpus().length} x ${cpus()[0]?.model}`;

/** Gives the lines of one table: a label on the left, and cells flush right. */
export function columns(labelWidth: number, cellWidth: number, indent = "") {
  return (label: string, cells: readonly (string | number)[]): string =>
    indent + label.padEnd(labelWidth) + cells.map((cell) => String(cell).padStart(cellWidth)).join("");
}

const line = columns(24, 12, "  ");

function timingLine(row: Row): string {
  const times = STATISTICS.map((statistic) => `${row[statistic].toFixed(1)} µs`);
  return line(row.gate.name, [...times, `${(row.blockedShare * 100).toFixed(1)}%`]);
}

/** Each statistic is compared with whichever peer is faster at that one. */
function ratioLines(rows: Row[]): string[] {
  const wicket = rows.find(({ gate }) => gate.role === "wicket");
  const peers = rows.filter(({ gate }) => gate.role === "peer");
  if (!wicket || peers.length === 0) return [];
  const ratios = STATISTICS.map((statistic) => Math.min(...peers.map((peer) => peer[statistic])) / wicket[statistic]);
  const cells = ratios.map((ratio) => `${ratio.toFixed(1)}x`);
  return [line("faster peer / wicket", cells)];
}

export function table(title: string, rows: Row[]): string {
  return [title, line("gate", [...STATISTICS, "blocked"]), ...rows.map(timingLine), ...ratioLines(rows)].join("\n");
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}
