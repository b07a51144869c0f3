// The subcommands of `/perm`.
import { counted } from "../../policy/explain.ts";
import { uiCommand } from "../editor/entry.ts";
import { Subcommands } from "../subcommands.ts";
import { check, log, why } from "./decisions.ts";
import { clearGrants, grants, revoke } from "./grants.ts";
import { setup } from "./setup.ts";
import { status } from "./status.ts";
import type { Subcommand } from "./subcommand.ts";
import { suggest } from "./suggest.ts";

function turn(isOn: boolean): Subcommand {
  return {
    description: isOn ? "Judge calls in this session" : "Judge no calls in this session",
    run(session) {
      session.override = isOn;
      return isOn ? "Wicket is on." : "Wicket is off for this session. /perm on turns it back on.";
    },
  };
}

const reload: Subcommand = {
  description: "Read the config files again",
  async run(session, context) {
    const { rules, isBroken } = await session.requirePolicy(context);
    return `Wicket reloaded its config: ${counted(rules.length, "rule")}${isBroken ? ", and errors that /perm status lists" : ""}.`;
  },
};

export const SUBCOMMANDS = new Subcommands("perm", {
  status,
  why,
  check,
  log,
  setup,
  suggest,
  ui: uiCommand("policy"),
  grants,
  revoke,
  "clear-grants": clearGrants,
  reload,
  on: turn(true),
  off: turn(false),
});
