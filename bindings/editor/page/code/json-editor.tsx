// A JSONC file in CodeMirror, with completion from its schema and its problems in place.
import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { useLayoutEffect } from "preact/hooks";
import type { Diagnostic, Position } from "../../../policy/config/source.ts";
import { visible } from "../../../policy/explain.ts";
import { completeFrom } from "./completion.ts";
import type { Shape } from "./json-schema.ts";
import { jsonc } from "./jsonc.ts";
import { useCodeMirror } from "./use-code-mirror.ts";

export type Spot = Pick<Position, "line" | "column">;

interface Props {
  label: string;
  text: string;
  shape: Shape;
  diagnostics: readonly Diagnostic[];
  isReadOnly?: boolean;
  /** Each new object is selected and scrolled to. */
  revealed: Spot | undefined;
  onEdit(text: string): void;
}

const readOnly = new Compartment();

function tokenAt(doc: Text, { line, column }: Spot): { from: number; to: number } {
  const start = doc.line(Math.min(line, doc.lines));
  const from = Math.min(start.from + column - 1, start.to);
  const token = /^(?:"(?:[^"\\]|\\.)*"?|\w+|.)/.exec(start.text.slice(from - start.from));
  return { from, to: from + (token?.[0].length ?? 0) };
}

export function JsonEditor({ label, text, shape, diagnostics, isReadOnly = false, revealed, onEdit }: Props) {
  // CodeMirror has one kind of line ending, and the file is to keep its own.
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const { parent, view } = useCodeMirror(
    { label, text: text.replace(/\r\n?/g, "\n"), onEdit: (edited) => onEdit(edited.replaceAll("\n", newline)) },
    () => [
      jsonc,
      lintGutter(),
      lineNumbers(),
      highlightActiveLine(),
      bracketMatching(),
      closeBrackets(),
      indentOnInput(),
      autocompletion({ override: [completeFrom(shape)], icons: false }),
      keymap.of([...closeBracketsKeymap, ...lintKeymap]),
      readOnly.of([]),
    ],
  );

  useLayoutEffect(() => {
    view.current?.dispatch({ effects: readOnly.reconfigure(EditorState.readOnly.of(isReadOnly)) });
  }, [isReadOnly]);

  useLayoutEffect(() => {
    const { state, dispatch } = view.current as EditorView;
    const marks = diagnostics.map((each) => ({
      ...tokenAt(state.doc, each),
      severity: each.severity,
      message: visible(each.message),
    }));
    dispatch(setDiagnostics(state, marks));
  }, [diagnostics]);

  useLayoutEffect(() => {
    if (!revealed || !view.current) return;
    const { from, to } = tokenAt(view.current.state.doc, revealed);
    const effects = EditorView.scrollIntoView(from, { y: "center" });
    view.current.dispatch({ selection: { anchor: from, head: to }, effects });
    view.current.focus();
  }, [revealed]);

  return <div class="code" ref={parent} />;
}
