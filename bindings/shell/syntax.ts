// Parses a command line. The kernel reads all of its text. Where there is control flow, tree-sitter says where the
// nested parts lie, and the kernel doubts any part that does not start and end where bash would have it.
import type { Node, Parser } from "web-tree-sitter";
import type { Kernel } from "../kernel/kernel.ts";
import {
  type Command,
  checkNestedParts,
  Doubt,
  type Expansions,
  Mode,
  Operator,
  Splitter,
  Substitution,
} from "../kernel/splitter.ts";
import type { Budget } from "./budget.ts";
import { treeOf } from "./grammar.ts";
import type { Compound, Script, Statement } from "./script.ts";

export interface Parsed {
  readonly script: Script;
  /** A bit for each `Doubt`. */
  readonly doubts: number;
}

/** Thrown when a command has control flow and the grammar has not been loaded. */
export class GrammarNeeded extends Error {}

const NESTED = [
  "command_substitution",
  "process_substitution",
  "compound_statement",
  "subshell",
  "if_statement",
  "while_statement",
  "for_statement",
  "c_style_for_statement",
  "case_statement",
  "function_definition",
  "test_command",
];
const FUNCTION_HEADER = /^(?:function[ \t]+([\w:.-]+)(?:[ \t]*\([ \t]*\)|[ \t\n])|([\w:.-]+)[ \t]*\([ \t]*\))[ \t\n]*$/;
const CONSTANT_ARITHMETIC = /^[\d \t\n+\-*/%<>=!&|^~?:,;]*$/;
const WORD_BOUNDARY = /[ \t\n;&|()<>]/;
const GUESSED = 1 << Doubt.Guess;
const NONE: readonly never[] = [];

function word(value: string): Command["words"][number] {
  return { source: value, value, flags: 0 };
}

function keywordsOf(node: Node, wanted: readonly string[]): Node[] {
  return node.children.flatMap((child) => {
    const { type } = child;
    if (type === "elif_clause" || type === "else_clause" || type === "do_group") return keywordsOf(child, wanted);
    return wanted.includes(type) ? [child] : [];
  });
}

function hasHeredoc({ redirects }: Command): boolean {
  return redirects.some(({ body }) => body !== undefined);
}

/** Whether it is only simple commands, with no `;` or line break to part them. */
function isOneList(script: Script): boolean {
  return script.every(
    ({ command, compound }, index) =>
      !compound && (command.operator !== Operator.Sequence || index === script.length - 1),
  );
}

class TreeReader {
  doubts = 0;
  private parts = 0;
  /** In the substitution being read, apart from those inside it. */
  private sawHeredoc = false;
  private readonly splitter: Splitter;
  private readonly text: string;
  private readonly budget: Budget;
  private nodes: Map<number, Node> | undefined;

  constructor(splitter: Splitter, budget: Budget) {
    this.budget = budget;
    this.splitter = splitter;
    this.text = splitter.text;
  }

  useTree(root: Node): void {
    const nodes = new Map<number, Node>();
    for (const node of root.descendantsOfType(NESTED)) {
      let start = node.startIndex;
      // Inside a string, the grammar may count the white space before a substitution as part of it.
      while (/\s/.test(this.text[start] ?? "")) start++;
      // The kernel reads backticks and `[` by itself.
      const isPlain = this.text[start] === "`" || (this.text[start] === "[" && this.text[start + 1] !== "[");
      if (!isPlain && !nodes.has(start)) nodes.set(start, node);
    }
    this.splitter.setSpans([...nodes].map(([start, node]) => ({ start, end: node.endIndex })));
    this.nodes = nodes;
  }

  script(from: number, to: number, mode: Mode): Statement[] {
    const { commands, doubts } = this.splitter.split(from, to, mode);
    this.doubts |= doubts;
    this.sawHeredoc ||= commands.some(hasHeredoc);
    for (const command of commands) this.budget.spendOn(command);
    return this.budget.nested(() => this.statements(commands));
  }

  statements(commands: readonly Command[]): Statement[] {
    const statements: Statement[] = [];
    for (const command of commands) {
      const node = command.compoundAt === undefined ? undefined : this.nodes?.get(command.compoundAt);
      const substitutions = command.expansions?.substitutions.map((one) => this.substitution(one)) ?? NONE;
      statements.push({ command, compound: node && this.compound(node), substitutions });
    }
    return statements;
  }

