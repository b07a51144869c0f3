// The handshake with the child sessions of @gotgenes/pi-subagents, which run in the parent's process.
import { type Context, type Runtime, tell } from "./runtime.ts";

const WARNING_ENTRY = "pi-permission-guardian.subagent-warning.v1";
const REGISTRY = Symbol.for("pi-wicket.subagents");

/** Whether each child has the gate, by session id. Sessions share no event bus, and may not share this module. */
function children(): Map<string, boolean> {
  const shared = globalThis as { [REGISTRY]?: Map<string, boolean> };
  shared[REGISTRY] ??= new Map();
  return shared[REGISTRY];
}

export class Subagents {
  guarded = 0;
  unguarded = 0;
  #parent: Context | undefined;

  constructor({ pi }: Runtime) {
    const on = (event: string, handle: (sessionId: string, data: object) => void) =>
      pi.events.on(`subagents:child:${event}`, (data) => {
        const sessionId = (data as { sessionId?: unknown } | null)?.sessionId;
        if (typeof sessionId === "string") handle(sessionId, data as object);
      });
    on("session-created", (sessionId) => children().set(sessionId, false));
    on("disposed", (sessionId) => children().delete(sessionId));
    on("bound", (sessionId) => {
      if (children().get(sessionId)) {
        this.guarded++;
        return;
      }
      pi.appendEntry(WARNING_ENTRY, { sessionId, parentSessionId: this.#parent?.sessionManager.getSessionId() });
      if (this.unguarded++ === 0)
        tell(this.#parent, "A child agent started without Wicket, so its calls are not judged.", "warning");
    });
  }

  /** Returns whether this session is itself a child, and if so tells its parent that it has the gate. */
  greet(context: Context): boolean {
    this.#parent = context;
    const sessionId = context.sessionManager.getSessionId();
    if (!children().has(sessionId)) return false;
    children().set(sessionId, true);
    return true;
  }
}
