// The editor's server in Pi: starting and stopping it, and keeping it attached to the current session.
import type { BuildSystemPromptOptions, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { View } from "../../editor/protocol.ts";
import { HttpError } from "../../editor/server/http.ts";
import { preferredPort } from "../../editor/server/port.ts";
import { EditorServer } from "../../editor/server/server.ts";
import { brief } from "../../policy/explain.ts";
import { globalForgeDir } from "../../scope/forge.ts";
import type { Context } from "../runtime.ts";
import type { Parts } from "./entry.ts";
import { SessionHost } from "./session-host.ts";

/** The address goes to the user's screen alone. Where a program reads that screen, it may be an agent. */
function requirePerson({ session }: Parts, { hasUI }: Context): void {
  if (!hasUI || session.policy.isSubagent || process.env.PI_SESSION_ID)
    throw new Error("The editor opens only in a session that a person runs. In a terminal, use wicket editor.");
}

export class Editor {
  #server: EditorServer | undefined;
  #host: SessionHost | undefined;
  /** Only a command is told these, so a later session goes by the last ones seen. */
  #promptOptions: BuildSystemPromptOptions | undefined;

  async run(parts: Parts, context: ExtensionCommandContext, view: View, argument: string): Promise<string> {
    if (!["", "stop", "restart"].includes(argument))
      throw new Error(`There is no ui ${brief(argument)}. Use: ui [stop|restart]`);
    requirePerson(parts, context);
    const wasRunning = this.#server !== undefined;
    if (argument) await this.#stop();
    if (argument === "stop") return wasRunning ? "The editor is stopped." : "The editor is not running.";

    this.#promptOptions = context.getSystemPromptOptions();
    this.#host ??= this.#hostFor(parts, context);
    const trusted = parts.session.trust.decision(context) === true;
    const { port, warnings } = preferredPort({ cwd: context.cwd, globalDir: globalForgeDir(), trusted });
    this.#server ??= await this.#start(parts, context, port);
    const isOpen = await this.#server.openBrowser(view);
    return [
      ...warnings,
      isOpen ? "The editor is opening in your browser. If it does not, go to:" : "The editor is at:",
      this.#server.secretUrl(view),
      "Whoever has this address can change your policy, so do not paste it into a prompt.",
    ].join("\n");
  }

  #hostFor(parts: Parts, context: Context): SessionHost {
    return new SessionHost(parts, context, () => this.#promptOptions as BuildSystemPromptOptions);
  }

  #start({ session }: Parts, { mode }: Context, port: number | undefined): Promise<EditorServer> {
    const host = () => {
      if (!this.#host) throw new HttpError(503, "Pi is between two sessions. Try again.");
      return this.#host;
    };
    const agentDir = session.runtime.agent.getAgentDir();
    return EditorServer.start(
      {
        policy: { agentDir, read: () => host().read(), save: (...given) => host().save(...given) },
        roles: () => host().roles(),
        onAddressUsed:
          mode === "tui" ? () => this.#host?.tell("The editor is open. /perm ui gives a new address.") : undefined,
      },
      port,
    );
  }

  async #stop(): Promise<void> {
    const server = this.#server;
    this.#host?.dispose();
    [this.#server, this.#host] = [undefined, undefined];
    await server?.close();
  }

  /** An open page shows one workspace's files, so it does not follow Pi to another. */
  async enter(parts: Parts, context: Context): Promise<void> {
    if (!this.#server || this.#host || parts.session.policy.isSubagent) return;
    if (context.cwd !== this.#promptOptions?.cwd) return this.#stop();
    this.#host = this.#hostFor(parts, context);
  }

  async leave(parts: Parts, isQuitting: boolean): Promise<void> {
    if (this.#host?.parts !== parts) return;
    if (isQuitting) await this.#stop();
    this.#host = undefined;
  }
}
