// Connects delegation to a Pi session, once there is something to delegate to.
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { OpenRoles } from "../roles/entry.ts";
import type { Context } from "../runtime.ts";
import type { Session } from "../session.ts";
import { Delegation } from "./delegation.ts";
import { FORGE_AGENT } from "./forge-command.ts";
import { ForgeTools } from "./forge-tools.ts";
import { Profiles } from "./profiles.ts";
import { SHEPHERD } from "./shepherd-command.ts";
import { registerShepherdTools } from "./shepherd-tools.ts";
import { showWidget } from "./widget.ts";

export type Started = ReturnType<typeof start>;

export function start(session: Session, first: Context, openRoles: OpenRoles) {
  const delegation = new Delegation(session, first);
  const profiles = new Profiles(delegation, openRoles);
  const forgeTools = new ForgeTools(profiles);
  let hasShepherdTools = false;
  showWidget(delegation);

  function offerAgents(context: Context): void {
    if (!hasShepherdTools) registerShepherdTools(delegation);
    hasShepherdTools = true;
    delegation.reportSettings(context);
  }

  return {
    offerAgents,
    offerProfiles: (context: Context, mayAsk: boolean) => forgeTools.offer(context, mayAsk),
    shepherd: {
      complete: (context: Context, line: string) => SHEPHERD.complete(delegation, context, line),
      run(context: ExtensionCommandContext, line: string) {
        // Clearing away a profile's run is no wish for more tools.
        if (!/^\s*(?:prune|close)\b/.test(line)) offerAgents(context);
        delegation.contextFiles = context.getSystemPromptOptions().contextFiles ?? [];
        return SHEPHERD.run(delegation, context, line);
      },
    },
    "forge-agent": {
      complete: (context: Context, line: string) => FORGE_AGENT.complete(profiles, context, line),
      run: (context: ExtensionCommandContext, line: string) => FORGE_AGENT.run(profiles, context, line),
    },
  };
}
