// `/perm why`, `/perm check` and `/perm log`.
import { describeRuling, type Outcome } from "../../gate/outcome.ts";
import { brief, describeDecision } from "../../policy/explain.ts";
import type { Subcommand } from "./subcommand.ts";

const NONE = "No call has been judged in this session yet.";
const LISTED = 15;

function describeCall({ request: { tool, input, origin } }: Outcome, length: number): string {
  if (typeof input.command === "string") return brief(`${origin === "user" ? "!" : ""}${input.command}`, length);
  return brief(`${tool} ${input.pattern ?? input.path ?? ""}`.trimEnd(), length);
}

export const why: Subcommand = {
  description: "Explain the last decision, or number N of /perm log",
  run({ recent }, _, argument) {
    if (recent.length === 0) return NONE;
    const outcome = recent[recent.length - Number(argument || 1)];
    if (!outcome) throw new Error(`Give a number from 1 to ${recent.length}, as /perm log shows them.`);
    const policy = outcome.decision.votes.length > 0 ? `\nThe policy said: ${describeDecision(outcome.decision)}` : "";
    return `${describeCall(outcome, 300)}\nIt was ${describeRuling(outcome.ruling)}.${policy}`;
  },
};

export const check: Subcommand = {
  description: "Show what the policy says to a command, without running it",
  async run(session, context, command) {
    if (command.trim() === "") throw new Error("Give a command: /perm check git status");
    const policy = await session.requirePolicy(context);
    const text = describeDecision(await policy.decide({ tool: "bash", input: { command } }));
    return session.isOn ? text : `${text}\nWicket is off, so it would run anyway.`;
  },
};

export const log: Subcommand = {
  description: "List this session's recent decisions",
  run({ recent, log }) {
    if (recent.length === 0) return NONE;
    const rows = recent.slice(-LISTED).map((outcome, index, { length }) => {
      const ruling = describeRuling({ ...outcome.ruling, review: undefined, problem: undefined });
      return `${String(length - index).padStart(2)}  ${describeCall(outcome, 40).padEnd(41)} ${ruling}`;
    });
    return [...rows, `/perm why N explains one. The whole log is in ${brief(log.folder)}.`].join("\n");
  },
};
