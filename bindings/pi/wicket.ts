// The entry that Pi loads. It is TypeScript so that its imports are Pi's own modules, which it hands to the bundle.
import * as ai from "@earendil-works/pi-ai";
import * as agent from "@earendil-works/pi-coding-agent";
import * as tui from "@earendil-works/pi-tui";
import type { Hooks, start } from "./extension.ts";

const BUNDLE = new URL("../../dist/pi.js", import.meta.url);

/** In an extension `require` is jiti, Pi's loader. An `import` would keep the first version of each file. */
async function evalModule(source: string, filename: string): Promise<unknown> {
  const jiti = require as unknown as { evalModule(source: string, options: object): unknown };
  return jiti.evalModule(source, { filename, async: true, forceTranspile: true, cache: {} });
}

function refusing(cause: string): Hooks {
  const reason = `Not run: Wicket cannot judge calls (${cause}). This says nothing about the call; tell the user.`;
  return {
    toolCall: () => ({ block: true, reason }),
    userBash: async () => ({ result: { output: `${reason}\n`, exitCode: 1, cancelled: false, truncated: false } }),
  };
}

/** Pi carries on without an extension that throws during a reload, so the hooks come before anything that can fail. */
export default async function wicket(pi: agent.ExtensionAPI): Promise<void> {
  let hooks = refusing("it is still loading");
  pi.on("tool_call", (event, context) => hooks.toolCall(event, context));
  pi.on("user_bash", (event, context) => hooks.userBash(event, context));
  pi.registerFlag("perm", { type: "boolean", description: "Judge tool calls even if Wicket's config switches it off" });
  try {
    const bundle: { start: typeof start } = await import(BUNDLE.href);
    hooks = bundle.start({ pi, agent, tui, ai, evalModule });
  } catch (error) {
    const cause = String((error as Error).message).split("\n")[0];
    hooks = refusing(`it failed to load: ${cause}`);
    const notice = `Wicket failed to load, and blocks every call: ${cause}\nInstall it again, or switch it off in pi config.`;
    pi.on("session_start", (_, { ui }) => ui.notify(notice, "error"));
  }
}
