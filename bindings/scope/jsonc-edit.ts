// Edits JSONC in place. jsonc-parser's own insertion would move a comment away from the line that it is about.
import { createScanner, getNodeValue, type JSONPath, type Node, type ParseError, parseTree } from "jsonc-parser";

/** The text is not one that can be edited without losing something. */
export class EditError extends Error {}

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

/** Where the comma is, if one comes next. */
function commaAfter(text: string, offset: number): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

type Path = Readonly<JSONPath>;

/** Adds a property after the one at `index`, or first if that is -1. With a number for its key, an array's element. */
export function insertProperty(
  text: string,
  object: Node,
  index: number,
  key: string | number,
  value: unknown,
): string {
  const properties = object.children ?? [];
  const previous = properties[index];
  const start = previous ? endOf(previous) : object.offset + 1;
  const { end, hasComma, endsLine } = restOfLine(text, start);
  // A comma that stands on a later line will follow the new property.
  const needsComma = hasComma || (index < properties.length - 1 && commaAfter(text, end) === undefined);
  const name = typeof key === "string" ? `${JSON.stringify(key)}: ` : "";
  const member = (json: string): string => `${name}${json}${needsComma ? "," : ""}`;

  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, object.offset);
  const neighbour = previous ?? properties[0];
  const lineStart = newline + (neighbour ? indentAt(text, neighbour.offset) : outer + step);
  const ownLine = lineStart + member(JSON.stringify(value, null, step).replaceAll("\n", lineStart));
  const added = endsLine ? ownLine : neighbour ? ` ${member(JSON.stringify(value))}` : ownLine + newline + outer;
  return splice(splice(text, end, 0, added), start, 0, previous && !hasComma ? "," : "");
}

export function replaceValue(text: string, node: Node, content: string): string {
  return splice(text, node.offset, node.length, content);
}

/** The text, with an object in it if it held only comments, and its root. */
export function openObject(given: string): { text: string; root: Node } {
  const errors: ParseError[] = [];
  // A space in place of a byte order mark keeps the offsets right.
  const root = parseTree(given.replace(/^\ufeff/, " "), errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length > 0) throw new EditError("The file has a syntax error, and was left as it is.");
  if (!root) return openObject(`${given.replace(/[^\n\ufeff]$/, "$&\n")}{}\n`);
  if (root.type !== "object") throw new EditError("The file does not hold an object, and was left as it is.");
  return { text: given, root };
}

/** Of repeated keys the last one counts, as it does when the file is read. */
export function nodeAt(root: Node, path: Path): Node | undefined {
  return path.reduce<Node | undefined>(
    (node, key) =>
      node?.type === "object"
        ? node.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1]
        : node?.children?.[key as number],
    root,
  );
}

/** Sets the value at a path, adding what is missing on the way. An index past an array's end appends to it. */
export function setValue(given: string, path: Path, value: unknown): string {
  const { text, root } = openObject(given);
  const node = nodeAt(root, path);
  if (node) return replaceValue(text, node, JSON.stringify(value));
  const [way, key] = [path.slice(0, -1), path.at(-1) as string | number];
  const kind = typeof key === "string" ? "object" : "array";
  const parent = nodeAt(root, way);
  if (!parent) return setValue(text, way, kind === "object" ? { [key]: value } : [value]);
  if (parent.type !== kind) throw new EditError(`${way.join(".")} is not an ${kind}, and was left as it is.`);
  return insertProperty(text, parent, (parent.children?.length ?? 0) - 1, key, value);
}

/** Removes the element at a path, or the property each time that it is written. Comments around it stay. */
export function removeValue(given: string, path: Path): string {
  const { text, root } = openObject(given);
  const node = nodeAt(root, path);
  const property = node?.parent?.type === "array" ? node : node?.parent;
  if (!property) return given;
  const siblings = property.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(property) - 1];
  const comma = commaAfter(text, endOf(property)) ?? (previous && commaAfter(text, endOf(previous)));
  const [head, tail] = [text.slice(0, property.offset), text.slice(endOf(property))];
  const before = comma !== undefined && comma < property.offset ? splice(head, comma, 1, "") : head;
  const after = comma !== undefined && comma > property.offset ? splice(tail, comma - endOf(property), 1, "") : tail;
  const ownsLine = /^[ \t]*\r?\n/.test(after);
  const joined = ownsLine
    ? before.replace(/(?:\r?\n)?[ \t]*$/, "") + after.replace(/^[ \t]+/, "")
    : before + after.replace(/^ /, "");
  return property === node ? joined : removeValue(joined, path);
}

/** Makes the value at a path a list of these scalars. An array that is there keeps its layout and its comments. */
export function setElements(given: string, path: Path, values: readonly unknown[]): string {
  const { text, root } = openObject(given);
  const array = nodeAt(root, path);
  if (array?.type !== "array") return setValue(text, path, values);
  const old = (array.children ?? []).map(getNodeValue);
  const indices = [...(old.length > values.length ? old : values).keys()];
  const at = indices.find((index) => old[index] !== values[index]);
  if (at === undefined) return text;
  const edited =
    old.length > values.length
      ? removeValue(text, [...path, at])
      : old.length < values.length
        ? insertProperty(text, array, at - 1, at, values[at])
        : setValue(text, [...path, at], values[at]);
  return setElements(edited, path, values);
}

function piece(text: string, start: number, end: number): { start: number; content: string } {
  return { start, content: text.slice(start, end) };
}

/** The comments that end an element's line. Undefined where no comment could stand there. */
function remarkAfter(text: string, element: Node): ReturnType<typeof piece> | undefined {
  const start = endOf(element) + Number(text[endOf(element)] === ",");
  const { end, hasComma, endsLine } = restOfLine(text, start);
  return endsLine && !hasComma ? piece(text, start, end + text.slice(end).search(/[\r\n]/)) : undefined;
}

/** Moves an array's element to another index, with the comments on the lines above it and at the end of its line. */
export function moveElement(given: string, path: Path, from: number, to: number): string {
  const { text, root } = openObject(given);
  const array = nodeAt(root, path) as Node;
  const places = (array.children ?? []).map((node, index, all) => {
    const { end } = restOfLine(text, index > 0 ? endOf(all[index - 1] as Node) : array.offset + 1);
    const gap = text.slice(end, node.offset);
    const start = commaAfter(text, end) === undefined ? node.offset - gap.trimStart().length : node.offset;
    return piece(text, start, endOf(node));
  });
  const remarks = (array.children ?? []).flatMap((node) => remarkAfter(text, node) ?? []);
  const changes = (remarks.length === places.length ? [places, remarks] : [places]).flatMap((pieces) => {
    const moved = pieces.toSpliced(from, 1).toSpliced(to, 0, ...pieces.slice(from, from + 1));
    return pieces.map((old, index) => ({ ...old, next: (moved[index] ?? old).content }));
  });
  return changes
    .sort((a, b) => b.start - a.start)
    .reduce((edited, { start, content, next }) => splice(edited, start, content.length, next), text);
}
