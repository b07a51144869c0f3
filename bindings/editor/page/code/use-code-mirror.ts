// A CodeMirror view whose text is a component's state.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { Annotation, EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Options {
  readonly label: string;
  readonly text: string;
  readonly onEdit: (text: string) => void;
}

const fromState = Annotation.define<true>();

/** Only the part that differs, so that the cursor and the marks elsewhere stay. */
function changeBetween(old: string, text: string): { from: number; to: number; insert: string } {
  let [from, kept] = [0, 0];
  const shorter = Math.min(old.length, text.length);
  while (from < shorter && old[from] === text[from]) from++;
  while (kept < shorter - from && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
  return { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
}

/** `extensions` is called once. */
export function useCodeMirror(options: Options, extensions: () => Extension) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useRef(options);
  latest.current = options;

  useLayoutEffect(() => {
    view.current = new EditorView({
      parent: parent.current as HTMLElement,
      state: EditorState.create({
        doc: options.text,
        extensions: [
          extensions(),
          history(),
          highlightSpecialChars(),
          keymap.of([...defaultKeymap, ...historyKeymap]),
          EditorView.lineWrapping,
          EditorView.cspNonce.of(document.querySelector<HTMLElement>("[nonce]")?.nonce ?? ""),
          EditorView.contentAttributes.of({ "aria-label": options.label }),
          EditorView.updateListener.of(({ state, transactions }) => {
            if (transactions.some((each) => each.docChanged && !each.annotation(fromState)))
              latest.current.onEdit(state.doc.toString());
          }),
        ],
      }),
    });
    return () => view.current?.destroy();
  }, []);

  useLayoutEffect(() => {
    const old = view.current?.state.doc.toString() as string;
    if (old === options.text) return;
    const changes = changeBetween(old, options.text);
    const selection = { anchor: changes.from + changes.insert.length };
    view.current?.dispatch({ changes, selection, scrollIntoView: true, annotations: fromState.of(true) });
  }, [options.text]);

  return { parent, view };
}
