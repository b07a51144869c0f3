// Checks a layer's switches against the schema, and keeps every one that is valid.
import type { JSONPath } from "jsonc-parser";
import type * as z from "zod/mini";
import { type Config, configSchema, SURFACES } from "./schema.ts";
import { type Source, suggestion } from "./source.ts";

type Issue = z.core.$ZodIssue;
type Container = Record<string | number, unknown>;

const TYPE_NAMES: Readonly<Record<string, string>> = {
  boolean: "true or false",
  int: "a whole number",
  array: "a list",
  object: "an object",
  record: "an object",
};

export function nameOf(path: JSONPath): string {
  return path.map((key, index) => (typeof key === "number" ? `[${key}]` : index === 0 ? key : `.${key}`)).join("");
}

export function valueAt(root: unknown, path: JSONPath): unknown {
  return path.reduce((value, key) => (value as Container | undefined)?.[key], root);
}

export function keysAt(schema: z.core.$ZodType, path: JSONPath): string[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if ("innerType" in def) return keysAt(def.innerType, path);
  if (def.type === "union") return def.options.flatMap((option) => keysAt(option, path));
  if (def.type === "array") return keysAt(def.element, path.slice(1));
  if (def.type !== "object") return [];
  const field = def.shape[path[0] ?? ""];
  return field ? keysAt(field, path.slice(1)) : Object.keys(def.shape);
}

function hintFor(key: string, path: JSONPath): string {
  if (path.length === 0 && SURFACES.some((surface) => surface === key)) return ' Rules go inside "permission".';
  return suggestion(key, keysAt(configSchema, path));
}

/** Of a union, the issues of the alternative that has the right type. */
export function leavesOf(issue: Issue): Issue[] {
  if (issue.code !== "invalid_union") return [issue];
  const fitting = issue.errors.find(
    (issues) => !issues.some(({ code, path }) => code === "invalid_type" && path.length === 0),
  );
  return fitting?.flatMap((inner) => leavesOf({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue];
}

export function mustBeOneOf(values: readonly string[], given: unknown): string {
  const hint = typeof given === "string" ? suggestion(given, values) : "";
  return `must be one of ${values.map((value) => `"${value}"`).join(", ")}.${hint}`;
}

export function complaint(issue: Issue, given: unknown): string {
  if (given === undefined) return "is missing.";
  switch (issue.code) {
    case "invalid_type":
      return `must be ${TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`}.`;
    case "invalid_value":
      if (issue.values.length === 1) return `must be ${JSON.stringify(issue.values[0])}.`;
      return mustBeOneOf(issue.values.map(String), given);
    case "invalid_union":
      return "must be a string or an object.";
    case "too_small":
      if (issue.origin === "array") return "must not be empty.";
      return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}.`;
    case "too_big":
      return `must be at most ${issue.maximum}.`;
    default:
      return `${issue.message}.`;
  }
}

/** Half a profile could exempt too much and half a reviewer could be too lenient, so these go whole. */
function partToDrop(path: JSONPath): JSONPath {
  if (path[0] === "reviewer") return path.slice(0, 1);
  const item = path.findIndex((key) => typeof key === "number");
  return item < 0 ? path : path.slice(0, item + 1);
}

/** Reports each invalid part of `written`, and removes it. */
export function salvage(written: Container, source: Source): Config {
  const dropped: JSONPath[] = [];
  const reject = (path: JSONPath, part: "key" | "value", problem: string): void => {
    const drop = partToDrop(path);
    const consequence = drop.length < path.length ? ` All of ${nameOf(drop)} is ignored.` : "";
    source.report("error", source.offsetOf(path, part), `${nameOf(path)} ${problem}${consequence}`);
    dropped.push(drop);
  };
  for (const issue of configSchema.safeParse(written).error?.issues.flatMap(leavesOf) ?? []) {
    const path = issue.path as JSONPath;
    if (issue.code !== "unrecognized_keys") {
      reject(path, "value", complaint(issue, valueAt(written, path)));
      continue;
    }
    for (const key of issue.keys) reject([...path, key], "key", `is not a setting.${hintFor(key, path)}`);
  }

  const lists = new Map<unknown, JSONPath>();
  for (const path of dropped) {
    const parent = valueAt(written, path.slice(0, -1)) as Container | undefined;
    if (Array.isArray(parent)) lists.set(parent, path.slice(0, -1));
    if (parent) delete parent[path.at(-1) as string | number];
  }
  // Deleting leaves holes, which keeps the other indexes right until now.
  for (const path of lists.values()) {
    const owner = valueAt(written, path.slice(0, -1)) as Container;
    owner[path.at(-1) as string] = Object.values(valueAt(written, path) as unknown[]);
  }
  return written as Config;
}
