// Logged decisions by day and by who settled them.
import type { Entry } from "../../../history/entries.ts";

export interface Day {
  /** Local midnight. */
  readonly date: Date;
  readonly sources: Map<string, number>;
}

const DAYS_SHOWN = 14;

/** The days up to the newest entry's, quiet ones included. */
export function daysOf(entries: readonly Entry[]): Day[] {
  const logged = entries.flatMap(({ time, source }) => {
    const at = Date.parse(time ?? "");
    return source && !Number.isNaN(at) ? { at, source } : [];
  });
  if (logged.length === 0) return [];
  const newest = new Date(logged.reduce((latest, { at }) => Math.max(latest, at), 0));
  const days = Array.from({ length: DAYS_SHOWN }, (_, index) => ({
    date: new Date(newest.getFullYear(), newest.getMonth(), newest.getDate() + index + 1 - DAYS_SHOWN),
    sources: new Map<string, number>(),
  }));
  for (const { at, source } of logged) {
    const sources = days.findLast(({ date }) => date.getTime() <= at)?.sources;
    sources?.set(source, (sources.get(source) ?? 0) + 1);
  }
  return days;
}
