// Pi's `tool_call` and `user_bash` events, as requests to the gate.
import type {
  ToolCallEvent,
  ToolCallEventResult,
  UserBashEvent,
  UserBashEventResult,
} from "@earendil-works/pi-coding-agent";
import type { Outcome, Request } from "../gate/outcome.ts";
import { messageFor } from "../gate/wording.ts";
import type { Batch } from "./batch.ts";
import { realInputOf } from "./real-input.ts";
import type { Context } from "./runtime.ts";
import type { Session } from "./session.ts";

type Answer = ToolCallEventResult | undefined;

/** A later handler's change to the input would run unjudged. Now it throws, which blocks the call. */
function freeze(value: unknown): void {
  if (typeof value !== "object" || value === null) return;
  Object.freeze(value);
  for (const key in value) freeze((value as Record<string, unknown>)[key]);
}

export class Calls {
  readonly #session: Session;
  readonly #batch: Batch;
  #userCommands = 0;

  constructor(session: Session, batch: Batch) {
    this.#session = session;
    this.#batch = batch;
  }

  toolCall(event: ToolCallEvent, context: Context): Answer | Promise<Answer> {
    if (this.#session.policy.current) return this.#judge(event, context);
    return this.#session.refresh(context).then(() => this.#judge(event, context));
  }

  #judge(event: ToolCallEvent, context: Context): Answer | Promise<Answer> {
    const { toolName: tool, toolCallId: id } = event;
    const input = realInputOf(event);
    const session = this.#session;
    const excluded = session.judgeByStack(id, tool, input as Request["input"], context);
    if (excluded) return this.#answer(excluded);
    if (!session.isOn) return undefined;
    const declared = session.neighbours.declarations.get(tool);
    if (!declared && session.policy.current?.gates(tool) === false) {
      this.#batch.addUnjudged();
      return undefined;
    }
    freeze(input);
    const outcome = session.judge({ id, origin: "agent", tool, input: input as Request["input"], declared }, context);
    return outcome instanceof Promise ? outcome.then((late) => this.#answer(late)) : this.#answer(outcome);
  }

  #answer(outcome: Outcome): Answer {
    if (!outcome.ruling.allowed) return { block: true, reason: messageFor(outcome) };
    this.#batch.add(outcome);
    return undefined;
  }

  async userBash({ command }: UserBashEvent, context: Context): Promise<UserBashEventResult | undefined> {
    const session = this.#session;
    const policy = await session.refresh(context);
    if (!session.isOn || policy?.settings.userBashPolicy.enabled === false) return undefined;
    const id = `user-${++this.#userCommands}`;
    const outcome = await session.judge({ id, origin: "user", tool: "bash", input: { command } }, context);
    if (outcome.ruling.allowed) return undefined;
    return { result: { output: `${messageFor(outcome)}\n`, exitCode: 1, cancelled: false, truncated: false } };
  }
}
