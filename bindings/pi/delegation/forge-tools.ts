// `forge_subagent` and `forge_subagent_profiles`.
import * as z from "zod/mini";
import { BACKEND_CHOICE } from "../../delegation/profile-config.ts";
import { describeDuration } from "../../delegation/task.ts";
import { described } from "../../policy/config/schema.ts";
import { brief, describeDiagnostic } from "../../policy/explain.ts";
import { formatModel } from "../../roles/profile/schema.ts";
import { nonBlank, optional } from "../../roles/resource.ts";
import { formatSelector } from "../../roles/selector.ts";
import type { Context } from "../runtime.ts";
import { ProfileCall } from "./profile-call.ts";
import { describeRunSettings } from "./profile-run.ts";
import { type Candidate, type Profiles, UNTRUSTED } from "./profiles.ts";
import { type Reply, tool } from "./tool.ts";

const INVOKE = "forge_subagent";
const MOST_SUMMARISED = 8;
const LONGEST_SUMMARY = 1000;
const SELECTORS = "A bare ID means the project's profile if there is one; global:ID and project:ID are exact.";
const DESCRIPTION = `Hand a task to a read-only child agent that runs one of the user's profiles, and wait for its report. Several calls run in parallel. ${SELECTORS} forge_subagent_profiles lists them.`;

const invocationSchema = z.object({
  profileId: described(z.string(), SELECTORS),
  task: described(nonBlank, "All that it needs to know. It sees nothing of your conversation."),
  backend: optional(z.string(), `${BACKEND_CHOICE}. Default: as configured.`),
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
  return tool(INVOKE, description, invocationSchema, (request, call) => new ProfileCall(profiles, request, call).run());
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
