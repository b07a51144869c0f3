import type { Context } from "../runtime.ts";
import type { Session } from "../session.ts";

export interface Subcommand {
  readonly description: string;
  /** Returns what to tell the user. `argument` is the rest of the line. */
  run(session: Session, context: Context, argument: string): Promise<string> | string;
  /** What the argument may be. */
  complete?(session: Session, context: Context): { value: string; description?: string }[];
}
