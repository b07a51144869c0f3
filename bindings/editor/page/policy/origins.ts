// The place in a config that a vote comes from.
import { findNodeAtLocation, type JSONPath, type Node } from "jsonc-parser";
import type { LayerName } from "../../../policy/config/layer.ts";
import { Source } from "../../../policy/config/source.ts";
import type { Basis } from "../../../policy/decision.ts";
import type { Spot } from "../code/json-editor.tsx";

export interface Origin extends Spot {
  readonly layer: LayerName;
}

const READ_ONLY = ["workingDirectory", "readOnly"];

/** An entry of the config is a command's words, or an object with those as `argv`. */
function wordsOf(entry: Node): string {
  const argv = findNodeAtLocation(entry, ["argv"])?.children?.map(({ value }) => value);
  return argv?.join(" ") ?? String(entry.value).trim().replace(/\s+/g, " ");
}

function nodeFor(basis: Basis, root: Node): Node | undefined {
  const entriesAt = (...path: JSONPath) => findNodeAtLocation(root, path)?.children ?? [];
  if (basis.kind === "unresolved") return findNodeAtLocation(root, ["onUnresolvedFacts"]);
  if (basis.kind === "default") return findNodeAtLocation(root, ["permission", basis.surface])?.parent;
  if (basis.kind !== "profile") return undefined;
  const own = [...entriesAt(...READ_ONLY, "commands"), ...entriesAt("workingDirectory", "readOnlyCommands")];
  return (
    own.find((entry) => wordsOf(entry) === basis.name) ??
    entriesAt(...READ_ONLY, "profiles").find(({ value }) => value === basis.group)
  );
}

/** Absent where Wicket's own defaults decide, and no config speaks of them. */
export function originOf(basis: Basis, texts: Readonly<Record<LayerName, string>>): Origin | undefined {
  if (basis.kind === "rule") return { ...basis.rule };
  for (const layer of ["project", "global"] as const) {
    const source = new Source(layer, texts[layer]);
    const node = source.root && nodeFor(basis, source.root);
    if (node) return { layer, ...source.positionAt(node.offset) };
  }
  return undefined;
}

/** What to say when there is no place to go to. */
export function adviceOn(basis: Basis): string {
  switch (basis.kind) {
    case "profile":
      return `The profile "${basis.name}" is built in, as part of the group "${basis.group}", which is on by default. List the groups that you want in workingDirectory.readOnly.profiles, or add a rule: rules come first.`;
    case "guard":
      return "This guard is built in. Only yoloMode, or a global path rule that spells out the guarded name, lifts it.";
    case "unresolved":
      return "onUnresolvedFacts decides what cannot be known before it runs. No config sets it, so it has its default.";
    case "default":
      return `No rule matches, so the default applies. Add one under permission.${basis.surface}.`;
    default:
      return "No rule has a say in this.";
  }
}
