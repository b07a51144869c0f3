// The options of the built-in slots. A module's slot has its options in the raw text.
import { jsonSchema } from "../../../policy/config/json-schema.ts";
import { HISTORY_SLOT, historyOptionsSchema } from "../../../roles/stack/schema.ts";
import { type Schema, Shape } from "../code/json-schema.ts";
import type { Cursor } from "../form/cursor.ts";
import { Field } from "../form/field.tsx";

const format = { enum: ["xml", "plain"], default: "xml" };
const off = { type: "boolean" };
const on = { ...off, default: true };

const OPTIONS = new Map<string, Schema["properties"]>(
  Object.entries({
    [HISTORY_SLOT]: {
      ...JSON.parse(jsonSchema("", historyOptionsSchema)).properties,
      includeLastUserMessage: on,
      includeSummaries: on,
    },
    tools: { format, onlyWithSnippets: off },
    "tool-guidelines": { format, heading: { type: "string" }, includePiDefaultGuidelines: off, piStyle: off },
    skills: { format, requireReadTool: off },
    "project-context": { format },
    variables: { format, includeStatic: on, includeSession: on, includeTurn: on },
    date: { includeTime: off },
    "date-cwd": { includeTime: off },
  }),
);

function labelOf(name: string): string {
  const words = name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(" pi ", " Pi's ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function SlotOptions({ item }: { item: Cursor }) {
  const shape = new Shape({ properties: OPTIONS.get(item.at("slot").text) ?? {} });
  const options = item.at("options").shaped(shape);
  const isSwitch = (name: string) => Number(shape.at(name).types.includes("boolean"));
  return shape.keys
    .toSorted((a, b) => isSwitch(a) - isSwitch(b))
    .map((name) => <Field key={name} at={options.at(name)} label={labelOf(name)} fallback={shape.at(name).default} />);
}
