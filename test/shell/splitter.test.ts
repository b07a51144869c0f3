import fc from "fast-check";
import { expect, test } from "vitest";
import { Operator, Redirection, Splitter } from "../../bindings/kernel/splitter.ts";
import { Budget } from "../../bindings/shell/budget.ts";
import { GrammarNeeded, parse } from "../../bindings/shell/syntax.ts";
import { runs } from "../kernel/support.ts";
import { mutatedScript, script, text } from "./scripts.ts";
import { grammar, kernel } from "./support.ts";

const OPERATORS = {
  ";": Operator.Sequence,
  "&&": Operator.And,
  "||": Operator.Or,
  "|": Operator.Pipe,
  "|&": Operator.Pipe,
  "&": Operator.Background,
};
const REDIRECTS = { "<": Redirection.Read, "<<<": Redirection.HereString, ">&": Redirection.Descriptor };

/** The commands of a plain line, by tree-sitter alone. */
function commandsIn(root) {
  const commands = [];
  function visit(node) {
    const command = commands.at(-1);
    if (node.type === "command") commands.push({ words: [], redirects: [], operator: Operator.Sequence });
    if (node.type in OPERATORS) {
      command.operator = OPERATORS[node.type];
    } else if (node.type.endsWith("_redirect")) {
      // The grammar takes the words after a redirect for more targets.
      const [operator, target, ...words] = node.children.filter(({ type }) => type !== "file_descriptor");
      command.redirects.push([REDIRECTS[operator.type] ?? Redirection.Write, target.text]);
      command.words.push(...words.map((word) => word.text));
    } else if (node.parent?.type === "command") {
      command.words.push(node.text);
    } else {
      for (const child of node.children) visit(child);
    }
  }
  visit(root);
  return commands;
}

const pick = fc.constantFrom;
// biome-ignore format: a list of short words
const word = fc.string({ minLength: 1, maxLength: 3, unit: pick(
  "a", "-b", "x.ts", "src/", "*", "'a | b'", "'\"'", '"a; b"', '"a\\"b"', '"$v"', "${v}", "${v:-a}", "a\\;b", "$'\\''", "é", "'#'", "'\n'",
) });
const redirect = fc.oneof(
  text`${pick(">", ">>", "<", "2>", "&>", "&>>", ">|")}${pick("", " ")}${word}`,
  pick("2>&1", ">&2"),
);
const command = fc
  .tuple(
    pick("", "", "X=1 ", "X='a b' Y=$v "),
    pick("ls", "git", "./run", "'my tool'"),
    fc.array(fc.tuple(pick(" ", "  ", "\t", " \\\n  "), fc.oneof(word, word, word, redirect)), { maxLength: 4 }),
  )
  .map((parts) => parts.flat(2).join(""));
const separator = pick("; ", ";", " && ", "&&", " || ", " | ", "|", " |& ", " & ", "\n", " &&\n", " # a; 'b\n");
const line = fc
  .tuple(command, fc.array(fc.tuple(separator, command), { maxLength: 4 }), pick("", ";", " &", "\n"))
  .map((parts) => parts.flat(2).join(""));

test("the kernel splits a plain line into the commands, words, redirects and operators that tree-sitter finds", () => {
  const property = fc.property(line, (source) => {
    const tree = grammar.parse(source);
    const expected = tree.rootNode.hasError ? undefined : commandsIn(tree.rootNode);
    tree.delete();
    fc.pre(expected !== undefined);
    const { commands, doubts } = new Splitter(kernel, source).split();
    expect(doubts).toBe(0);
    expect(
      commands.map(({ words, redirects, operator }) => ({
        words: words.map((word) => word.source),
        // The redirect that `|&` implies has no target.
        redirects: redirects.flatMap(({ kind, targets }) => targets.map(({ source }) => [kind, source])),
        operator,
      })),
    ).toEqual(expected);
  });
  fc.assert(property, runs(800));
});

/** Undefined if it needs the grammar. */
function parsedAlone(source) {
  try {
    return parse(kernel, undefined, source, new Budget());
  } catch (error) {
    if (error instanceof GrammarNeeded) return undefined;
    throw error;
  }
}

test.each([
  'wc -l $(git ls-files | head -3) <(ls "$(pwd)")',
  "git commit -m \"$(cat <<'EOF'\nIt's done :) \"really\n\nEOF\n)\"",
  "echo $(cat <<-END | wc\n\t(\n\tEND\n) $(cat <<< ')')",
])("substitutions are read without the grammar: %j", (source) => {
  expect(parsedAlone(source).script[0].substitutions).not.toEqual([]);
});

test.each([
  "echo $(case a in a) ls;; esac)",
  "echo $(ls # )\nrm x)",
  "echo $(cat <<'A B'\n)\nA B\nrm x)",
  "echo $(cat <<A <<B\nB\n)\nA\nB\nrm x)",
  "echo $(echo ${v:-)}; rm x)",
])("a substitution whose end the kernel misses is left to the grammar: %j", (source) => {
  expect(parsedAlone(source)).toBeUndefined();
});

test("the kernel ends each substitution where tree-sitter does", () => {
  const property = fc.property(fc.oneof(script, mutatedScript), (source) => {
    const alone = /[$<]\(/.test(source) ? parsedAlone(source) : undefined;
    fc.pre(alone?.doubts === 0);
    const withGrammar = parse(kernel, grammar, `${source}\n(m0)`, new Budget());
    fc.pre(withGrammar.doubts === 0);
    expect(withGrammar.script.slice(0, -1)).toEqual(alone.script);
  });
  fc.assert(property, runs(150));
});
