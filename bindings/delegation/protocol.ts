// What a child says to its parent, over Node's IPC channel. No command that the child runs inherits that channel.
import type {
  MessageEndEvent,
  ToolCallEvent,
  ToolCallEventResult,
  ToolResultEvent,
  ToolResultEventResult,
} from "@earendil-works/pi-coding-agent";
import type { Plan } from "./plan.ts";

export interface OwnTool {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema. */
  readonly parameters: object;
}

export interface OwnToolAnswer {
  readonly text: string;
  readonly isError?: boolean;
  /** The child has nothing to do until it hears from its parent. */
  readonly terminate?: boolean;
}

/** The child's own number for a call. A model may give several calls one id, or none. */
export type Numbered<Event> = Event & { readonly serial: number | undefined };

/** The child has no policy of its own. It asks these two about each call and each result. */
export interface Judge {
  call(event: Numbered<ToolCallEvent>): Promise<ToolCallEventResult | undefined>;
  result(event: Numbered<ToolResultEvent>): Promise<ToolResultEventResult | undefined>;
}

export interface Listener extends Judge {
  /** The child's hooks are in place. */
  hello(): { readonly plan: Plan; readonly ownTools: readonly OwnTool[] };
  ownTool(call: { readonly name: string; readonly input: unknown }): OwnToolAnswer;
  /** More text of a reply that is under way. */
  said(text: string): void;
  message(message: MessageEndEvent["message"]): void;
  turnEnded(): void;
  settled(): void;
}

export interface Parent extends Listener {
  /** The child's session is as the plan says. */
  started(): void;
  spawned(pid: number): void;
}

export interface Call {
  readonly name: keyof Parent;
  readonly argument: unknown;
  /** Present if the child waits for an answer. */
  readonly id?: number;
}

export interface Answer {
  readonly id: number;
  readonly value: unknown;
}
