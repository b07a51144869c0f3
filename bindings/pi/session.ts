// The gate's state in one Pi session, and the way of one call through it.
import { auditEntry } from "../gate/audit/entry.ts";
import { AuditLog } from "../gate/audit/log.ts";
import { Gate, NO_MODEL } from "../gate/gate.ts";
import { NO_DECISION, type Outcome, type Request } from "../gate/outcome.ts";
import type { Models } from "../gate/review/models.ts";
import type { Decision } from "../policy/decision.ts";
import { counted } from "../policy/explain.ts";
import type { Policy } from "../policy/policy.ts";
import { logFolder } from "../scope/locations.ts";
import { CallHost } from "./call-host.ts";
import { LivePolicy } from "./live-policy.ts";
import { modelsIn } from "./models.ts";
import { Neighbours } from "./neighbours.ts";
import { markIfPrivate } from "./private-calls.ts";
import { type Context, type Runtime, tell } from "./runtime.ts";
import { Subagents } from "./subagents.ts";
import { ProjectTrust } from "./trust.ts";

const MOST_RECENT = 50;

export class Session {
  readonly runtime: Runtime;
  readonly gate: Gate;
  readonly trust: ProjectTrust;
  readonly policy: LivePolicy;
  readonly log: AuditLog;
  readonly subagents: Subagents;
  readonly neighbours: Neighbours;
  readonly ended = new AbortController();
  /** The latest calls, oldest first. */
  readonly recent: Outcome[];
  /** Set by `/perm on` and `/perm off`. */
  override: boolean | undefined;
  hasFlag = false;
  /** The selected prompt stack's denial of a tool, once stacks are loaded. */
  stackDenial: ((tool: string) => Decision | undefined) | undefined;
  /** The latest one, for what happens outside any event. */
  context: Context | undefined;
  /** Other extensions may speak before there is a UI to pass it on. */
  readonly #earlyWarnings: string[] = [];
  #hasPointedToSetup = false;
  #turn = new AbortController();

  /** A child's session has a policy and a memory of its own, and shares the rest with its parent. */
  constructor(runtime: Runtime, child?: { parent: Session; policy: LivePolicy }) {
    const parent = child?.parent;
    const warn = (message: string) =>
      this.context ? tell(this.context, message, "warning") : this.#earlyWarnings.push(message);
    this.runtime = runtime;
    this.subagents =
      parent?.subagents ??
      new Subagents(runtime, (context) => ({
        isOn: this.isOn,
        cwd: context.cwd,
        trustsProject: this.trust.decision(context),
        configs: this.policy.workspace?.configs,
        stackDenial: (tool) => this.#exclusionOf(tool),
      }));
    this.gate = new Gate(parent?.gate.dialogs);
    this.recent = parent?.recent ?? [];
    this.trust = parent?.trust ?? new ProjectTrust(runtime, this.subagents);
    this.policy = child?.policy ?? new LivePolicy(runtime, this.trust);
    this.log = parent?.log ?? new AuditLog(logFolder(runtime.agent.getAgentDir()), warn);
    this.neighbours = parent?.neighbours ?? new Neighbours(runtime, warn);
  }

  /** Without a policy there is no word that the gate is off. */
  get isOn(): boolean {
    return this.override ?? (this.hasFlag || (this.policy.current?.settings.enabled ?? true));
  }

