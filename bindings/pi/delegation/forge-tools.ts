// `forge_subagent` and `forge_subagent_profiles`.
import * as z from "zod/mini";
import { BACKENDS, type ProfileConfig } from "../../delegation/profile-config.ts";
import { describeDuration, describeOutcome } from "../../delegation/task.ts";
import { described } from "../../policy/config/schema.ts";
import { brief, describeDiagnostic } from "../../policy/explain.ts";
import { formatModel } from "../../roles/profile/schema.ts";
import { nonBlank, optional } from "../../roles/resource.ts";
import { formatSelector } from "../../roles/selector.ts";
import type { Context } from "../runtime.ts";
import { askApproval, describeRunSettings, runProfile } from "./profile-run.ts";
import { type Candidate, type Prepared, type Profiles, UNTRUSTED } from "./profiles.ts";
import { type Reply, tool } from "./tool.ts";

const INVOKE = "forge_subagent";
const MOST_SUMMARISED = 8;
const LONGEST_SUMMARY = 1000;
const SELECTORS = "A bare ID means the project's profile if there is one; global:ID and project:ID are exact.";
const DESCRIPTION = `Hand a task to a read-only child agent that runs one of the user's profiles, and wait for its report. Several calls run in parallel. ${SELECTORS} forge_subagent_profiles lists them.`;

const invocationSchema = z.object({
  profileId: described(z.string(), SELECTORS),
  task: described(nonBlank, "All that it needs to know. It sees nothing of your conversation."),
  backend: optional(z.string(), `${Object.keys(BACKENDS).join(" or ")}. Default: as configured.`),
});

function describeSetup({ profile: { definition } }: Candidate): string {
  return definition
    ? `${brief(formatModel(definition.model), 80)}, ${definition.thinkingLevel}, stack ${brief(definition.promptStack ?? "none", 80)}`
    : "unreadable";
}

export function describeCandidates(candidates: readonly Candidate[]): string {
  const rows = candidates.map((candidate) => {
    const { profile, ready, problems } = candidate;
    const about = [profile.definition?.name ?? [], profile.definition?.description ?? []].flat().join(": ");
    const lines = [about, describeSetup(candidate), describeRunSettings(candidate), ...problems].filter(Boolean);
    return [
      `${formatSelector(profile.key)}: ${ready ? "ready" : "unavailable"}`,
      ...lines.map((line) => `  ${brief(line, 400)}`),
    ].join("\n");
  });
  return rows.join("\n") || "No profile is enabled for delegation.";
}

/** It rides in every request, so it is bounded. */
function summaryOf(candidates: readonly Candidate[]): string {
  const rows = candidates.slice(0, MOST_SUMMARISED).map((candidate) => {
    const { profile, backend, timeout, problems } = candidate;
    const problem = problems[0] ? `; unavailable: ${brief(problems[0].replace(/^.*?: error: /, ""), 120)}` : "";
    return `- ${formatSelector(profile.key)}: ${describeSetup(candidate)}, ${brief(backend.id, 40)}, ${describeDuration(timeout.milliseconds)}${problem}`;
  });
  for (; ; rows.pop()) {
    const rest = candidates.length - rows.length;
    const summary = ["Enabled profiles:", ...rows, ...(rest > 0 ? [`and ${rest} more`] : [])].join("\n");
    if (summary.length <= LONGEST_SUMMARY) return summary;
  }
}

async function catalogue(profiles: Profiles, context: Context): Promise<Reply> {
  const { session } = profiles.delegation;
  const config = await profiles.config(context);
  if (!config)
    return { text: UNTRUSTED, details: { status: "disabled", invocationToolAvailable: false, profiles: [] } };
  const { candidates } = await profiles.survey(context, config);
  const { backend: defaultBackend, timeout } = config.settingsFor();
  const invocationToolAvailable =
    session.runtime.pi.getActiveTools().includes(INVOKE) && !session.stackDenial?.(INVOKE);
  const configWarnings = config.diagnostics.map(describeDiagnostic);
  const listed = candidates.map(({ profile: { key, definition }, backend, timeout, ready, problems, warnings }) => {
    const { name, description, model, thinkingLevel, promptStack } = definition ?? {};
    const status = ready ? "ready" : "unavailable";
    return {
      id: formatSelector(key),
      name,
      description,
      model,
      thinkingLevel,
      promptStack,
      backend,
      timeout,
      status,
      diagnostics: [...problems, ...warnings],
    };
  });
  const lines = [
    describeCandidates(candidates),
    SELECTORS,
    config.isUnattended ? "Runs need no approval." : "The user approves each run.",
    invocationToolAvailable ? [] : `The tool policy does not let you call ${INVOKE}.`,
    configWarnings,
  ];
  const approvalMode = config.isUnattended ? "unattended-config" : "interactive";
  return {
    text: lines.flat().join("\n"),
    details: {
      status: "completed",
      invocationToolAvailable,
      approvalMode,
      defaultBackend,
      timeout,
      configWarnings,
      profiles: listed,
    },
  };
}

