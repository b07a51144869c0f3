// Turns the kernel's records for a command line into commands.
import {
  Address,
  Area,
  Doubt,
  Field,
  Kind,
  Limit,
  Mark,
  Mode,
  Operator,
  Overflow,
  Redirection,
  Substitution,
  WordFlag,
} from "../../kernel/layout.ts";
import { type Kernel, LimitError } from "./kernel.ts";

export { Doubt, Limit, Mode, Operator, Redirection, Substitution, WordFlag };

export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Word {
  readonly source: string;
  /** Without quotes or escapes. With `WordFlag.Expands`, it goes through `substitute`. */
  readonly value: string;
  readonly flags: number;
}

export interface Redirect {
  readonly kind: Redirection;
  /** One word, unless its braces expand. */
  readonly targets: Word[];
  body?: string;
}

export interface Expansions {
  readonly substitutions: (Span & { readonly kind: Substitution })[];
  readonly variables: { readonly name: string; readonly assigns: boolean }[];
  doubt: Doubt | undefined;
}

export interface Command {
  text: string;
  readonly words: Word[];
  readonly redirects: Redirect[];
  expansions: Expansions | undefined;
  /** Where its span starts, for a compound command. */
  compoundAt: number | undefined;
  operator: Operator;
  negated: boolean;
}

export interface Split {
  readonly commands: Command[];
  /** A bit for each `Doubt` about the text as a whole, as opposed to one command of it. */
  readonly doubts: number;
}

const OVERFLOWS: Readonly<Record<number, string>> = {
  [Overflow.Records]: `it has more than ${Limit.Records} words, commands and redirects`,
  [Overflow.Words]: `its quoted or expanded words hold more than ${Limit.Words} characters`,
  [Overflow.Nesting]: `it is nested more than ${Limit.Nesting} deep`,
  [Overflow.Heredocs]: `it has more than ${Limit.Heredocs} heredocs open at once`,
};
const EXPANSION = /([\ufdd0\ufdd1])(\w*)\ufdd2/;
const SPLITS = String.fromCharCode(Mark.Split);

/** Replaces each expansion in a value. The name is empty for all but a plain variable. */
export function substitute(value: string, replacement: (name: string, splits: boolean) => string): string {
  let text = "";
  let rest = value;
  // `replace` with a function is several times slower.
  for (let found = EXPANSION.exec(rest); found; found = EXPANSION.exec(rest)) {
    text += rest.slice(0, found.index) + replacement(found[2] as string, found[1] === SPLITS);
    rest = rest.slice(found.index + found[0].length);
  }
  return text + rest;
}

export function checkNestedParts(count: number): void {
  if (count > Limit.Spans) throw new LimitError(`it has more than ${Limit.Spans} nested parts`);
}

function emptyCommand(): Command {
  return {
    text: "",
    words: [],
    redirects: [],
    expansions: undefined,
    compoundAt: undefined,
    operator: Operator.Sequence,
    negated: false,
  };
}

function expansionsOf(command: Command): Expansions {
  command.expansions ??= { substitutions: [], variables: [], doubt: undefined };
  return command.expansions;
}

/** A heredoc's body comes after its command has closed, so its expansions are gathered on the next one first. */
function moveExpansions(from: Command, to: Command): void {
  if (!from.expansions) return;
  const target = expansionsOf(to);
  for (const substitution of from.expansions.substitutions) target.substitutions.push(substitution);
  for (const variable of from.expansions.variables) target.variables.push(variable);
  target.doubt ??= from.expansions.doubt;
  from.expansions = undefined;
}

/** Holds one text in the kernel's input, until the kernel is next given another. */
export class Splitter {
  private readonly kernel: Kernel;
  readonly text: string;

  constructor(kernel: Kernel, text: string) {
    this.kernel = kernel;
    this.text = text;
    kernel.write(text);
    kernel.exports.setSpanCount(-1);
  }

  /** Tells the kernel where compound commands and substitutions lie, in order of their start. */
  setSpans(spans: readonly Span[]): void {
    checkNestedParts(spans.length);
    this.kernel.integers.set(
      spans.flatMap(({ start, end }) => [start, end]),
      Address.Spans / 4,
    );
    this.kernel.exports.setSpanCount(spans.length);
  }

  split(from = 0, to = this.text.length, mode = Mode.Script): Split {
    const { text } = this;
    const count = this.kernel.exports.split(from, to, text.length, mode);
    if (count < 0) throw new LimitError(OVERFLOWS[count]);
    const fields = this.kernel.integers;
    const commands: Command[] = [];
    const heredocs: [Command, Redirect][] = [];
    let command = emptyCommand();
    let targets = command.words;
    let targetStart = -1;
    let doubts = 0;

    const last = Address.Records / 4 + count * Field.Count;
    for (let record = Address.Records / 4; record < last; record += Field.Count) {
      const start = fields[record + Field.Start] as number;
      const end = fields[record + Field.End] as number;
      const detail = fields[record + Field.Detail] as number;
      const valueStart = fields[record + Field.ValueStart] as number;
      switch (fields[record + Field.Kind]) {
        case Kind.Word: {
          const source = text.slice(start, end);
          const valueEnd = fields[record + Field.ValueEnd] as number;
          const value = valueStart === start && valueEnd === end ? source : this.value(valueStart, valueEnd);
          (start === targetStart ? targets : command.words).push({ source, value, flags: detail });
          break;
        }
        case Kind.Command:
          command.text = text.slice(start, end);
          command.operator = detail;
          command.negated = valueStart === 1;
          commands.push(command);
          command = emptyCommand();
          break;
        case Kind.Redirect: {
          targets = [];
          targetStart = end;
          const redirect: Redirect = { kind: detail, targets };
          command.redirects.push(redirect);
          if (detail === Redirection.Heredoc) heredocs.push([command, redirect]);
          break;
        }
        case Kind.Body: {
          const [owner, redirect] = heredocs.shift() as [Command, Redirect];
          redirect.body = text.slice(start, end);
          moveExpansions(command, owner);
          break;
        }
        case Kind.Substitution:
          expansionsOf(command).substitutions.push({ start, end, kind: detail });
          break;
        case Kind.Variable:
          expansionsOf(command).variables.push({ name: text.slice(start, end), assigns: detail === 1 });
          break;
        case Kind.Compound:
          command.compoundAt = start;
          break;
        default:
          if (detail === Doubt.Reevaluation || detail === Doubt.Expansion) expansionsOf(command).doubt ??= detail;
          else doubts |= 1 << detail;
      }
    }
    if (command.expansions) doubts |= 1 << Doubt.Syntax;
    return { commands, doubts };
  }

  private value(start: number, end: number): string {
    return start < Area.Draft ? this.text.slice(start, end) : this.kernel.read(start, end);
  }
}
