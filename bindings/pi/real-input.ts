// Pi runs the input object that it put on an event, even if a handler then puts another one there.
import type { Runtime } from "./runtime.ts";

/** Registered symbols outlast a reload, as Pi's classes do. */
const REAL_INPUT = Symbol.for("wicket.realInput");
const IS_MARKING = Symbol.for("wicket.marksInputs");

interface ToolEvent<Input = unknown> {
  readonly input: Input;
  [REAL_INPUT]?: Input;
}

type Emit = (event: ToolEvent) => unknown;
type Runner = Record<"emitToolCall" | "emitToolResult", Emit> & { [IS_MARKING]?: true };

/** No handler can tell that an earlier one replaced the input, so it is noted before the first of them runs. */
export function markRealInputs({ agent }: Runtime): void {
  const runner = agent.ExtensionRunner.prototype as unknown as Runner;
  if (runner[IS_MARKING]) return;
  runner[IS_MARKING] = true;
  for (const method of ["emitToolCall", "emitToolResult"] as const) {
    const emit = runner[method];
    runner[method] = function (event) {
      event[REAL_INPUT] = event.input;
      return emit.call(this, event);
    };
  }
}

/** A child's events come from another process, where no other extension is loaded. */
export function realInputOf<Event extends ToolEvent>(event: Event): Event["input"] {
  return event[REAL_INPUT] ?? event.input;
}
