// All that someone who does not delegate loads of delegation: the commands' names, and a look for files.
import { existsSync } from "node:fs";
import { forgeConfigPaths, hasAgentsOrSettings } from "../../delegation/locations.ts";
import { globalForgeDir } from "../../scope/forge.ts";
import type { OpenRoles } from "../roles/entry.ts";
import { type Context, completions, tell } from "../runtime.ts";
import type { Session } from "../session.ts";
import type { Started } from "./start.ts";

const COMMANDS = {
  shepherd: "Child agents and their settings",
  "forge-agent": "Hand a task to a profile, or see the plan for it",
};

export function registerDelegation(session: Session, openRoles: OpenRoles): void {
  const { pi, agent } = session.runtime;
  let loading: Promise<Started> | undefined;
  const load = (context: Context) => {
    loading ??= import("./start.ts").then(({ start }) => start(session, context, openRoles));
    return loading;
  };

  async function offerTools(context: Context, mayAsk: boolean): Promise<void> {
    const { cwd } = context;
    const { global, project } = forgeConfigPaths({ cwd, globalDir: globalForgeDir() });
    try {
      if (hasAgentsOrSettings(agent.getAgentDir(), cwd)) (await load(context)).offerAgents(context);
      if ([global, project].some((file) => file && existsSync(file)))
        await (await load(context)).offerProfiles(context, mayAsk);
    } catch (error) {
      tell(context, `Wicket cannot delegate: ${(error as Error).message}`, "error");
    }
  }
  // An RPC client's answer is not read while a session starts.
  pi.on("session_start", (_, context) => offerTools(context, false));
  pi.on("input", (_, context) => offerTools(context, true));

  for (const name of ["shepherd", "forge-agent"] as const) {
    pi.registerCommand(name, {
      description: COMMANDS[name],
      getArgumentCompletions: completions(async (line) => {
        const { context } = session;
        return context ? (await load(context))[name].complete(context, line) : null;
      }),
      handler: async (line, context) => (await load(context))[name].run(context, line),
    });
  }
}
