// Completes keys and values from a JSON Schema.
import { type Completion, type CompletionSource, insertCompletionText } from "@codemirror/autocomplete";
import { findNodeAtLocation, getLocation, parseTree } from "jsonc-parser";
import { propertiesOf } from "../../../policy/config/source.ts";
import type { Shape } from "./json-schema.ts";

/** The list is filtered by what stands before the cursor, but a choice also replaces the rest of the string. */
function offer(label: string, inserted: string, rest: number, more: Partial<Completion>): Completion {
  return {
    ...more,
    label,
    apply: (view, _, from, to) => view.dispatch(insertCompletionText(view.state, inserted, from, to + rest)),
  };
}

export function completeFrom(root: Shape): CompletionSource {
  return ({ state, pos, explicit }) => {
    const text = state.doc.toString();
    const { path, isAtPropertyKey, previousNode } = getLocation(text, pos);
    const end = previousNode ? previousNode.offset + previousNode.length : 0;
    const isInString = previousNode !== undefined && text[previousNode.offset] === '"' && pos <= end;
    const line = state.doc.lineAt(pos);
    const word = /\w*$/.exec(line.text.slice(0, pos - line.from))?.[0] ?? "";
    const from = isInString ? previousNode.offset : pos - word.length;
    if ((from === pos && !explicit) || /(?:^|\s)\/[/*]/.test(text.slice(line.from, from))) return null;
    if (isInString && pos === end && pos > from + 1 && text[pos - 1] === '"') return null;
    const rest = isInString && text[end - 1] === '"' ? end - pos : 0;

    if (!isAtPropertyKey) {
      const shape = root.at(...path);
      const options = shape.choices.map((value, index) => {
        const json = JSON.stringify(value);
        return offer(json, json, rest, { boost: -index, ...(value === shape.default && { detail: "default" }) });
      });
      return { from, options };
    }
    const parent = path.slice(0, -1);
    const tree = parseTree(text);
    const object = tree && findNodeAtLocation(tree, parent);
    const taken = (object ? propertiesOf(object) : []).filter(({ keyNode }) => keyNode.offset !== from);
    const colon = /^\s*:/.test(text.slice(pos + rest)) ? "" : ": ";
    const shape = root.at(...parent);
    const options = shape.keys
      .filter((key) => !taken.some((property) => property.key === key))
      .map((key) => offer(`"${key}"`, `"${key}"${colon}`, rest, { info: shape.at(key).description }));
    return { from, options };
  };
}
