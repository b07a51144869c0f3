// Applies a profile once: all of it, or none.
import { messageOf } from "../result.ts";
import { formatSelector } from "../selector.ts";
import type { Ready } from "./preflight.ts";
import { formatModel, type ModelName, type ThinkingLevel } from "./schema.ts";

/** The three things that a profile sets. */
export interface Setup {
  readonly model: ModelName | undefined;
  readonly thinkingLevel: ThinkingLevel;
  /** A qualified selector. */
  readonly promptStack: string | null;
}

export interface Agent {
  readonly setup: Setup;
  setModel(model: ModelName): Promise<unknown>;
  setThinkingLevel(level: ThinkingLevel): void;
  setStack(selector: string | null): void;
}

export interface Comparison {
  readonly field: string;
  readonly from: string;
  readonly to: string;
}

export function setupOf({ profile: { definition }, stack }: Ready): Setup & { readonly model: ModelName } {
  const { model, thinkingLevel } = definition;
  return { model, thinkingLevel, promptStack: stack ? formatSelector(stack.key) : null };
}

export function compareSetups(from: Setup, to: Setup): Comparison[] {
  const modelOf = ({ model }: Setup) => (model ? formatModel(model) : "none");
  return [
    { field: "model", from: modelOf(from), to: modelOf(to) },
    { field: "thinking", from: from.thinkingLevel, to: to.thinkingLevel },
    { field: "stack", from: from.promptStack ?? "none", to: to.promptStack ?? "none" },
  ];
}

/** Pi may refuse or adjust a value without a word, so the result is read back. */
function shortfall(agent: Agent, wanted: Setup): string {
  return compareSetups(agent.setup, wanted)
    .flatMap(({ field, from, to }) => (from === to ? [] : `the ${field} is ${from}, not ${to}`))
    .join("; ");
}

function stepsTo(agent: Agent, { model, thinkingLevel, promptStack }: Setup): (() => unknown)[] {
  return [
    () => model && agent.setModel(model),
    () => agent.setThinkingLevel(thinkingLevel),
    () => agent.setStack(promptStack),
  ];
}

/** Throws after putting back what it changed. */
export async function applySetup(agent: Agent, wanted: Setup): Promise<void> {
  const before = agent.setup;
  try {
    for (const [index, step] of stepsTo(agent, wanted).entries()) {
      await step();
      const { field, from, to } = compareSetups(agent.setup, wanted)[index] as Comparison;
      if (from !== to) throw new Error(`Pi set the ${field} to ${from}, not ${to}`);
    }
  } catch (error) {
    for (const [index, step] of stepsTo(agent, before).entries()) {
      const { from, to } = compareSetups(agent.setup, before)[index] as Comparison;
      // One step that fails must not stop the others; what is left wrong is reported below.
      if (from !== to) await (async () => step())().catch(() => {});
    }
    const left = shortfall(agent, before);
    const state = left ? `It could not all be undone: ${left}.` : "Model, thinking level and stack are as they were.";
    throw new Error(`${messageOf(error).replace(/\.$/, "")}. ${state}`);
  }
}
