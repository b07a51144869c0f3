// A settings file whose fields stand or fall one by one.
import type { JSONPath } from "jsonc-parser";
import * as z from "zod/mini";
import { complaint, nameOf, valueAt } from "../policy/config/salvage.ts";
import { byPosition, type Diagnostic, type Source, suggestion } from "../policy/config/source.ts";
import { readObject } from "../roles/resource.ts";
import { readText, textIfRead } from "../scope/files.ts";

export class FieldFile {
  readonly file: string;
  readonly exists: boolean;
  readonly text: string | undefined;
  /** Absent if the file is missing or malformed. */
  readonly written: Readonly<Record<string, unknown>> | undefined;
  readonly #source: Source | undefined;

  constructor(file: string) {
    const given = readText(file);
    const read = given && readObject(given);
    this.file = file;
    this.exists = given !== undefined;
    this.text = textIfRead(given);
    this.written = read?.written;
    this.#source = read?.source;
  }

  get diagnostics(): Diagnostic[] {
    return this.#source?.diagnostics.toSorted(byPosition) ?? [];
  }

  warn(path: JSONPath, problem: string): void {
    this.#source?.report("warning", this.#source.offsetOf(path, "key"), `${nameOf(path)} ${problem}`);
  }

  /** The valid fields of the object at a path. Each other one is reported. */
  fields<Shape extends z.core.$ZodShape>({ shape }: z.ZodMiniObject<Shape>, path: JSONPath = []) {
    const object = valueAt(this.written, path);
    const valid: Record<string, unknown> = {};
    const { data = {}, error } = z.optional(z.record(z.string(), z.unknown())).safeParse(object);
    if (error) this.warn(path, "must be an object. It is ignored.");
    for (const [key, value] of Object.entries(data)) {
      const parsed = Object.hasOwn(shape, key) ? z.safeParse(shape[key] as z.core.$ZodType, value) : undefined;
      const issue = parsed?.error?.issues[0];
      if (!parsed) this.warn([...path, key], `is not a setting.${suggestion(key, Object.keys(shape))}`);
      else if (issue) this.warn([...path, key], `${complaint(issue, value)} It is ignored.`);
      else valid[key] = parsed.data;
    }
    return valid as Partial<z.output<z.ZodMiniObject<Shape>>>;
  }

  /** The text to edit. Throws for a file that an edit could lose something of. */
  editable(): string {
    if (this.written || !this.exists || this.text?.trim() === "") return this.text ?? "";
    const { line, column, message } = this.diagnostics[0] as Diagnostic;
    throw new Error(`${this.file}:${line}:${column}: ${message} Fix or remove it; it was left as it is.`);
  }
}
