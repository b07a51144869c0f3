// The two tools with which a Markdown agent speaks to its parent, and what it is told about them.
import * as z from "zod/mini";
import { described } from "../policy/config/schema.ts";
import { nonBlank, optional } from "../roles/resource.ts";
import type { Note } from "./fieldnotes.ts";
import type { OwnTool } from "./protocol.ts";

export const messageSchema = z.object({
  message: nonBlank,
  taskId: optional(z.string(), "The task that it is about. Default: the open one."),
  threadId: optional(z.string(), "A label of your own for related messages."),
  replyTo: optional(z.string(), "The id of the message that this answers."),
  expectsReply: optional(z.boolean(), "The task waits until this is answered."),
  delivery: optional(z.enum(["followUp", "steer"]), "steer arrives after the current tool call, not the current run."),
});
export const toParentSchema = z.extend(messageSchema, { target: optional(z.enum(["parent"]), "Always parent.") });
export const doneSchema = z.object({
  taskId: optional(z.string(), "Default: the open task."),
  status: described(z.enum(["completed", "blocked", "failed"]), "blocked: you need something that you cannot get."),
  summary: optional(z.string(), "Your whole report. The parent sees nothing else of your work."),
});

export type Letter = z.output<typeof messageSchema> & { readonly id: string };

export function parametersOf(schema: z.ZodMiniObject): object {
  const { $schema: _, ...parameters } = z.toJSONSchema(schema, { io: "input" });
  return parameters;
}

export const CHILD_TOOLS: readonly OwnTool[] = [
  {
    name: "shepherd_message",
    description: "Send the parent agent a message. With expectsReply, end your turn: the answer comes as a message.",
    parameters: parametersOf(toParentSchema),
  },
  {
    name: "shepherd_done",
    description: "End your task and report to the parent agent. Ending your turn does not end the task.",
    parameters: parametersOf(doneSchema),
  },
];

export function taskPrompt(id: string, text: string, note: Note | undefined): string {
  const notes = note ? ` Your report is saved in ${note.file} for you; ${note.index} lists the other notes.` : "";
  const closing = `When you are done, or cannot go on, call shepherd_done with your report. To ask something, call shepherd_message with expectsReply.${notes}`;
  return `Task ${id} from the parent agent:\n\n${text}\n\n${closing}`;
}

export function reminderPrompt(id: string): string {
  return `Task ${id} is still open. Go on with it, or call shepherd_done with your report.`;
}

export function unreadNotice(id: string): string {
  return `${id} is still open: a message from the parent agent follows. Read it, and call shepherd_done again.`;
}

export function describeLetter(from: string, { id, message, taskId, threadId, replyTo, expectsReply }: Letter): string {
  const about = [taskId && `about ${taskId}`, threadId && `thread ${threadId}`, replyTo && `in reply to ${replyTo}`];
  const closing = expectsReply ? `\n\nAnswer with shepherd_message, with replyTo "${id}".` : "";
  return `${[`Message ${id} from ${from}`, ...about.filter(Boolean)].join(", ")}:\n\n${message}${closing}`;
}
