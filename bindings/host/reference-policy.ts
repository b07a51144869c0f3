// The policy that a new user starts from.
import { readFileSync } from "node:fs";
import { createFile } from "../scope/files.ts";

/** Relative to the bundle. */
const SCHEMAS = new URL("../schemas/", import.meta.url);

/** Returns false, and writes nothing, if the file exists. */
export function writeReferencePolicy(file: string): boolean {
  const reference = readFileSync(new URL("reference.json", SCHEMAS), "utf8");
  const schema = JSON.stringify(new URL("wicket.schema.json", SCHEMAS).href);
  return createFile(
    file,
    reference.replace('"./wicket.schema.json"', () => schema),
  );
}
