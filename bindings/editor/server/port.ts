// The port that a project's forge config prefers for the editor.
import * as z from "zod/mini";
import { FieldFile } from "../../delegation/fields.ts";
import { forgeConfigPaths } from "../../delegation/locations.ts";
import { describeDiagnostic } from "../../policy/explain.ts";
import type { ForgeScope } from "../../scope/forge.ts";

const portSchema = z.int().check(z.gte(1), z.lte(65_535));

export function preferredPort(place: ForgeScope): { port: number | undefined; warnings: string[] } {
  const file = place.trusted && forgeConfigPaths(place).project;
  if (!file) return { port: undefined, warnings: [] };
  const config = new FieldFile(file);
  const old = portSchema.safeParse(config.written?.webEditorPort).data;
  const { port = old } = config.fields(z.object({ port: portSchema }), ["webEditor"]);
  return { port, warnings: config.diagnostics.map(describeDiagnostic) };
}
