// The field for a call, with each unit and path in the colour of its action.
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, placeholder } from "@codemirror/view";
import { useLayoutEffect } from "preact/hooks";
import { describeCause } from "../../../policy/explain.ts";
import { useCodeMirror } from "../code/use-code-mirror.ts";
import type { Span } from "./spans.ts";

const colour = StateEffect.define<DecorationSet>();
const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) => effects.find((each) => each.is(colour))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

interface Props {
  text: string;
  /** Absent while they are those of an earlier text. */
  spans: readonly Span[] | undefined;
  onEdit(text: string): void;
}

export function CallInput({ text, spans, onEdit }: Props) {
  const { parent, view } = useCodeMirror({ label: "Call", text, onEdit }, () => [
    colours,
    // To bash a carriage return is part of a word.
    EditorState.lineSeparator.of("\n"),
    placeholder("A command, a path, or the tool's input as JSON"),
  ]);
  useLayoutEffect(() => {
    if (!spans) return;
    const marks = spans.map(({ from, to, vote }) =>
      Decoration.mark({ class: `span ${vote.action}`, attributes: { title: describeCause(vote) } }).range(from, to),
    );
    view.current?.dispatch({ effects: colour.of(Decoration.set(marks, true)) });
  }, [spans]);
  return <div class="call-input" ref={parent} />;
}
