// All that someone without stacks or profiles loads of them: the commands' names, and a look for files.
import { globalForgeDir, hasRoleFolders } from "../../scope/forge.ts";
import { type Context, completions, tell } from "../runtime.ts";
import type { Session } from "../session.ts";
import type * as Start from "./start.ts";

const COMMANDS = {
  preset: "Select, preview and check prompt stacks",
  profile: "Apply and save agent profiles: a model, a thinking level and a stack",
};

function isNeeded({ cwd, sessionManager }: Context): boolean {
  return (
    hasRoleFolders({ cwd, globalDir: globalForgeDir() }) ||
    sessionManager.getEntries().some((entry) => entry.type === "custom" && entry.customType.startsWith("pi-forge-"))
  );
}

export type OpenRoles = (context: Context) => Promise<Start.Started["roles"]>;

export function registerRoles(session: Session): OpenRoles {
  const { pi } = session.runtime;
  let loading: Promise<Start.Started> | undefined;
  const load = (context: Context, reason?: Start.Reason) => {
    loading ??= import("./start.ts").then(({ start }) => start(session, context, reason));
    return loading;
  };

  pi.on("session_start", async ({ reason }, context) => {
    if (!isNeeded(context)) return;
    const refuse = ({ message }: Error): undefined => {
      const problem = `Wicket failed to load prompt stacks, and blocks every call: ${message}`;
      session.stackDenial = () => {
        throw new Error(problem);
      };
      tell(context, problem, "error");
    };
    const started = await load(context, reason).catch(refuse);
    const ready = started?.ready.catch(refuse);
    // An RPC client's answer is not read until this handler has returned.
    if (!started?.isAsking || context.mode !== "rpc") await ready;
  });

  for (const name of ["preset", "profile"] as const) {
    pi.registerCommand(name, {
      description: COMMANDS[name],
      getArgumentCompletions: completions(async (line) => {
        // Typing must not open the question about trust, which loading may ask.
        if (!session.context || (!loading && isNeeded(session.context))) return null;
        const { commands, roles } = await load(session.context);
        return commands[name].complete(roles, session.context, line);
      }),
      async handler(line, context) {
        const { commands, roles, ready } = await load(context);
        await ready;
        await commands[name].run(roles, context, line);
      },
    });
  }

  const capture = async (line: string, context: Context) => (await import("./payload.ts")).capture(pi, context, line);
  pi.registerCommand("intercept", {
    description: "Show the next request to the model, without its secrets",
    handler: (_, context) => capture("next", context),
  });
  pi.registerCommand("payload", {
    description: "next [save=PATH]: show or save the next request to the model",
    getArgumentCompletions: (line) =>
      line !== "next" && "next".startsWith(line) ? [{ value: "next", label: "next" }] : null,
    handler: capture,
  });
  return async (context) => {
    const { roles, ready } = await load(context);
    await ready;
    return roles;
  };
}
