// Children, tasks and agents in words, for the model and for the user alike.
import type { Agent } from "../../delegation/agent-file.ts";
import type { Child } from "../../delegation/child.ts";
import { describeOutcome, type Task } from "../../delegation/task.ts";
import { brief, visible } from "../../policy/explain.ts";
import type { Line } from "../dialog/subject.ts";

const LONGEST_READING = 50_000;

/** A dialog's body: a line for each fact, and then a longer text. */
export function factLines(facts: Readonly<Record<string, string>>, text: string): Line[] {
  const width = Math.max(0, ...Object.keys(facts).map(({ length }) => length));
  const rows = Object.entries(facts).map(
    ([name, value]): Line => [
      { text: `${name.padEnd(width)}  `, tone: "faint" },
      { text: visible(value), tone: "plain" },
    ],
  );
  const lines = text
    .split(/\r?\n/)
    .map((line): Line => (line ? [{ text: visible(line.replaceAll("\t", "  ")), tone: "plain" }] : []));
  return rows.length > 0 ? [...rows, [], ...lines] : lines;
}

export function describeAgents({ agents, isWithheld }: { agents: readonly Agent[]; isWithheld: boolean }): string {
  const rows = agents.map(({ name, source, description }) => `${brief(name)} (${source}): ${brief(description, 400)}`);
  return [
    rows.join("\n") || "There are no agents.",
    isWithheld ? "The project's agents are left out, because it is not trusted." : [],
  ]
    .flat()
    .join("\n");
}

export function childFacts({ id, label, plan, state, task }: Child) {
  return { id, agent: plan.name, label, state, cwd: plan.cwd, taskId: task?.id, taskState: task?.state };
}

export function describeChild({ id, label, state, task, end }: Child): string {
  const latest = task ? `${task.id} ${task.state}` : end?.cause;
  return `${id}${label ? ` "${brief(label)}"` : ""}: ${state}${latest ? `; ${latest}` : ""}`;
}

export function describeHerd(children: readonly Child[]): string {
  return children.map(describeChild).join("\n") || "No child agent is running.";
}

export function taskFacts({ id, childId, state, outcome }: Task) {
  return { taskId: id, agentId: childId, state, report: outcome?.report, problem: outcome?.problem };
}

export function describeTask({ id, childId, state, outcome, question }: Task): string {
  const heading = `${id} of ${childId}: ${state}`;
  if (outcome) return `${heading}\n${describeOutcome(outcome)}`;
  if (!question) return heading;
  return `${heading} for ${question.askedBy === "child" ? "your" : "its"} reply to ${question.id}\n${question.text}`;
}

export function latestLines({ transcript }: Child, lines = 40): string {
  return transcript.text.slice(-LONGEST_READING).split("\n").slice(-lines).join("\n") || "It has said nothing yet.";
}