  private substitution({ start, end, kind }: Expansions["substitutions"][number]): Script | string {
    if (kind === Substitution.Parentheses) return this.parenthesised(start, end);
    const escaped = kind === Substitution.QuotedBackticks ? /\\([$`\\"])|\\\n/g : /\\([$`\\])|\\\n/g;
    return this.text.slice(start, end).replace(escaped, "$1");
  }

  /** bash 5.2 runs its own reprint of a substitution, where a `;` after a heredoc is lost and two commands become one. */
  private parenthesised(start: number, end: number): Script {
    checkNestedParts(++this.parts);
    const outer = this.sawHeredoc;
    this.sawHeredoc = false;
    const script = this.script(start, end, Mode.Script);
    if (this.sawHeredoc) this.require(isOneList(script));
    this.sawHeredoc = outer;
    return script;
  }

  private require(condition: boolean): void {
    if (!condition) this.doubts |= 1 << Doubt.Syntax;
  }

  /** Checks that the grammar's keyword is one to bash too, which has fewer kinds of white space. */
  private past(keyword: Node): number {
    const end = keyword.endIndex;
    this.require(end > keyword.startIndex && WORD_BOUNDARY.test(this.text[end] ?? " "));
    return end;
  }

  /** The commands between each keyword and the next. The last keyword must end the node. */
  private clauses(node: Node, keywords: readonly Node[], closer: string): Script[] {
    this.require(keywords.at(-1)?.endIndex === node.endIndex && this.text.endsWith(closer, node.endIndex));
    return keywords
      .slice(1)
      .map((next, index) => this.script(this.past(keywords[index] as Node), next.startIndex, Mode.Clause));
  }

  private compound(node: Node): Compound {
    const start = node.startIndex;
    const end = node.endIndex;
    const type = node.type;
    if (this.text.startsWith("((", start)) return { kind: "group", body: this.expression(start, end, "((", "))") };
    switch (type) {
      case "test_command":
        return { kind: "group", body: this.expression(start, end, "[[", "]]") };
      case "subshell":
        this.require(this.text[end - 1] === ")");
        return { kind: "subshell", body: this.script(start + 1, end - 1, Mode.Script) };
      case "compound_statement":
        return { kind: "group", body: this.clauses(node, keywordsOf(node, ["{", "}"]), "}").flat() };
      case "if_statement": {
        const keywords = keywordsOf(node, ["if", "then", "elif", "else", "fi"]);
        return { kind: "branches", words: NONE, parts: this.clauses(node, keywords, "fi") };
      }
      case "while_statement": {
        const keywords = keywordsOf(node, ["while", "until", "do", "done"]);
        return { kind: "loop", words: NONE, parts: this.clauses(node, keywords, "done") };
      }
      case "for_statement":
      case "c_style_for_statement":
        return this.forLoop(node, type === "c_style_for_statement");
      case "case_statement":
        return this.caseBranches(node);
      default:
        return this.functionDefinition(node);
    }
  }

  /** `[[ … ]]` and `(( … ))` are judged as commands of those names. */
  private expression(start: number, end: number, opener: string, closer: string): Script {
    const isTest = opener === "[[";
    const inside = this.text.slice(start + 2, end - 2);
    this.require(this.text.endsWith(closer, end) && (!isTest || /^[ \t\n(].*[ \t\n)]$/s.test(inside)));
    const body = this.script(start + 2, Math.max(start + 2, end - 2), isTest ? Mode.Test : Mode.Text);
    const { command } = body[0] as Statement;
    command.text = this.text.slice(start, end);
    command.words.unshift(word(opener));
    command.words.push(word(closer));
    if (!isTest && !CONSTANT_ARITHMETIC.test(inside)) {
      command.expansions = { substitutions: [], variables: [], ...command.expansions, doubt: Doubt.Reevaluation };
    }
    return body;
  }

  /** A range that holds nothing but words, such as the head of a `for` or a `case`. */
  private words(from: number, to: number, mode: Mode): Statement[] {
    const words = this.script(from, to, mode);
    this.require(words.every(({ command, compound }) => !compound && command.redirects.length === 0));
    return words;
  }

