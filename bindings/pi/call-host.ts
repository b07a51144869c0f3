// What the gate gets from Pi for one call.
import type { Host } from "../gate/gate.ts";
import type { Request } from "../gate/outcome.ts";
import type { Policy } from "../policy/policy.ts";
import { remotePerson } from "./dialog/remote.ts";
import { terminalPerson } from "./dialog/terminal.ts";
import type { Context } from "./runtime.ts";
import type { Session } from "./session.ts";

/** Its parts are made on demand, since most calls need only the policy. */
export class CallHost implements Host {
  private readonly session: Session;
  private readonly context: Context;
  private readonly atStart: Policy;
  /** The agent's turn that made the call. A command of the user's belongs to none. */
  private readonly turn: AbortController | undefined;
  private combined: AbortSignal | undefined;

  constructor(session: Session, context: Context, policy: Policy, turn: AbortController | undefined) {
    this.turn = turn;
    this.session = session;
    this.context = context;
    this.atStart = policy;
  }

  get policy() {
    return this.session.policy.current ?? this.atStart;
  }

  get mayGrant() {
    const { isFromFiles, isSubagent } = this.session.policy;
    const { sessionGrants, subagentPolicy } = this.policy.settings;
    return (
      isFromFiles &&
      sessionGrants.enabled &&
      (!isSubagent || !subagentPolicy.enabled || subagentPolicy.allowSessionGrants)
    );
  }

  get models() {
    return this.session.modelsIn(this.context);
  }

  get person() {
    if (!this.context.hasUI) return undefined;
    this.session.showStatus(this.context);
    const personIn = this.context.mode === "tui" ? terminalPerson : remotePerson;
    return personIn(this.session.runtime, this.context, this.signal);
  }

  /** Pi's own signal is that of whichever run is under way, and a script can end without waiting for its calls. */
  get signal() {
    const turn = this.turn;
    this.combined ??= turn
      ? AbortSignal.any([turn.signal, this.context.signal ?? []].flat())
      : this.session.ended.signal;
    return this.combined;
  }

  editableConfigs() {
    return this.session.policy.editable(this.context);
  }

  logPrompt({ id }: Request, prompt: string): void {
    const { debugLog, auditLog } = this.policy.settings;
    if (debugLog && auditLog.enabled) this.session.log.append({ id, reviewerPrompt: prompt });
  }
}
