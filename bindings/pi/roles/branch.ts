// What stacks and profiles keep in the session. Of each kind, the newest entry on the current branch counts.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import * as z from "zod/mini";
import { type Provenance, readProvenance } from "../../roles/profile/provenance.ts";
import { limitSchema } from "../../roles/stack/limits.ts";
import type { Context } from "../runtime.ts";

class Entry<Data> {
  readonly type: string;
  readonly #schema: z.ZodMiniType<Data>;

  constructor(type: string, schema: z.ZodMiniType<Data>) {
    this.type = type;
    this.#schema = schema;
  }

  read({ sessionManager }: Context): Data | undefined {
    const entry = sessionManager
      .getBranch()
      .findLast((each) => each.type === "custom" && each.customType === this.type);
    return entry?.type === "custom" ? this.#schema.safeParse(entry.data).data : undefined;
  }

  /** Writes only a change. `absent` is what having no entry means. */
  write(pi: ExtensionAPI, context: Context, data: Data, absent?: Data): void {
    if (JSON.stringify(data) !== JSON.stringify(this.read(context) ?? absent)) pi.appendEntry(this.type, data);
  }
}

export const STACK = new Entry("pi-forge-prompt-stack-state", z.object({ activeStackId: z.string() }));
export const VARIABLES = new Entry(
  "pi-forge-variable-state",
  z.object({ variables: z.record(z.string(), z.unknown()) }),
);
export const PROVENANCE = new Entry("pi-forge-agent-profile-state", z.object({ provenance: z.unknown() }));
/** The tool policies that hold, which must outlast their stacks' files. */
export const TOOL_POLICY = new Entry("wicket-tool-policy", z.object({ limits: z.readonly(z.array(limitSchema)) }));
/** Pi restores the tools that the model was last offered, and knows nothing of those that a stack took away. */
export const WITHHELD_TOOLS = new Entry("wicket-withheld-tools", z.object({ tools: z.array(z.string()) }));

export function appliedLast(context: Context): Provenance | undefined {
  return readProvenance(PROVENANCE.read(context)?.provenance);
}

const SETUP_ENTRIES = new Set(["model_change", "thinking_level_change", "session_info"]);

/** Whether nothing has been said or chosen yet. Other extensions' notes do not count. */
export function isBlank({ sessionManager }: Context): boolean {
  return sessionManager
    .getBranch()
    .every((entry) =>
      entry.type === "custom" ? !entry.customType.startsWith("pi-forge-") : SETUP_ENTRIES.has(entry.type),
    );
}

export function conversationOf({ sessionManager }: Context) {
  return sessionManager.buildSessionProjection().messages.filter(({ role }) => role !== "system");
}
