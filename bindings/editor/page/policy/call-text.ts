// A tool call as the text that one types for it.
import { isObject } from "../../../history/lines.ts";
import { isFileTool, isShellTool } from "../../../policy/config/schema.ts";
import type { Call } from "../../../policy/decision.ts";

export interface TypedCall {
  readonly tool: string;
  readonly text: string;
}

/** The field that plain text stands for. Any input can also be written as JSON. */
function mainField(tool: string): "command" | "path" | undefined {
  if (isShellTool(tool)) return "command";
  return isFileTool(tool) ? "path" : undefined;
}

const JSON_START = /^\{\s*(?:"|\}\s*$)/;

export function callFrom({ tool, text }: TypedCall): Call {
  const field = mainField(tool);
  if (field && !JSON_START.test(text)) return { tool, input: { [field]: text } };
  try {
    const input: unknown = JSON.parse(text.trim() || "{}");
    if (isObject(input)) return { tool, input };
  } catch (error) {
    throw new Error(`The input is not JSON (${(error as Error).message}).`);
  }
  throw new Error("The input must be a JSON object.");
}

export function typedFrom({ tool, input }: Call): TypedCall {
  const main = input[mainField(tool) ?? ""];
  // A search's pattern and glob count too, while the other tools' further inputs do not.
  const isPlain = typeof main === "string" && !JSON_START.test(main) && !("pattern" in input);
  return { tool, text: isPlain ? main : JSON.stringify(input) };
}
