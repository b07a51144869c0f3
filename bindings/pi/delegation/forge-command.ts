// `/forge-agent`.
import { BACKENDS } from "../../delegation/profile-config.ts";
import { describeOutcome } from "../../delegation/task.ts";
import { retained } from "../../delegation/transcript.ts";
import { visible } from "../../policy/explain.ts";
import { formatSelector } from "../../roles/selector.ts";
import type { Context } from "../runtime.ts";
import { type SubcommandOf, Subcommands } from "../subcommands.ts";
import { describeCandidates } from "./forge-tools.ts";
import { askApproval, describeRunSettings, factsOf, fullPrompt, runProfile } from "./profile-run.ts";
import type { Profiles } from "./profiles.ts";

type Subcommand = SubcommandOf<Profiles>;

const USAGE = "Use: /forge-agent backends, or /forge-agent plan|run <profile> [--backend <id>] <task>";
/** The task is the rest of the line as it was typed. */
const REQUEST =
  /^(?:--backend[=\s]+(?<before>\S+)\s+)?(?!--)(?<selector>\S+)\s+(?:--backend[=\s]+(?<after>\S+)\s+)?(?!--backend\b)(?<task>\S.*)$/s;

async function prepare(profiles: Profiles, context: Context, line: string) {
  const { before, after, selector, task } = REQUEST.exec(line.trim())?.groups ?? {};
  if (!selector || !task) throw new Error(USAGE);
  return profiles.prepare(context, await profiles.requireConfig(context), { selector, task, backend: before ?? after });
}

const complete: Subcommand["complete"] = (profiles, context, typed) => {
  const [, start] = /^(\S+\s+)-/.exec(typed) ?? [];
  if (start) return Object.keys(BACKENDS).map((id) => ({ value: `${start}--backend ${id}` }));
  return profiles.enabledIn(context).map((key) => ({ value: formatSelector(key) }));
};

const backends: Subcommand = {
  description: "List the backends, the defaults and the enabled profiles",
  async run(profiles, context) {
    const config = await profiles.requireConfig(context);
    return [
      ...Object.entries(BACKENDS).map(([id, mode]) => `${id}: a fresh pi in ${mode} mode`),
      `Default: ${visible(describeRunSettings(config.settingsFor()))}, at most ${config.maxConcurrent} at once`,
      describeCandidates((await profiles.survey(context, config)).candidates),
    ].join("\n");
  },
};

const plan: Subcommand = {
  description: "Show what a run would send, and send nothing",
  complete,
  async run(profiles, context, line) {
    const prepared = await prepare(profiles, context, line);
    const facts = Object.entries(factsOf(prepared)).map(([name, value]) => visible(`${name}: ${value}`));
    return [retained(fullPrompt(prepared)), "", ...facts, "Nothing was sent."].join("\n");
  },
};

const run: Subcommand = {
  description: "Approve a task, and run it",
  complete,
  async run(profiles, context, line) {
    const { delegation } = profiles;
    const { runtime, gate } = delegation.session;
    if (!context.hasUI) throw new Error("/forge-agent run always asks for approval, and there is nobody to ask.");
    const prepared = await prepare(profiles, context, line);
    const cancel = new AbortController();
    const signal = delegation.signalWith(cancel.signal);
    if (!(await askApproval(delegation, context, signal, prepared)).approved) return "Not run. Nothing was sent.";
    const stopListening = context.ui.onTerminalInput((data) => {
      if (runtime.tui.matchesKey(data, "escape") && !gate.dialogs.isOpen) cancel.abort();
      return undefined;
    });
    const { outcome } = await runProfile(delegation, context, signal, prepared).finally(stopListening);
    return `${prepared.plan.name}: ${outcome.status.replace("_", " ")}\n${describeOutcome(outcome)}`;
  },
};

export const FORGE_AGENT = new Subcommands<Profiles>("forge-agent", {
  help: { description: "Show how to use it", run: () => USAGE },
  backends,
  plan,
  run,
});
