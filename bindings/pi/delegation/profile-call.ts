// One call of `forge_subagent`, from its request to its report. Each update holds all that is known by then.
import type { Child } from "../../delegation/child.ts";
import type { ProfileConfig } from "../../delegation/profile-config.ts";
import { describeOutcome, RECORDED_ENDINGS } from "../../delegation/task.ts";
import { askApproval, runProfile } from "./profile-run.ts";
import type { Prepared, Profiles } from "./profiles.ts";
import type { Invocation, Reply } from "./tool.ts";

interface Request {
  readonly profileId: string;
  readonly task: string;
  readonly backend?: string | undefined;
}

type Stage = "preparing" | "prepared" | "awaiting-approval" | "running";
type Ending = (typeof RECORDED_ENDINGS)[keyof typeof RECORDED_ENDINGS];

function requireConfiguredBackend(config: ProfileConfig, { key, backend }: Prepared): void {
  const { id } = config.settingsFor(key).backend;
  if (id !== backend.id) throw new Error(`A run without approval must use the configured backend, ${id}.`);
}

export class ProfileCall {
  readonly #profiles: Profiles;
  readonly #request: Request;
  readonly #call: Invocation;
  readonly #signal: AbortSignal;
  readonly #approval = { required: true, approved: false, viewedFullPrompt: false, source: "none" };
  readonly #details: Record<string, unknown>;
  #shownProgress: string | undefined;

  constructor(profiles: Profiles, request: Request, call: Invocation) {
    const { profileId, task } = request;
    this.#profiles = profiles;
    this.#request = request;
    this.#call = call;
    this.#signal = profiles.delegation.signalWith(call.signal);
    this.#details = { profileId, task, approval: this.#approval, diagnostics: [], progress: [] };
  }

  async run(): Promise<Reply> {
    try {
      this.#update("preparing", "Preparing.");
      const config = await this.#profiles.requireConfig(this.#call.context);
      const prepared = await this.#prepare(config);
      const refusal = await this.#seekApproval(config, prepared);
      return refusal ? this.#reply("cancelled", `Not run: ${refusal}`) : await this.#runChild(prepared);
    } catch (error) {
      return this.#reply(this.#signal.aborted ? "cancelled" : "failed", (error as Error).message);
    }
  }

  #update(status: Stage, text: string): void {
    this.#call.update({ text, details: { ...this.#details, status }, isError: false });
  }

  #reply(status: Ending, text: string): Reply {
    return { text, details: { ...this.#details, status }, isError: status !== "completed" };
  }

  async #prepare(config: ProfileConfig): Promise<Prepared> {
    const { profileId: selector, task, backend } = this.#request;
    const prepared = await this.#profiles.prepare(this.#call.context, config, { selector, task, backend });
    const { prompt: _, ...plan } = prepared.plan;
    Object.assign(this.#details, {
      profileId: plan.name,
      diagnostics: prepared.warnings,
      plan: { ...plan, promptStack: prepared.stack, backend: prepared.backend, timeout: prepared.timeout },
    });
    this.#update("prepared", "Prepared.");
    return prepared;
  }

  /** Returns why the plan may not run, unless it may. */
  async #seekApproval(config: ProfileConfig, prepared: Prepared): Promise<string | undefined> {
    const { context } = this.#call;
    if (config.isUnattended) {
      requireConfiguredBackend(config, prepared);
      Object.assign(this.#approval, { required: false, approved: true, source: "unattended-config" });
      return undefined;
    }
    if (!context.hasUI) return "it needs the user's approval, and there is nobody to ask.";
    this.#update("awaiting-approval", "Waiting for the user's approval.");
    const answer = await askApproval(this.#profiles.delegation, context, this.#signal, prepared);
    Object.assign(this.#approval, answer, { source: "human" });
    return answer.approved ? undefined : "the user did not approve it. Do not try another way.";
  }

  async #runChild(prepared: Prepared): Promise<Reply> {
    const { delegation } = this.#profiles;
    const onChange = (child: Child) => this.#showProgress(child);
    const { outcome, child } = await runProfile(delegation, this.#call.context, this.#signal, prepared, onChange);
    const { transcript } = child;
    Object.assign(this.#details, {
      progress: transcript.progress,
      response: outcome.report,
      report: { transcript: transcript.text, truncated: transcript.isCut },
    });
    const source = outcome.status === "timed_out" ? `\n\nThe timeout's source: ${prepared.timeout.source}.` : "";
    return this.#reply(RECORDED_ENDINGS[outcome.status], describeOutcome(outcome) + source);
  }

  #showProgress({ transcript: { progress } }: Child): void {
    const latest = progress.at(-1) ?? "Running.";
    this.#details.progress = [...progress];
    if (latest !== this.#shownProgress) this.#update("running", latest);
    this.#shownProgress = latest;
  }
}
