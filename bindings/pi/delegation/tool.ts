// A tool of the parent's, from a zod schema.
import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import type * as z from "zod/mini";
import { parametersOf } from "../../delegation/child-tools.ts";
import type { Context } from "../runtime.ts";

export interface Reply {
  readonly text: string;
  readonly details?: object;
  readonly isError?: boolean;
}

export interface Invocation {
  readonly context: Context;
  readonly signal: AbortSignal | undefined;
  update(reply: Reply): void;
}

const resultOf = ({ text, details = {}, isError }: Reply) => ({
  content: [{ type: "text" as const, text }],
  details,
  isError,
});

/** Pi checks the input against the schema, and turns a throw into an error result. */
export function tool<Schema extends z.ZodMiniObject>(
  name: string,
  description: string,
  schema: Schema,
  run: (input: z.output<Schema>, invocation: Invocation) => Reply | Promise<Reply>,
): ToolDefinition {
  return {
    name,
    label: name,
    description,
    parameters: parametersOf(schema) as ToolDefinition["parameters"],
    executionMode: "parallel",
    execute: async (_, input, signal, onUpdate, context) =>
      resultOf(await run(schema.parse(input), { context, signal, update: (reply) => onUpdate?.(resultOf(reply)) })),
  };
}