function invocation(profiles: Profiles, description: string) {
  const { delegation } = profiles;
  return tool(
    INVOKE,
    description,
    invocationSchema,
    async ({ profileId, task, backend }, { context, update, ...call }) => {
      const signal = delegation.signalWith(call.signal);
      const approval = { required: true, approved: false, viewedFullPrompt: false, source: "none" };
      const details: Record<string, unknown> = { profileId, task, approval, diagnostics: [], progress: [] };
      const at = (status: string, text: string): Reply => ({
        text,
        details: { ...details, status },
        isError: /failed|cancelled|timed/.test(status),
      });
      try {
        update(at("preparing", "Preparing."));
        const config = await profiles.requireConfig(context);
        const prepared = await profiles.prepare(context, config, { selector: profileId, task, backend });
        const { prompt: _, ...plan } = prepared.plan;
        Object.assign(details, {
          profileId: plan.name,
          diagnostics: prepared.warnings,
          plan: { ...plan, promptStack: prepared.stack, backend: prepared.backend, timeout: prepared.timeout },
        });
        update(at("prepared", "Prepared."));
        if (config.isUnattended) {
          requireConfiguredBackend(config, prepared);
          Object.assign(approval, { required: false, approved: true, source: "unattended-config" });
        } else {
          if (!context.hasUI)
            return at("cancelled", "Not run: it needs the user's approval, and there is nobody to ask.");
          update(at("awaiting-approval", "Waiting for the user's approval."));
          Object.assign(approval, await askApproval(delegation, context, signal, prepared), { source: "human" });
          if (!approval.approved)
            return at("cancelled", "Not run: the user did not approve it. Do not try another way.");
        }
        let shown: string | undefined;
        const { outcome, child } = await runProfile(
          delegation,
          context,
          signal,
          prepared,
          ({ transcript: { progress } }) => {
            const latest = progress.at(-1) ?? "Running.";
            details.progress = [...progress];
            if (latest !== shown) update(at("running", latest));
            shown = latest;
          },
        );
        const { transcript } = child;
        Object.assign(details, {
          progress: transcript.progress,
          response: outcome.report,
          report: { transcript: transcript.text, truncated: transcript.isCut },
        });
        const source = outcome.status === "timed_out" ? `\n\nThe timeout's source: ${prepared.timeout.source}.` : "";
        return at(
          outcome.status.replace("timed_out", "timed-out").replace("blocked", "failed"),
          describeOutcome(outcome) + source,
        );
      } catch (error) {
        return at(signal.aborted ? "cancelled" : "failed", (error as Error).message);
      }
    },
  );
}

function requireConfiguredBackend(config: ProfileConfig, { key, backend }: Prepared): void {
  const { id } = config.settingsFor(key).backend;
  if (id !== backend.id) throw new Error(`A run without approval must use the configured backend, ${id}.`);
}

export class ForgeTools {
  readonly #profiles: Profiles;
  #description: string | undefined;

  constructor(profiles: Profiles) {
    this.#profiles = profiles;
  }

  /** The tools appear with the first enabled profile, and the summary then follows the files. */
  async offer(context: Context, mayAsk: boolean): Promise<void> {
    const profiles = this.#profiles;
    const { pi } = profiles.delegation.session.runtime;
    if (!mayAsk && profiles.trustIn(context) === undefined) return;
    const config = await profiles.config(context);
    if (this.#description === undefined) {
      // In a project that is not trusted, the tools are there to say why the user's own profiles do not run.
      if (profiles.enabledIn(context).length === 0) return;
      const description = `List the profiles that ${INVOKE} can run, and whether each is ready. It sends nothing anywhere.`;
      pi.registerTool(
        tool("forge_subagent_profiles", description, z.object({}), (_, call) => catalogue(profiles, call.context)),
      );
    }
    const summary = config?.hasSummary ? summaryOf((await profiles.survey(context, config)).candidates) : [];
    const description = [DESCRIPTION, summary].flat().join("\n\n");
    if (description !== this.#description) pi.registerTool(invocation(profiles, description));
    this.#description = description;
  }
}
