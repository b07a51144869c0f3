// A labelled control for one value, of the kind that its schema asks for.
import { useId, useState } from "preact/hooks";
import { visible } from "../../../policy/explain.ts";
import type { Cursor } from "./cursor.ts";

interface Props {
  at: Cursor;
  label: string;
  /** In place of the schema's. */
  choices?: readonly unknown[] | undefined;
  /** What applies while it is not set. */
  fallback?: unknown;
  /** An empty text is a value, and does not remove the field. */
  isRequired?: boolean;
  isLong?: boolean;
  isCode?: boolean;
}

type ControlProps = Props & { id: string };

const shown = (value: unknown): string =>
  value === null ? "none" : visible(typeof value === "string" ? value : JSON.stringify(value));

function Choice({ at, id, choices = at.shape.choices, fallback, isRequired }: ControlProps) {
  // A value that is not on offer is still shown, so that the form never misreports the file.
  const values = [...new Set([...(isRequired ? [] : [undefined]), ...choices, at.value])];
  const unset = fallback === undefined ? "not set" : `default (${shown(fallback)})`;
  return (
    <select
      id={id}
      value={values.indexOf(at.value)}
      onChange={({ currentTarget }) => at.set(values[Number(currentTarget.value)])}
    >
      {values.map((value, index) => (
        <option key={index} value={index}>
          {value === undefined ? unset : shown(value)}
        </option>
      ))}
    </select>
  );
}

/** Text that is no number is kept as it is, for the file's check to name. */
function valueFrom(text: string, { at, isRequired }: Props): unknown {
  const { types } = at.shape;
  if (types.includes("array")) {
    const lines = text.split("\n").filter((line) => line.trim() !== "");
    return lines.length > 0 ? lines : undefined;
  }
  if (text === "" && !isRequired) return undefined;
  return types.includes("integer") && /^\s*\d+\s*$/.test(text) ? Number(text) : text;
}

function Text(props: ControlProps) {
  const { at, id, fallback, isLong, isCode } = props;
  const isList = at.shape.types.includes("array");
  // What was typed stays while it means the value, such as with a line that is still empty.
  const [typed, setTyped] = useState<string>();
  const isCurrent = typed !== undefined && JSON.stringify(valueFrom(typed, props)) === JSON.stringify(at.value);
  const value = isCurrent ? typed : Array.isArray(at.value) ? at.elements.map(({ text }) => text).join("\n") : at.text;
  const shared = {
    id,
    value,
    class: isCode || isList ? "mono" : undefined,
    spellcheck: false,
    placeholder: fallback === undefined ? (isList ? "one on each line" : "") : shown(fallback),
    onInput({ currentTarget }: { currentTarget: { value: string } }) {
      setTyped(currentTarget.value);
      at.set(valueFrom(currentTarget.value, props));
    },
  };
  return isList || isLong || value.includes("\n") ? <textarea {...shared} /> : <input {...shared} />;
}

export function Field(props: Props) {
  const { at, label, choices, fallback, isLong } = props;
  const id = useId();
  if (at.shape.types.includes("boolean")) {
    return (
      <label class="field check" title={at.shape.description}>
        <input
          type="checkbox"
          checked={(at.value ?? fallback) === true}
          onChange={({ currentTarget }) => at.set(currentTarget.checked)}
        />
        {label}
      </label>
    );
  }
  const Control = choices || at.shape.choices.length > 0 ? Choice : Text;
  return (
    <div class={isLong ? "field wide" : "field"}>
      <label for={id} title={at.shape.description}>
        {label}
      </label>
      <Control {...props} id={id} />
    </div>
  );
}
