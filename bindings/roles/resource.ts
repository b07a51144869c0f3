// One stack or profile file, read as far as it can be. A broken file is still a resource, so that it can shadow.
import { getNodeValue, type JSONPath, type Node } from "jsonc-parser";
import * as z from "zod/mini";
import type { ConfigFile } from "../policy/config/layer.ts";
import { complaint, keysAt, leavesOf, nameOf, valueAt } from "../policy/config/salvage.ts";
import { described } from "../policy/config/schema.ts";
import { byPosition, type Diagnostic, isError, propertiesOf, Source, suggestion } from "../policy/config/source.ts";
import { describeDiagnostic } from "../policy/explain.ts";
import { ID, ID_RULE, type ResourceKey, type ResourceScope } from "./selector.ts";

export interface Resource<Definition> {
  readonly key: ResourceKey;
  readonly file: string;
  /** As it was read. Absent if the file could not be. */
  readonly text: string | undefined;
  /** Absent if the file does not fit its schema. */
  readonly definition: Definition | undefined;
  /** Known even for a broken file, which must then stop other candidates. */
  readonly autoActivate: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

export interface Usable<Definition> extends Resource<Definition> {
  readonly definition: Definition;
}

/** What a stack and a profile both say of themselves. */
export interface Labelled {
  readonly name?: string | undefined;
  readonly description?: string | undefined;
}

/** Says what is wrong with the value at a path. The message is written after the path's name. */
export type Report = (severity: Diagnostic["severity"], path: JSONPath, message: string) => void;

export interface Format<Definition> {
  readonly schema: z.ZodMiniType<Definition>;
  /** Checks what the schema cannot say. `written` still has the keys that the schema drops. */
  check(definition: Definition, report: Report, written: Readonly<Record<string, unknown>>): void;
}

export const optional = <Schema extends z.ZodMiniType>(schema: Schema, description: string) =>
  described(z.optional(schema), description);
export const nonBlank = z.string().check(z.regex(/\S/, "must not be blank"));
export const idSchema = described(
  z.string().check(z.trim(), z.regex(ID, ID_RULE)),
  "The name to select it by. The scope comes from the file's folder.",
);

export function isUsable<Definition>(resource: Resource<Definition>): resource is Usable<Definition> {
  return resource.definition !== undefined && !resource.diagnostics.some(isError);
}

export function describeErrors(diagnostics: readonly Diagnostic[]): string[] {
  return diagnostics.filter(isError).map(describeDiagnostic);
}

export function fileNameOf(file: string): string {
  return file.replace(/^.*[/\\]/, "");
}

/** A finding about a value of a file that has been read already. */
export function diagnosticAt(
  { file, text = "" }: Resource<unknown>,
  severity: Diagnostic["severity"],
  path: JSONPath,
  message: string,
): Diagnostic {
  const source = new Source(file, text);
  return { ...source.positionAt(source.offsetOf(path, "value")), severity, message };
}

function reportRepeats(node: Node, source: Source): void {
  const seen = new Set<string>();
  for (const { key, keyNode, value } of node.type === "object" ? propertiesOf(node) : []) {
    if (seen.has(key)) source.report("warning", keyNode.offset, `"${key}" is written twice; only this one applies.`);
    seen.add(key);
    reportRepeats(value, source);
  }
  if (node.type === "array") for (const item of node.children ?? []) reportRepeats(item, source);
}

function definitionIn<Definition>(
  written: Record<string, unknown>,
  source: Source,
  { schema, check }: Format<Definition>,
): Definition | undefined {
  const report: Report = (severity, path, message) =>
    source.report(severity, source.offsetOf(path, "value"), `${nameOf(path)} ${message}`);
  const { data, error } = schema.safeParse(written);
  if (data) check(data, report, written);
  for (const issue of error?.issues.flatMap(leavesOf) ?? []) {
    const path = issue.path as JSONPath;
    if (issue.code !== "unrecognized_keys") {
      const options = issue.code === "invalid_union" && "options" in issue ? issue.options : undefined;
      const cause = options ? ({ ...issue, code: "invalid_value", values: options } as typeof issue) : issue;
      report("error", path, complaint(cause, valueAt(written, path)));
      continue;
    }
    for (const key of issue.keys) {
      const message = `${nameOf([...path, key])} is not a field.${suggestion(key, keysAt(schema, path))}`;
      source.report("error", source.offsetOf([...path, key], "key"), message);
    }
  }
  return data;
}

/** The object in a file. Without one, the source's diagnostics say why. */
export function readObject(given: ConfigFile): { source: Source; written: Record<string, unknown> | undefined } {
  const source = new Source(given.file, "text" in given ? given.text : "");
  const { root } = source;
  if (root?.type === "object") {
    reportRepeats(root, source);
    return { source, written: getNodeValue(root) };
  }
  if ("error" in given) source.report("error", 0, given.error);
  else if (root) source.report("error", root.offset, "The file must hold one JSON object.");
  else if (source.diagnostics.length === 0) source.report("error", 0, "The file is empty.");
  return { source, written: undefined };
}

export function readResource<Definition>(
  scope: ResourceScope,
  given: ConfigFile,
  format: Format<Definition>,
): Resource<Definition> {
  const { source, written } = readObject(given);
  const text = "text" in given ? given.text : undefined;
  const id = idSchema.safeParse(written?.id).data ?? fileNameOf(given.file).replace(/\.json$/i, "");
  return {
    key: { scope, id },
    file: given.file,
    text,
    definition: written && definitionIn(written, source, format),
    autoActivate: written ? Boolean(written.autoActivate) : /"autoActivate"\s*:\s*true/.test(text ?? ""),
    diagnostics: source.diagnostics.sort(byPosition),
  };
}
