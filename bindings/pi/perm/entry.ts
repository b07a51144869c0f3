// All that a session loads of `/perm` until it is typed: its name.
import { completions } from "../runtime.ts";
import type { Session } from "../session.ts";

const load = async () => (await import("./subcommands.ts")).SUBCOMMANDS;

export function registerPerm(session: Session): void {
  session.runtime.pi.registerCommand("perm", {
    description: "Wicket: show, explain and change what the agent may do",
    getArgumentCompletions: completions(async (line) => (await load()).complete(session, session.context, line)),
    async handler(line, context) {
      await (await load()).run(session, context, line);
      session.showStatus(context);
    },
  });
}
