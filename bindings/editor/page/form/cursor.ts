// A JSONC text as a form sees it. Each change is made in place, so comments and unknown keys stay.
import { type JSONPath, type ParseError, parse } from "jsonc-parser";
import { isObject } from "../../../history/lines.ts";
import { valueAt } from "../../../policy/config/salvage.ts";
import { moveElement, removeValue, setElements, setValue } from "../../../scope/jsonc-edit.ts";
import type { Shape } from "../code/json-schema.ts";
import { attempt } from "../ui/dialog.tsx";

interface Editable {
  readonly text: string;
  edit(text: string): void;
}

/** One place in the text. */
export class Cursor {
  readonly value: unknown;
  readonly shape: Shape;
  readonly path: JSONPath;
  readonly #draft: Editable;

  private constructor(draft: Editable, path: JSONPath, value: unknown, shape: Shape) {
    this.#draft = draft;
    this.path = path;
    this.value = value;
    this.shape = shape;
  }

  /** Undefined for a text that is no object, which only the raw editor can mend. */
  static open(draft: Editable, shape: Shape): Cursor | undefined {
    const errors: ParseError[] = [];
    const value: unknown = parse(draft.text, errors, { allowTrailingComma: true });
    return errors.length === 0 && isObject(value) ? new Cursor(draft, [], value, shape) : undefined;
  }

  at(...steps: JSONPath): Cursor {
    return new Cursor(this.#draft, [...this.path, ...steps], valueAt(this.value, steps), this.shape.at(...steps));
  }

  /** The same place, described by another schema. */
  shaped(shape: Shape): Cursor {
    return new Cursor(this.#draft, this.path, this.value, shape);
  }

  get text(): string {
    return typeof this.value === "string" ? this.value : (JSON.stringify(this.value) ?? "");
  }

  get elements(): Cursor[] {
    return Array.isArray(this.value) ? this.value.map((_, index) => this.at(index)) : [];
  }

  get keys(): string[] {
    return isObject(this.value) ? Object.keys(this.value) : [];
  }

  #change(edit: (text: string) => string): void {
    void attempt(() => this.#draft.edit(edit(this.#draft.text)));
  }

  /** `undefined` removes it. */
  set(value: unknown): void {
    this.#change((text) => {
      if (value === undefined) return removeValue(text, this.path);
      return Array.isArray(value) ? setElements(text, this.path, value) : setValue(text, this.path, value);
    });
  }

  setEach(values: Readonly<Record<string, unknown>>): void {
    this.#change((text) =>
      Object.entries(values).reduce((edited, [key, value]) => setValue(edited, [...this.path, key], value), text),
    );
  }

  append(value: unknown): void {
    this.at(this.elements.length).set(value);
  }

  move(from: number, to: number): void {
    this.#change((text) => moveElement(text, this.path, from, to));
  }
}
