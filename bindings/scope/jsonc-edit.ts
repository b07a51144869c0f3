// Edits JSONC in place. jsonc-parser's own insertion would move a comment away from the line that it is about.
import { createScanner, findNodeAtLocation, type Node, parseTree } from "jsonc-parser";

function splice(text: string, offset: number, length: number, content: string): string {
  return text.slice(0, offset) + content + text.slice(offset + length);
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
}

/** Steps past the comma and the comments that follow on the same line. */
function restOfLine(text: string, offset: number): { end: number; hasComma: boolean; endsLine: boolean } {
  const scanner = createScanner(text);
  scanner.setPosition(offset);
  let end = offset;
  let hasComma = false;
  for (scanner.scan(); ; scanner.scan()) {
    const token = text.slice(scanner.getTokenOffset(), scanner.getPosition());
    if (!/^(?:[ \t]|,|\/[/*])/.test(token)) return { end, hasComma, endsLine: /^[\r\n]/.test(token) };
    hasComma ||= token === ",";
    if (token.trim() !== "") end = scanner.getPosition();
  }
}

/** Adds a property after the one at `index`, or first if that is -1. */
export function insertProperty(text: string, object: Node, index: number, key: string, value: unknown): string {
  const properties = object.children ?? [];
  const previous = properties[index];
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, object.offset);
  const start = previous ? endOf(previous) : object.offset + 1;
  const { end, hasComma, endsLine } = restOfLine(text, start);
  const isLast = index === properties.length - 1;
  const comma = isLast && !hasComma ? "" : ",";

  const indent = properties[0] ? indentAt(text, (previous ?? properties[0]).offset) : outer + step;
  const spread = JSON.stringify(value, null, step).replaceAll("\n", newline + indent);
  let added = `${newline}${indent}${JSON.stringify(key)}: ${spread}${comma}`;
  if (!endsLine)
    added =
      properties.length === 0 ? added + newline + outer : ` ${JSON.stringify(key)}: ${JSON.stringify(value)}${comma}`;
  const inserted = splice(text, end, 0, added);
  if (!previous || hasComma) return inserted;
  // A comma that was written on a later line now follows the new property.
  const isCommaLater = /^\s*,/.test(text.slice(end));
  return splice(isCommaLater ? splice(text, end, 0, added.replace(/,$/, "")) : inserted, start, 0, ",");
}

export function replaceValue(text: string, node: Node, content: string): string {
  return splice(text, node.offset, node.length, content);
}

/** The text, with an object in it if it held only comments, and its root. */
export function openObject(given: string): { text: string; root: Node } {
  const text = parseTree(given) ? given : `${given.replace(/[^\n]$/, "$&\n")}{}\n`;
  return { text, root: parseTree(text) as Node };
}

/** Sets the value at a path, adding the objects on the way that are missing. */
export function setValue(given: string, path: readonly string[], value: unknown): string {
  const { text, root } = openObject(given);
  const node = findNodeAtLocation(root, [...path]);
  if (node) return replaceValue(text, node, JSON.stringify(value));
  const key = path.at(-1) as string;
  const parent = findNodeAtLocation(root, path.slice(0, -1));
  if (!parent) return setValue(text, path.slice(0, -1), { [key]: value });
  return insertProperty(text, parent, (parent.children?.length ?? 0) - 1, key, value);
}
