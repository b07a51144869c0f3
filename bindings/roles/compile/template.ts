// Finds the macros in a text, in one pass however they nest.

export interface Macro {
  /** As written, with its braces. */
  readonly raw: string;
  readonly name: string;
  readonly args: readonly Template[];
}

export interface Template {
  readonly raw: string;
  readonly pieces: readonly (string | Macro)[];
}

/** Macros below this depth are plain text. */
const DEEPEST = 100;

/** Text, at even indexes, and the marks between. */
function tokensOf(text: string): string[] {
  return text.split(/(\{\{|\}\}|::)/);
}

/** For each `{{` that is closed, the index of its `}}`. */
function closersOf(tokens: readonly string[]): Map<number, number> {
  const closers = new Map<number, number>();
  const open: number[] = [];
  for (let index = 1; index < tokens.length; index += 2) {
    if (tokens[index] === "{{") open.push(index);
    else if (tokens[index] === "}}" && open.length > 0) closers.set(open.pop() as number, index);
  }
  return closers;
}

export function parseTemplate(text: string): Template {
  const tokens = tokensOf(text);
  const closers = closersOf(tokens);

  /** Inside a macro, `::` separates the templates. */
  function read(start: number, end: number, depth: number): Template[] {
    const templates = [{ raw: "", pieces: [] as (string | Macro)[] }];
    for (let index = start; index < end; index++) {
      const token = tokens[index] as string;
      if (token === "::" && depth > 0) {
        templates.push({ raw: "", pieces: [] });
        continue;
      }
      const closer = closers.get(index);
      const piece = closer === undefined ? token : macroAt(index, closer, depth);
      const current = templates.at(-1) as (typeof templates)[number];
      current.raw += typeof piece === "string" ? piece : piece.raw;
      current.pieces.push(piece);
      index = closer ?? index;
    }
    return templates;
  }

  function macroAt(opener: number, closer: number, depth: number): Macro | string {
    if (depth === DEEPEST) return tokens.slice(opener, closer + 1).join("");
    const parts = read(opener + 1, closer, depth + 1);
    const [name, ...args] = parts;
    return { raw: `{{${parts.map(({ raw }) => raw).join("::")}}}`, name: name?.raw.trim() ?? "", args };
  }

  return read(0, tokens.length, 0)[0] as Template;
}

function namesIn({ pieces }: Template): string[] {
  return pieces.flatMap((piece) => (typeof piece === "string" ? [] : [piece.name, ...piece.args.flatMap(namesIn)]));
}

/** Those in arguments included, whether or not they would be reached. */
export function macroNamesIn(text: string): string[] {
  return namesIn(parseTemplate(text));
}
