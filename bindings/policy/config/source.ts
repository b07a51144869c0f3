// A JSONC document with positions, and problems as data.
import { closest, distance } from "fastest-levenshtein";
import { type JSONPath, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface Diagnostic extends Position {
  /** An error makes its layer broken; a warning does not. */
  readonly severity: "error" | "warning" | "info";
  readonly message: string;
}

export function isError({ severity }: Pick<Diagnostic, "severity">): boolean {
  return severity === "error";
}

export function hasErrorIn(file: string, diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some((problem) => problem.file === file && isError(problem));
}

/** Orders positions in one file. */
export function byPosition(a: Position, b: Position): number {
  return a.line - b.line || a.column - b.column;
}

export interface Property {
  readonly key: string;
  readonly keyNode: Node;
  readonly value: Node;
}

/** Whatever walks the tree later must not run out of stack. */
const MOST_LEVELS = 256;
const SYNTAX_ERRORS: Readonly<Record<string, string>> = {
  InvalidSymbol: "unexpected text; keys and strings need straight double quotes",
  InvalidEscapeCharacter: "unknown escape; write a backslash as \\\\",
  InvalidCharacter: "a string holds a raw tab or control character",
  UnexpectedEndOfString: "a string has no closing quote",
  UnexpectedEndOfComment: "a comment has no closing */",
  EndOfFileExpected: "unexpected text after the closing brace",
};

/** In file order, repeats included, which a JavaScript object cannot keep. */
export function propertiesOf(node: Node): Property[] {
  return (node.children ?? []).flatMap(({ children: [keyNode, value] = [] }) =>
    keyNode && value ? [{ key: keyNode.value as string, keyNode, value }] : [],
  );
}

function isDeeperThan(levels: number, { children = [] }: Node): boolean {
  return levels === 0 || children.some((child) => isDeeperThan(levels - 1, child));
}

function isSwapOf(given: string, name: string): boolean {
  return [...given].sort().join("") === [...name].sort().join("") && distance(given, name) === 2;
}

/** ` Did you mean "…"?` if one of the names is close enough to be what was meant. */
export function suggestion(given: string, names: readonly string[]): string {
  if (names.length === 0) return "";
  const typed = given.toLowerCase();
  const lowered = names.map((name) => name.toLowerCase());
  const nearest = lowered.find((name) => isSwapOf(typed, name)) ?? closest(typed, lowered);
  const isClose = isSwapOf(typed, nearest) || distance(typed, nearest) <= Math.max(1, Math.floor(nearest.length / 3));
  return isClose ? ` Did you mean "${names[lowered.indexOf(nearest)]}"?` : "";
}

export class Source {
  readonly diagnostics: Diagnostic[] = [];
  /** Absent if the text holds no value, or has a syntax error. */
  readonly root: Node | undefined;
  readonly #file: string;
  readonly #lineStarts: number[];
  readonly #values = new Map<Node, ReadonlyMap<string, Node>>();

  constructor(file: string, given: string) {
    const text = given.replace(/^\ufeff/, "");
    this.#file = file;
    this.#lineStarts = [0, ...[...text.matchAll(/\r\n?|\n/g)].map((match) => match.index + match[0].length)];
    const errors: ParseError[] = [];
    try {
      const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
      if (root && isDeeperThan(MOST_LEVELS, root)) throw new RangeError();
      if (errors[0]) this.#reportSyntax(errors[0]);
      else this.root = root;
    } catch {
      this.report("error", 0, "The file is nested too deeply to read.");
    }
  }

  #reportSyntax({ error, offset }: ParseError): void {
    const code = printParseErrorCode(error);
    const cause = SYNTAX_ERRORS[code] ?? code.replace(/\B[A-Z]/g, " $&").toLowerCase();
    this.report("error", offset, `Syntax error: ${cause}. Nothing in this file applies.`);
  }

  positionAt(offset: number): Position {
    let line = 0;
    for (let last = this.#lineStarts.length - 1; line < last; ) {
      const middle = (line + last + 1) >> 1;
      if ((this.#lineStarts[middle] as number) <= offset) line = middle;
      else last = middle - 1;
    }
    return { file: this.#file, line: line + 1, column: offset - (this.#lineStarts[line] as number) + 1 };
  }

  /** Where the value at a path starts, or else its nearest ancestor. Of repeated keys the last one counts. */
  offsetOf(path: JSONPath, part: "key" | "value"): number {
    let node = this.root;
    for (const step of path) {
      const child = node?.type === "object" ? this.#valuesIn(node).get(step) : node?.children?.[step as number];
      if (!child) return node?.offset ?? 0;
      node = child;
    }
    return (part === "key" && node?.parent?.type === "property" ? node.parent : node)?.offset ?? 0;
  }

  #valuesIn(object: Node): ReadonlyMap<string | number, Node> {
    const values = this.#values.get(object) ?? new Map(propertiesOf(object).map(({ key, value }) => [key, value]));
    this.#values.set(object, values);
    return values;
  }

  report(severity: Diagnostic["severity"], offset: number, message: string): void {
    this.diagnostics.push({ ...this.positionAt(offset), severity, message });
  }
}
