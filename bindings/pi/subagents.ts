// The handshake with the child sessions of @gotgenes/pi-subagents, which run in the parent's process.

import type { Workspace } from "../host/workspace.ts";
import type { Decision } from "../policy/decision.ts";
import { type Context, type Runtime, tell } from "./runtime.ts";

const WARNING_ENTRY = "pi-permission-guardian.subagent-warning.v1";
const REGISTRY = Symbol.for("pi-wicket.subagents");

/** What the user decided in the parent's session, which a child has no way to ask. */
export interface Parent {
  readonly isOn: boolean;
  readonly cwd?: string;
  readonly trustsProject: boolean | undefined;
  readonly configs?: Workspace["configs"] | undefined;
  /** A child is no way round the tool policy of its parent's prompt stack. */
  readonly stackDenial?: (tool: string) => Decision | undefined;
}

interface Child {
  hasGate: boolean;
  parent: Parent;
}

/** By session id. Sessions share no event bus, and may not share this module. */
function children(): Map<string, Child> {
  const shared = globalThis as { [REGISTRY]?: Map<string, Child> };
  shared[REGISTRY] ??= new Map();
  return shared[REGISTRY];
}

export class Subagents {
  guarded = 0;
  unguarded = 0;
  /** Present if this session is itself a child. */
  parent: Parent | undefined;
  #context: Context | undefined;

  constructor({ pi }: Runtime, asParent: (context: Context) => Parent) {
    const on = (event: string, handle: (sessionId: string) => void) =>
      pi.events.on(`subagents:child:${event}`, (data) => {
        const sessionId = (data as { sessionId?: unknown } | null)?.sessionId;
        if (typeof sessionId === "string") handle(sessionId);
      });
    on("session-created", (sessionId) => {
      const child: Child = { hasGate: false, parent: { isOn: true, trustsProject: false } };
      // It is known as a child even if the next line throws.
      children().set(sessionId, child);
      if (this.#context) child.parent = asParent(this.#context);
    });
    on("disposed", (sessionId) => children().delete(sessionId));
    on("bound", (sessionId) => {
      if (children().get(sessionId)?.hasGate) {
        this.guarded++;
        return;
      }
      pi.appendEntry(WARNING_ENTRY, { sessionId, parentSessionId: this.#context?.sessionManager.getSessionId() });
      if (this.unguarded++ === 0)
        tell(this.#context, "A child agent started without Wicket, so its calls are not judged.", "warning");
    });
  }

  /** If this session is itself a child, it learns of its parent and tells it that it has the gate. */
  greet(context: Context): void {
    this.#context = context;
    const self = children().get(context.sessionManager.getSessionId());
    if (!self) return;
    self.hasGate = true;
    this.parent = self.parent;
  }
}
