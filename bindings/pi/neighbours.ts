// What other extensions tell Wicket on Pi's event bus.
import * as z from "zod/mini";
import type { Declaration } from "../policy/decision.ts";
import { brief } from "../policy/explain.ts";
import type { Runtime } from "./runtime.ts";

const DECLARE_TOOL = "wicket:declare-tool";
const CLAIM_USER_BASH = "user-bash:claim";

const declarationSchema = z.object({
  tool: z.string(),
  inputs: z.record(z.string(), z.enum(["read", "write", "command"])),
});

export class Neighbours {
  /** Which inputs of their tools are paths or commands. */
  readonly declarations = new Map<string, Declaration>();
  /** Those that also intercept the commands that the user types. */
  readonly rivals = new Set<string>();
  readonly #events: Runtime["pi"]["events"];
  readonly #claim = { extension: "pi-wicket" };

  constructor({ pi: { events } }: Runtime, warn: (message: string) => void) {
    this.#events = events;
    events.on(DECLARE_TOOL, (data) => {
      const parsed = declarationSchema.safeParse(data).data;
      if (parsed) this.declarations.set(parsed.tool, { ...this.declarations.get(parsed.tool), ...parsed.inputs });
      else
        warn(
          `Wicket ignored a ${DECLARE_TOOL} event: it needs a tool, and inputs that are "read", "write" or "command".`,
        );
    });
    events.on(CLAIM_USER_BASH, (data) => {
      const name = brief(String((data as { extension?: unknown } | null)?.extension ?? "another extension"));
      if (data === this.#claim || this.rivals.has(name)) return;
      this.rivals.add(name);
      warn(`${name} also intercepts !commands. If it comes first, Wicket does not see them.`);
    });
  }

  claimUserBash(): void {
    this.#events.emit(CLAIM_USER_BASH, this.#claim);
  }
}
