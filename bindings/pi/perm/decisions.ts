// `/perm why`, `/perm check` and `/perm log`.
import { type Outcome, objects } from "../../gate/outcome.ts";
import { describeRuling } from "../../gate/wording.ts";
import type { Decision } from "../../policy/decision.ts";
import { brief, counted, describeDecision } from "../../policy/explain.ts";
import { shortPath } from "../runtime.ts";
import type { Subcommand } from "./subcommand.ts";

const NONE = "No call has been judged in this session yet.";
const LISTED = 15;
const MOST_VOTES = 7;

function describeCall({ request: { tool, input, origin, child } }: Outcome, length: number): string {
  const maker = child ? `${child}: ` : origin === "user" ? "!" : "";
  if (typeof input.command === "string") return brief(`${maker}${input.command}`, length);
  return brief(`${maker}${tool} ${input.pattern ?? input.path ?? ""}`.trimEnd(), length);
}

/** A long list would push what matters off the screen, so then only the objections are shown. */
function summary(decision: Decision): string {
  const { votes } = decision;
  const telling = votes.length > MOST_VOTES && votes.some(objects) ? votes.filter(objects) : votes;
  const shown = telling.slice(0, MOST_VOTES);
  const rest = shown.length < votes.length ? `\n  and ${counted(votes.length - shown.length, "more part")}` : "";
  return describeDecision({ ...decision, votes: shown }) + rest;
}

export const why: Subcommand = {
  description: "Explain the last decision, or number N",
  run({ recent }, _, argument) {
    if (recent.length === 0) return NONE;
    const outcome = recent[recent.length - Number(argument || 1)];
    if (!outcome) throw new Error(`Give a number from 1 to ${recent.length}, as /perm log shows them.`);
    const policy = outcome.decision.votes.length > 0 ? `\nThe policy said: ${summary(outcome.decision)}` : "";
    return `${describeCall(outcome, 300)}\nIt was ${describeRuling(outcome.ruling)}.${policy}`;
  },
};

export const check: Subcommand = {
  description: "Try a command without running it",
  async run(session, context, command) {
    if (command.trim() === "") throw new Error("Give a command: /perm check git status");
    const policy = await session.requirePolicy(context);
    const text = summary(await policy.decide({ tool: "bash", input: { command } }));
    return session.isOn ? text : `${text}\nWicket is off, so it would run anyway.`;
  },
};

export const log: Subcommand = {
  description: "List this session's recent decisions",
  run({ recent, log }, context) {
    if (recent.length === 0) return NONE;
    const rows = recent.slice(-LISTED).map((outcome, index, { length }) => {
      const { allowed, source } = outcome.ruling;
      const number = String(length - index).padStart(2);
      return `${number}  ${allowed ? "allowed" : "blocked"}  ${source.padEnd(15)}  ${brief(describeCall(outcome, 46), 46)}`;
    });
    return [...rows, `/perm why N explains one. The whole log is in ${shortPath(context, log.folder)}.`].join("\n");
  },
};
