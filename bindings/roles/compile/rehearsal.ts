// What a stack would send, without sending it.
import type { Compilation } from "./compiler.ts";
import type { Message } from "./messages.ts";

export interface Rehearsal {
  readonly compilation: Compilation;
  readonly tools: readonly string[];
  readonly system: string;
  readonly messages: readonly Message[];
}
