// A replay and its suggestions in words.
import { ACTIONS } from "../kernel/lattice.ts";
import { counted, visible } from "../policy/explain.ts";
import type { History } from "./history.ts";
import type { Changes, Replay, Shares } from "./replay.ts";
import type { Suggestion, Suggestions } from "./suggest.ts";

const column = (count: number): string => String(count).padStart(9);

export function percent(part: number, whole: number): string {
  return `${((100 * part) / (whole || 1)).toFixed(1)}%`;
}

function shareLines({ calls, actions, draftActions }: Replay): string[] {
  const columns = [actions, draftActions ?? []].flat() as Shares[];
  const rows = ACTIONS.map((action) => {
    const cells = columns.map((shares) => column(shares[action]) + percent(shares[action], calls).padStart(8));
    return `  ${action.padEnd(6)}${cells.join("")}`;
  });
  return draftActions ? ["today".padStart(25) + "draft".padStart(17), ...rows] : rows;
}

function changeLines(title: string, { total, top }: Changes): string[] {
  const rest = top.reduce((left, { count }) => left - count, total);
  return [
    `\n${title}: ${counted(total, "call")}`,
    ...top.flatMap(({ count, from, to, call, reason }) => [
      `${column(count)}  ${from} -> ${to}  ${call}`,
      `${" ".repeat(13)}${reason}`,
    ]),
    ...(rest > 0 ? [`${column(rest)}  more`] : []),
  ];
}

export function describeReplay(replay: Replay): string {
  const { calls, incomplete, causes, draftActions, looser, stricter } = replay;
  const lines = [`${counted(calls, "call")}${incomplete > 0 ? `, without ${incomplete} whose input is missing` : ""}`];
  lines.push(...shareLines(replay));
  const since = draftActions ? "under the draft" : "than when logged";
  if (draftActions || looser.total + stricter.total > 0)
    lines.push(...changeLines(`Looser ${since}`, looser), ...changeLines(`Stricter ${since}`, stricter));
  if (causes.length > 0) lines.push("\nTop causes of review and ask");
  return [...lines, ...causes.map(({ count, cause }) => `${column(count)}  ${cause}`)].join("\n");
}

function describeRule({ surface, text }: Suggestion): string {
  return visible(`${surface}: ${text}`);
}

export function describeOffer(rule: Suggestion): string {
  const { saves, savesAlone, example } = rule;
  const shared = saves > savesAlone ? `, ${saves - savesAlone} of them together with other rules` : "";
  return `${describeRule(rule)}\n  It saves ${counted(saves, "interruption")}${shared}, such as: ${example}`;
}

export function describeSuggestions({ calls, interruptions, saved, rules }: Suggestions): string {
  const found = `Of ${counted(calls, "call")}, ${interruptions} went to review or to you.`;
  if (rules.length === 0) return `${found} There is no rule to suggest.`;
  return [
    `${found} ${counted(rules.length, "allow rule")} would have saved ${saved} (${percent(saved, interruptions)}):`,
    ...rules.map((rule) => `${column(rule.saves)}  ${describeRule(rule)}`),
  ].join("\n");
}

export function describeBadLines({ problems, badLines }: History): string[] {
  const named = problems.map(({ file, line, message }) => visible(`${file}:${line}: ${message}`));
  return badLines === 0 ? [] : [...named, `Left out ${counted(badLines, "bad line")}.`];
}
