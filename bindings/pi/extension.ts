// Connects the gate to Pi's events.
import { setImmediate } from "node:timers/promises";
import { Breaker } from "../gate/breaker.ts";
import { Batch } from "./batch.ts";
import { Calls } from "./calls.ts";
import { registerDelegation } from "./delegation/entry.ts";
import { registerEditor } from "./editor/entry.ts";
import { registerPerm } from "./perm/entry.ts";
import { keyOfCall, PRIVATE_OUTPUT, privateKeysIn } from "./private-calls.ts";
import { trackProvenance } from "./provenance.ts";
import { markRealInputs } from "./real-input.ts";
import { Results } from "./results.ts";
import { registerRoles } from "./roles/entry.ts";
import { type Context, type Runtime, tell, textIn } from "./runtime.ts";
import { Session } from "./session.ts";

export type Hooks = Pick<Calls, "toolCall" | "userBash">;

function followSession(session: Session): void {
  const { pi } = session.runtime;
  pi.on("session_start", async (_, context) => {
    const policy = await session.refresh(context);
    if (!policy) tell(context, `Wicket failed to load, and blocks every call: ${session.policy.failure}`, "error");
    else if (session.isOn && policy.settings.userBashPolicy.enabled) session.neighbours.claimUserBash();
  });
  pi.on("before_agent_start", async (_, context) => {
    await session.refresh(context);
  });
  pi.on("input", async ({ streamingBehavior }, context) => {
    // A message into a running prompt starts no new one.
    if (streamingBehavior) await session.refresh(context);
  });
  pi.on("turn_end", () => session.endTurn());
  pi.on("session_shutdown", async () => {
    session.ended.abort();
    session.gate.forget();
    // What was aborted is logged first, while its context can still be used.
    await setImmediate();
    session.log.close();
  });
}

/** Approvals and the breaker's count rest on what the user has said so far. */
function followPrompts(session: Session): void {
  const { gate, runtime } = session;
  const forget = (context: Context) => {
    gate.forget();
    session.showStatus(context);
  };
  runtime.pi.on("input", ({ source }, context) => void (source !== "extension" && forget(context)));
  runtime.pi.on("message_start", ({ message }, context) => void (message.role === "user" && forget(context)));
  runtime.pi.on("session_tree", (_, context) => forget(context));
  // An abort inside `tool_call` would replace the reason for the block, and cancel calls that were allowed.
  runtime.pi.on("turn_end", (_, context) => {
    if (!gate.breaker.isTripped || context.signal?.aborted) return;
    tell(context, "Wicket ended this run, because too many calls were blocked. /perm log lists them.", "warning");
    context.abort();
  });
  runtime.pi.on("agent_settled", () => {
    gate.breaker = new Breaker();
  });
}

function followResults(session: Session, batch: Batch): void {
  const { runtime, gate, policy } = session;
  const results = new Results(session, batch);
  runtime.pi.on("turn_start", () => batch.end());
  runtime.pi.on("tool_result", async (event, context) => {
    const result = await results.check(event, context);
    const settings = policy.current?.settings;
    if (session.isOn && settings?.classifier.enabled) {
      const models = session.modelsIn(context);
      const isPrivate = privateKeysIn(context.sessionManager.getBranch()).has(keyOfCall(event.toolCallId));
      const latest = isPrivate ? PRIVATE_OUTPUT : textIn(result?.content ?? event.content);
      void gate.memory.classifier.score(models, settings, latest);
    }
    return result;
  });
}

export function start(runtime: Runtime): Hooks {
  const session = new Session(runtime);
  const batch = new Batch();
  markRealInputs(runtime);
  followSession(session);
  followPrompts(session);
  followResults(session, batch);
  trackProvenance(runtime);
  registerPerm(session);
  const openRoles = registerRoles(session);
  registerEditor(session, openRoles);
  registerDelegation(session, openRoles);
  return new Calls(session, batch);
}