  private forLoop(node: Node, isArithmetic: boolean): Compound {
    const [opener, ...keywords] = keywordsOf(node, ["for", "select", "do", "done"]);
    const parts = this.clauses(node, keywords, "done");
    const bodyStart = keywords[0]?.startIndex ?? node.endIndex;
    const headStart = opener ? this.past(opener) : bodyStart;
    if (isArithmetic) {
      const headEnd = this.text.lastIndexOf("))", bodyStart) + 2;
      const head = this.expression(this.text.indexOf("((", headStart), headEnd, "((", "))");
      return { kind: "loop", words: NONE, parts: [head, ...parts] };
    }
    const words = this.words(headStart, bodyStart, Mode.Clause);
    this.require(words.length === 1);
    return {
      kind: "loop",
      words,
      parts,
      variable: words[0]?.command.words[0]?.value ?? "",
      takesEach: opener?.type === "for",
    };
  }

  private caseBranches(node: Node): Compound {
    const children = node.children;
    const keyword = children.find(({ type }) => type === "in") ?? node;
    const words = this.words(this.past(children[0] ?? node), this.past(keyword), Mode.Script);
    this.require(
      words.length === 1 && words[0]?.command.words.length === 2 && this.text.endsWith("esac", node.endIndex),
    );
    const parts: Script[] = [];
    let position = keyword.endIndex;
    for (const item of children.filter(({ type }) => type === "case_item")) {
      const [close = item, terminator] = keywordsOf(item, [")", ";;", ";&", ";;&"]);
      const patternStart = item.startIndex + (this.text[item.startIndex] === "(" ? 1 : 0);
      // The gap is the body of an item with no terminator, or else holds only comments.
      parts.push(this.script(position, item.startIndex, Mode.Script));
      const patterns = this.words(patternStart, close.startIndex, Mode.Script);
      this.require(patterns.every(({ command }) => command.words.length === 1 && command.text !== "esac"));
      for (const pattern of patterns) words.push(pattern);
      if (terminator) parts.push(this.script(close.endIndex, terminator.startIndex, Mode.Script));
      position = (terminator ?? close).endIndex;
    }
    parts.push(this.script(position, Math.max(position, node.endIndex - "esac".length), Mode.Clause));
    return { kind: "branches", words, parts };
  }

  private functionDefinition(node: Node): Compound {
    const bodyStart = Math.max(node.childForFieldName("body")?.startIndex ?? 0, node.startIndex + 1);
    const header = FUNCTION_HEADER.exec(this.text.slice(node.startIndex, bodyStart));
    this.require(header !== null);
    const body = this.script(bodyStart, node.endIndex, Mode.Script);
    this.require(body.length === 1);
    return { kind: "function", name: header?.[1] ?? header?.[2] ?? "", body };
  }
}

/** Undefined if the text has control flow, or if a substitution may not end where the kernel has guessed. */
function withoutGrammar(splitter: Splitter, budget: Budget): Parsed | undefined {
  const { commands, doubts } = splitter.split();
  if (doubts & (1 << Doubt.Structure) || (doubts & GUESSED && doubts & (1 << Doubt.Syntax))) return undefined;
  const reader = new TreeReader(splitter, budget);
  const script = reader.statements(commands);
  if ((doubts & GUESSED) === 0) return { script, doubts };
  const others = (doubts | reader.doubts) & ~GUESSED;
  return others & ~(1 << Doubt.OldBash) ? undefined : { script, doubts: others };
}

export function parse(kernel: Kernel, grammar: Parser | undefined, text: string, budget: Budget): Parsed {
  budget.spend(0, text.length);
  const splitter = new Splitter(kernel, text);
  const plain = withoutGrammar(splitter, budget);
  if (plain) return plain;

  if (!grammar) throw new GrammarNeeded();
  const tree = treeOf(grammar, text, budget);
  try {
    const reader = new TreeReader(splitter, budget);
    reader.useTree(tree.rootNode);
    const script = reader.script(0, text.length, Mode.Script);
    return { script, doubts: reader.doubts };
  } finally {
    tree.delete();
  }
}
