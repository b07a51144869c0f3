// The policy that a new user starts from.
import { readFileSync } from "node:fs";
import { findNodeAtLocation, getNodeValue, type Node, parseTree } from "jsonc-parser";
import { isVerdict } from "../policy/config/layer.ts";
import { propertiesOf } from "../policy/config/source.ts";
import { createFile } from "../scope/files.ts";
import { insertProperty, openObject, setValue } from "../scope/jsonc-edit.ts";

/** Relative to the bundle. */
const SCHEMAS = new URL("../schemas/", import.meta.url);

export function referencePolicy(): string {
  const schema = JSON.stringify(new URL("wicket.schema.json", SCHEMAS).href);
  return readFileSync(new URL("reference.json", SCHEMAS), "utf8").replace('"./wicket.schema.json"', () => schema);
}

/** Returns false, and writes nothing, if the file exists. */
export function writeReferencePolicy(file: string): boolean {
  return createFile(file, referencePolicy());
}

function withMissing(given: string, path: readonly string[], wanted: Node): string {
  const { text, root } = openObject(given);
  const node = findNodeAtLocation(root, [...path]);
  if (!node) return setValue(text, path, getNodeValue(wanted));
  if (isVerdict(node) || isVerdict(wanted)) return text;
  if (path[0] !== "permission" || path.length === 1) {
    return propertiesOf(wanted).reduce((edited, { key, value }) => withMissing(edited, [...path, key], value), text);
  }
  const missing = propertiesOf(wanted).filter(({ key }) => !findNodeAtLocation(node, [key]));
  return missing.reduceRight((edited, { key, value }) => {
    const rules = findNodeAtLocation(openObject(edited).root, [...path]) as Node;
    return insertProperty(edited, rules, -1, key, getNodeValue(value));
  }, text);
}

/** A config with what it lacks of the reference policy. The new rules go first, so that its own still win. */
export function withReferencePolicy(text: string): string {
  return withMissing(text, [], parseTree(referencePolicy()) as Node);
}
