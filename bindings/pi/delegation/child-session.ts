// The parent's gate as it judges one child: the parent's policy and person, with a memory and a breaker of its own.
import type { MessageEndEvent, ToolCallEvent, ToolResultEvent } from "@earendil-works/pi-coding-agent";
import type { Child, ChildGate } from "../../delegation/child.ts";
import { CHILD_TOOLS } from "../../delegation/child-tools.ts";
import type { Numbered } from "../../delegation/protocol.ts";
import type { Memory } from "../../gate/gate.ts";
import type { Request } from "../../gate/outcome.ts";
import type { Models } from "../../gate/review/models.ts";
import type { Workspace } from "../../host/workspace.ts";
import type { Decision } from "../../policy/decision.ts";
import { Batch } from "../batch.ts";
import { Calls } from "../calls.ts";
import { entriesOf } from "../conversation.ts";
import { LivePolicy } from "../live-policy.ts";
import { privateKeysIn } from "../private-calls.ts";
import { Results } from "../results.ts";
import type { Context } from "../runtime.ts";
import { Session } from "../session.ts";

/** It reads no file, so nothing in the child's directory can change it. */
class ChildPolicy extends LivePolicy {
  override isSubagent = true;
  readonly #parent: Session;
  readonly #directory: string;

  constructor(parent: Session, directory: string) {
    super(parent.runtime, parent.trust);
    this.#parent = parent;
    this.#directory = directory;
  }

  override async read(): Promise<Workspace> {
    const { current, workspace, failure, isFromFiles } = this.#parent.policy;
    if (!current || !workspace) throw new Error(failure);
    this.isFromFiles = isFromFiles;
    return { ...workspace, environment: { ...workspace.environment, launchedIn: this.#directory } };
  }

  /** A rule is tried out in the parent's directory before it is offered. */
  override editable() {
    const { context, policy } = this.#parent;
    return context?.cwd === this.#directory ? policy.editable(context) : [];
  }
}

export class ChildSession extends Session implements ChildGate {
  readonly #parent: Session;
  readonly #child: Child;
  readonly #context: Context;
  readonly #batch = new Batch(true);
  readonly #calls = new Calls(this, this.#batch);
  readonly #results = new Results(this, this.#batch);
  /** The gate knows a call by its input object, which a result from another process no longer holds. */
  readonly #inputs = new Map<number | undefined, object>();
  #parentMemory: Memory;
  #lastRefusal = "";

  constructor(parent: Session, context: Context, child: Child) {
    const { cwd } = child.plan;
    super(parent.runtime, { parent, policy: new ChildPolicy(parent, cwd) });
    this.#parent = parent;
    this.#child = child;
    // A child's dialogs and reviews outlast the parent's own run.
    this.#context = Object.create(context, { cwd: { value: cwd }, signal: { value: undefined } });
    this.#parentMemory = parent.gate.memory;
    // A profile's tools are set by its own stack, which the user has authorised.
    if (child.isAgent) this.stackDenial = (tool) => parent.stackDenial?.(tool);
    parent.policy.followers.add(this.policy);
    parent.subagents.guarded++;
    // It compiles while the child starts.
    this.refresh(context);
  }

  override get isOn(): boolean {
    return this.#parent.isOn;
  }

  get tripped(): string | undefined {
    return this.gate.breaker.isTripped ? `Wicket stopped it. Its last blocked call:\n${this.#lastRefusal}` : undefined;
  }

  override refresh(context: Context) {
    return this.policy.refresh(context);
  }

  override showStatus(): void {}

  /** Only what the user typed to the parent can authorise. All that the child was told, an agent wrote. */
  override modelsIn(context: Context): Models {
    const typed = () =>
      this.#parent
        .modelsIn(context)
        .conversation()
        .filter(({ from }) => from === "user");
    return { ...super.modelsIn(context), conversation: () => [...typed(), ...this.#child.transcript.entries] };
  }

  override judge(request: Request, context: Context, given?: Decision) {
    const outcome = super.judge({ ...request, child: this.#child.id }, context, given);
    // A call that waited for the policy may have outlived its child, and must open no dialog.
    if (this.#child.process.isStopping) this.endTurn();
    return outcome;
  }

  async call(event: Numbered<ToolCallEvent>) {
    const { toolName, serial, input } = event;
    if (!this.#child.plan.tools.includes(toolName))
      return { block: true, reason: `This agent has no tool ${toolName}.` };
    if (CHILD_TOOLS.some(({ name }) => name === toolName)) return undefined;
    if (this.#parentMemory !== this.#parent.gate.memory) this.gate.forget();
    this.#parentMemory = this.#parent.gate.memory;
    this.#inputs.set(serial, input);
    const wasTripped = this.gate.breaker.isTripped;
    const answer = await this.#calls.toolCall(event, this.#context);
    if (answer?.reason && !wasTripped) this.#lastRefusal = answer.reason;
    return answer;
  }

  result(event: Numbered<ToolResultEvent>) {
    const input = this.#inputs.get(event.serial) ?? event.input;
    return this.#results.check({ ...event, input } as ToolResultEvent, this.#context);
  }

  hear(message: MessageEndEvent["message"]) {
    if (message.role === "assistant" && message.usage.totalTokens > 0) {
      const { provider, model, usage } = message;
      this.runtime.pi.appendUsage({ kind: "wicket-child", provider, model, usage });
    }
    // Whether a file may be written is not known yet, so what is written is never kept.
    const parts = message.role === "assistant" ? message.content : [];
    const writes = parts.flatMap((part) =>
      part.type === "toolCall" && /^(?:write|edit)$/.test(part.name) ? part.id : [],
    );
    const isResult = message.role === "toolResult";
    return entriesOf(
      message,
      () => null,
      isResult ? privateKeysIn(this.#context.sessionManager.getBranch()) : new Set(writes),
    );
  }

  override endTurn(): void {
    super.endTurn();
    this.#batch.end();
    this.#inputs.clear();
  }

  close(): void {
    this.endTurn();
    this.#parent.policy.followers.delete(this.policy);
  }
}
