// Connects stacks and profiles to a Pi session, at its start or on their first use.
import type { SessionStartEvent } from "@earendil-works/pi-coding-agent";
import { freshEngine } from "../../host/load-policy.ts";
import { Kernel } from "../../kernel/kernel.ts";
import type { Context } from "../runtime.ts";
import type { Session } from "../session.ts";
import { PRESET } from "./preset-command.ts";
import { PROFILE } from "./profile-command.ts";
import { shapeRequests } from "./requests.ts";
import { Roles } from "./roles.ts";
import { followTools } from "./tools.ts";

export type Reason = SessionStartEvent["reason"];
export type Started = Awaited<ReturnType<typeof start>>;

/** `reason` is absent when the session has been running without stacks. */
export async function start(session: Session, context: Context, reason?: Reason) {
  const { pi } = session.runtime;
  const roles = new Roles(session, await Kernel.instantiate(await freshEngine().kernel()));
  const isAsking = roles.library.needsAnswer(context);
  const ready = roles.open(context, reason);
  // Handlers run in order, so the later ones find the selection restored.
  pi.on("input", () => ready);
  pi.on("before_agent_start", () => ready);
  pi.on("session_tree", (_, context) => roles.followBranch(context));
  pi.on("session_shutdown", () => roles.library.modules.unload());
  followTools(session, roles);
  shapeRequests(roles);
  return { roles, ready, isAsking, commands: { preset: PRESET, profile: PROFILE } };
}
