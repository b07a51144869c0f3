// What `/preset` and `/profile` share: reading arguments, listing, checking and completing.
import { type Diagnostic, isError } from "../../policy/config/source.ts";
import { brief, counted, describeDiagnostic, visible } from "../../policy/explain.ts";
import type { Catalog } from "../../roles/catalog.ts";
import type { Target } from "../../roles/files/save.ts";
import { isUsable, type Labelled, type Resource } from "../../roles/resource.ts";
import { formatSelector, parseSelector } from "../../roles/selector.ts";
import { type Context, shortPath } from "../runtime.ts";
import type { SubcommandOf } from "../subcommands.ts";
import type { Roles } from "./roles.ts";

export type Subcommand = SubcommandOf<Roles>;

const MOST_LISTED = 100;

/** `usage` names the flags, and says by its `<…>` whether a word must follow. Quotes keep a word whole. */
export function readArguments(line: string, usage: string): { words: string[]; has(flag: string): boolean } {
  const all = [...line.matchAll(/@?"([^"]*)"|'([^']*)'|\S+/g)].map((match) => match[1] ?? match[2] ?? match[0]);
  const words = all.filter((word) => !word.startsWith("--"));
  const unknown = all.find((word) => word.startsWith("--") && !usage.includes(`[${word}]`));
  if (unknown) throw new Error(`There is no option ${unknown}. Use: ${usage}`);
  const operands = usage.match(/<|\[(?!--)/g) ?? [];
  const isTooMany = words.length > operands.length && !usage.includes("<path>");
  if (isTooMany || (words.length === 0 && operands[0] === "<")) throw new Error(`Use: ${usage}`);
  return { words, has: (flag) => all.includes(flag) };
}

/** Throws unless the selector names something that has been read. */
export function loaded<Definition>(catalog: Catalog<Definition>, selector: string): Resource<Definition> {
  const { value, problem } = catalog.find(selector);
  if (value) return value;
  throw new Error(parseSelector(selector).problem ?? `${problem} /preset reload reads new files.`);
}

export function selectorOffers(catalog: Catalog<Labelled>, typed: string) {
  return catalog.completions(typed).map(({ selector, resource }) => {
    const about = isUsable(resource) ? (resource.definition.description ?? resource.definition.name) : "broken";
    return { value: selector, description: resource.key.scope + (about ? `: ${brief(about, 80)}` : "") };
  });
}

/** Completes a flag that has been begun. */
export function flagOffers(typed: string, usage: string) {
  const before = typed.replace(/\S*$/, "");
  const flags = usage.match(/--[\w-]+/g) ?? [];
  return typed.startsWith("-", before.length)
    ? flags.filter((flag) => !before.includes(flag)).map((flag) => ({ value: before + flag }))
    : [];
}

export function problemLines(context: Context, diagnostics: readonly Diagnostic[]): string[] {
  return diagnostics.map((each) => describeDiagnostic({ ...each, file: shortPath(context, each.file) }));
}

export function tally(diagnostics: readonly Pick<Diagnostic, "severity">[]): string {
  const count = (kind: string) => diagnostics.filter(({ severity }) => severity === kind).length;
  return ["error", "warning"].flatMap((kind) => (count(kind) > 0 ? counted(count(kind), kind) : [])).join(", ");
}

export function verdictOn(context: Context, subject: string, diagnostics: readonly Diagnostic[]): string {
  const summary = `${visible(subject)}: ${tally(diagnostics) || "no problems"}.`;
  return [...problemLines(context, diagnostics), summary].join("\n");
}

interface Row {
  readonly isMarked: boolean;
  readonly facts: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

/** A line for each resource, and under a broken one its first error. */
export function listing<Definition extends Labelled>(
  context: Context,
  catalog: Catalog<Definition>,
  rowOf: (resource: Resource<Definition>) => Row,
): string[] {
  const shown = catalog.all.slice(0, MOST_LISTED);
  const width = Math.min(30, Math.max(...shown.map(({ key }) => formatSelector(key).length)));
  const lines = shown.flatMap((resource) => {
    const { key, definition, autoActivate } = resource;
    const { isMarked, facts, diagnostics } = rowOf(resource);
    const other = catalog.counterpart(key);
    const shadow = other && `${key.scope === "project" ? "shadows" : "shadowed by"} ${formatSelector(other.key)}`;
    const notes = [
      definition?.name && brief(definition.name, 40),
      ...facts,
      autoActivate && "auto",
      shadow,
      tally(diagnostics),
    ];
    return [
      visible(`${isMarked ? "*" : " "} ${formatSelector(key).padEnd(width)}  ${notes.filter(Boolean).join(", ")}`),
      ...problemLines(context, diagnostics.filter(isError).slice(0, 1)).map((line) => `    ${line}`),
    ];
  });
  const rest = catalog.all.length - shown.length;
  return rest > 0 ? [...lines, `  and ${rest} more; wicket validate lists them all`] : lines;
}

/** Throws unless the file is new, or the user agrees to replace it. */
export async function confirmOverwrite(
  context: Context,
  { existing, file }: Target<unknown>,
  isForced: boolean,
): Promise<void> {
  if (!existing || isForced) return;
  const name = formatSelector(existing.key);
  if (!context.hasUI) throw new Error(`${name} exists already; --overwrite replaces it.`);
  const isAgreed = await context.ui.confirm(`Replace ${name}?`, shortPath(context, file));
  if (!isAgreed) throw new Error(`${name} was left as it is.`);
}
