// `/perm` and its completions.
import { suggestion } from "../../policy/config/source.ts";
import { brief, counted, visible } from "../../policy/explain.ts";
import { type Context, tell } from "../runtime.ts";
import type { Session } from "../session.ts";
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

const SUBCOMMANDS = new Map(
  Object.entries({
    status,
    why,
    check,
    log,
    setup,
    suggest,
    grants,
    revoke,
    "clear-grants": clearGrants,
    reload,
    on: turn(true),
    off: turn(false),
  }),
);

function split(line: string): [name: string, argument: string | undefined] {
  const [, name = "", argument] = /^\s*(\S*)(?:\s+(.*))?$/s.exec(line) ?? [];
  return [name, argument];
}

function completions(session: Session, context: Context | undefined, line: string) {
  const [name, argument] = split(line);
  if (argument === undefined) {
    const matching = [...SUBCOMMANDS].filter(([candidate]) => candidate.startsWith(name));
    return matching.map(([value, { description }]) => ({ value, label: value, description }));
  }
  const candidates = (context && SUBCOMMANDS.get(name)?.complete?.(session, context)) ?? [];
  return candidates
    .filter(({ value }) => value.includes(argument))
    .map(({ value, description }) => ({ value: `${name} ${value}`, label: value, description }));
}

export function registerPerm(session: Session): void {
  session.runtime.pi.registerCommand("perm", {
    description: "Wicket: show, explain and change what the agent may do",
    getArgumentCompletions(line) {
      const items = completions(session, session.context, line);
      // An open list would take the Enter that is meant to run a finished command.
      return items.length === 0 || items.some(({ value }) => value === line) ? null : items;
    },
    async handler(line, context) {
      const [name, argument = ""] = split(line);
      const subcommand = SUBCOMMANDS.get(name || "status");
      const names = [...SUBCOMMANDS.keys()];
      try {
        if (!subcommand)
          throw new Error(`There is no /perm ${brief(name)}.${suggestion(name, names)} Use: ${names.join(", ")}.`);
        tell(context, await subcommand.run(session, context, argument));
      } catch (error) {
        tell(context, visible((error as Error).message), "error");
      }
      session.showStatus(context);
    },
  });
}
