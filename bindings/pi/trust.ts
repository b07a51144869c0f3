// Whether the user agreed to a project's own files. Pi calls a project trusted also where it never had to ask.
import { brief } from "../policy/explain.ts";
import { readConsent, saveConsent } from "../scope/consent.ts";
import { type Context, type Runtime, tell } from "./runtime.ts";
import type { Subagents } from "./subagents.ts";

/** By directory, for the life of the process: Pi decides once, and does not ask about files that appear later. */
const decidedByPi = new Map<string, boolean>();

export class ProjectTrust {
  readonly #agent: Runtime["agent"];
  readonly #subagents: Subagents;
  #asking: Promise<boolean> | undefined;

  constructor({ agent }: Runtime, subagents: Subagents) {
    this.#subagents = subagents;
    this.#agent = agent;
  }

  /** Call this when a session starts, before its agent can add files. */
  wasDecidedByPi(cwd: string): boolean {
    if (!decidedByPi.has(cwd)) decidedByPi.set(cwd, this.#agent.hasTrustRequiringProjectResources(cwd));
    return decidedByPi.get(cwd) === true;
  }

  /** Undefined while nobody has been asked. */
  decision(context: Context): boolean | undefined {
    const { cwd } = context;
    const { parseArgs } = this.#agent;
    if (!context.isProjectTrusted()) return false;
    // Pi trusts the project of a session that an extension starts, whatever the user said.
    const { parent } = this.#subagents;
    if (parent) return parent.cwd === cwd && parent.trustsProject;
    if (this.wasDecidedByPi(cwd) || parseArgs(process.argv.slice(2)).projectTrustOverride) return true;
    return this.saved(cwd);
  }

  /** What the user has told Pi or Wicket about any directory. */
  saved(directory: string): boolean | undefined {
    const { ProjectTrustStore, getAgentDir } = this.#agent;
    return new ProjectTrustStore(getAgentDir()).get(directory) ?? readConsent(getAgentDir(), directory);
  }

  /** Asks at most once. `holds` says what the project has, as in "a Wicket config, which can allow calls". */
  async ask(context: Context, holds: string, signal?: AbortSignal): Promise<boolean> {
    const known = this.decision(context);
    if (known !== undefined || !context.hasUI) return known ?? false;
    this.#asking ??= this.#put(context, holds, signal);
    return this.#asking;
  }

  /** Keeps the user's answer. Their creating a project's first file through Wicket counts as a yes. */
  remember(context: Context, answer: boolean): void {
    try {
      saveConsent(this.#agent.getAgentDir(), context.cwd, answer);
    } catch (error) {
      tell(context, `Wicket could not save your answer about this project: ${(error as Error).message}`, "warning");
    }
  }

  async #put(context: Context, holds: string, signal: AbortSignal | undefined): Promise<boolean> {
    const [yes, no] = ["Yes, trust this project", "No, ignore its files"];
    const answer = await context.ui.select(`${brief(context.cwd)} holds ${holds}. Use its files?`, [no, yes], {
      signal,
    });
    if (answer !== undefined) this.remember(context, answer === yes);
    return answer === yes;
  }
}
