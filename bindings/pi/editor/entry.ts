// All that a session loads of the editor until it is opened: the subcommand, and a way to follow sessions.
import type { View } from "../../editor/protocol.ts";
import type { OpenRoles } from "../roles/entry.ts";
import type { Runtime } from "../runtime.ts";
import type { Session } from "../session.ts";
import type { SubcommandOf } from "../subcommands.ts";
import type { Editor } from "./editor.ts";

export interface Parts {
  readonly session: Session;
  readonly openRoles: OpenRoles;
}

const partsOf = new WeakMap<Runtime, Parts>();
/** One for the process, so that an open page outlasts `/new` and `/reload`. */
let editor: Editor | undefined;

export function registerEditor(session: Session, openRoles: OpenRoles): void {
  const { runtime } = session;
  const parts = { session, openRoles };
  partsOf.set(runtime, parts);
  runtime.pi.on("session_start", (_, context) => editor?.enter(parts, context));
  runtime.pi.on("session_shutdown", ({ reason }) => editor?.leave(parts, reason === "quit"));
}

export function uiCommand(view: View): SubcommandOf<{ readonly runtime: Runtime }> {
  return {
    description: "Open the browser editor",
    complete: () => [
      { value: "stop", description: "Stop the editor" },
      { value: "restart", description: "Start it again, with a new token" },
    ],
    async run({ runtime }, context, argument) {
      const { Editor } = await import("./editor.ts");
      editor ??= new Editor();
      return editor.run(partsOf.get(runtime) as Parts, context, view, argument.trim());
    },
  };
}