  /** Reads the config again. */
  async refresh(context: Context): Promise<Policy | undefined> {
    this.context = context;
    for (const message of this.#earlyWarnings.splice(0)) tell(context, message, "warning");
    this.subagents.greet(context);
    const { parent } = this.subagents;
    this.hasFlag = this.runtime.pi.getFlag("perm") === true || parent?.isOn === true;
    this.policy.isSubagent ||= parent !== undefined;
    this.policy.inherited = parent?.configs;
    const policy = await this.policy.refresh(context);
    this.log.close();
    // A broken config may have asked for a longer time than the default.
    this.log.keepFor(policy && !policy.isBroken ? policy.settings.auditLog.retentionDays : Infinity);
    this.showStatus(context);
    return policy;
  }

  async requirePolicy(context: Context): Promise<Policy> {
    const policy = await this.refresh(context);
    if (!policy) throw new Error(`Wicket failed to load: ${this.policy.failure}`);
    return policy;
  }

  /** Closes the dialogs and reviews of calls that can no longer run. */
  endTurn(): void {
    this.#turn.abort();
    this.#turn = new AbortController();
  }

  modelsIn(context: Context): Models {
    return modelsIn(this.runtime, context, this.policy.isSubagent);
  }

  /** Never throws: a call that cannot be judged is blocked. */
  judge(request: Request, context: Context, given?: Decision): Outcome | Promise<Outcome> {
    const policy = this.policy.current;
    if (!policy) return this.#failed(request, context);
    try {
      const turn = request.origin === "agent" ? this.#turn : undefined;
      const outcome = this.gate.judge(request, new CallHost(this, context, policy, turn), given);
      return outcome instanceof Promise ? this.#await(outcome, request, context) : this.record(outcome, context);
    } catch (error) {
      return this.#failed(request, context, error as Error);
    }
  }

  #exclusionOf(tool: string): Decision | undefined {
    return this.stackDenial?.(tool) ?? this.subagents.parent?.stackDenial?.(tool);
  }

  /** A prompt stack's tool policy holds for every tool, and with the gate switched off. */
  judgeByStack(id: string, tool: string, input: Request["input"], context: Context): Outcome | undefined {
    const decision = this.#exclusionOf(tool);
    if (!decision) return undefined;
    const request = { id, origin: "agent", tool, input } as const;
    // A denial never waits.
    if (this.isOn) return this.judge(request, context, decision) as Outcome;
    return this.record({ request, decision, ruling: { allowed: false, source: "policy" }, endsRun: false }, context);
  }

  async #await(outcome: Promise<Outcome>, request: Request, context: Context): Promise<Outcome> {
    try {
      this.showStatus(context);
      return this.record(await outcome, context);
    } catch (error) {
      return this.#failed(request, context, error as Error);
    } finally {
      this.showStatus(context);
    }
  }

  #failed(request: Request, context: Context, error?: Error): Outcome {
    if (error) this.policy.fail(error);
    const ruling = { allowed: false, source: "policy", circumstance: "failed", problem: this.policy.failure } as const;
    return this.record({ request, decision: NO_DECISION, ruling, endsRun: false }, context);
  }

  record(outcome: Outcome, context: Context): Outcome {
    const policy = this.policy.current;
    if (outcome.decision.action !== "allow") markIfPrivate(this.runtime, outcome);
    if (this.recent.push(outcome) > MOST_RECENT) this.recent.shift();
    if (policy?.settings.auditLog.enabled ?? true) this.log.append(auditEntry(outcome, policy));
    if (outcome.ruling.problem === NO_MODEL && !this.#hasPointedToSetup && !this.policy.isSubagent) {
      this.#hasPointedToSetup = true;
      tell(context, "Wicket has no reviewer model. Run /perm setup to choose one, and be asked less often.");
    }
    // A denial ends grants.
    if (!outcome.ruling.allowed) this.showStatus(context);
    return outcome;
  }

  showStatus(context: Context): void {
    if (!context.hasUI) return;
    const policy = this.policy.current;
    const grants = this.gate.memory.grants.all.length;
    const alarms = [
      !this.isOn && "off",
      this.isOn && !policy && "FAILED, blocking all calls",
      this.isOn && policy?.settings.yoloMode && "YOLO",
      policy?.isBroken && "config error",
    ].filter(Boolean);
    const notes = [this.gate.reviews > 0 && "reviewing", grants > 0 && counted(grants, "grant")];
    const text = `wicket: ${[...(alarms.length > 0 ? alarms : ["on"]), ...notes.filter(Boolean)].join(", ")}`;
    const { ui, mode } = context;
    ui.setStatus("wicket", mode === "tui" ? ui.theme.fg(alarms.length > 0 ? "warning" : "dim", text) : text);
  }
}
