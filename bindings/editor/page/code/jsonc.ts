// JSON with comments for CodeMirror. Actions get the colours that they have in the rest of the page.
import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { Tag } from "@lezer/highlight";
import { ACTIONS } from "../../../kernel/lattice.ts";

interface State {
  depth: number;
  isInComment: boolean;
}

const TAGS = Object.fromEntries(
  ["remark", "key", "text", "scalar", "mark", ...ACTIONS].map((name) => [name, Tag.define()]),
);

function token(stream: StringStream, state: State): string | null {
  if (state.isInComment || stream.match("/*")) {
    state.isInComment = !stream.match(/^.*?\*\//);
    if (state.isInComment) stream.skipToEnd();
    return "remark";
  }
  if (stream.eatSpace()) return null;
  if (stream.match(/^\/\/.*/)) return "remark";
  if (stream.match(/^"(?:[^"\\]|\\.)*"?/))
    return stream.match(/^\s*:/, false) ? "key" : (ACTIONS.find((name) => stream.current() === `"${name}"`) ?? "text");
  if (stream.match(/^[\w.+-]+/)) return "scalar";
  const mark = stream.next() as string;
  state.depth += Number("{[".includes(mark)) - Number("}]".includes(mark));
  return "mark";
}

export const jsonc = [
  StreamLanguage.define<State>({
    startState: () => ({ depth: 0, isInComment: false }),
    token,
    tokenTable: TAGS,
    indent: ({ depth }, after, { unit }) => unit * (depth - Number(/^[}\]]/.test(after))),
    languageData: {
      commentTokens: { line: "//" },
      closeBrackets: { brackets: ["[", "{", '"'] },
      indentOnInput: /^\s*[}\]]$/,
    },
  }),
  syntaxHighlighting(
    HighlightStyle.define(Object.entries(TAGS).map(([name, tag]) => ({ tag, class: `json-${name}` }))),
  ),
];
