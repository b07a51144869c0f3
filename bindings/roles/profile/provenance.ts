// The record of the profile that was last applied, and how things have moved since.
import * as z from "zod/mini";
import type { ConfigFile } from "../../policy/config/layer.ts";
import { SCOPES } from "../selector.ts";
import { setupOf } from "./apply.ts";
import type { Ready } from "./preflight.ts";
import { type Profile, readProfile, thinkingLevelSchema } from "./schema.ts";

/** Records from before there were scopes mean the project. */
const provenanceSchema = z.object({
  profileId: z.string(),
  scope: z._default(z.enum(SCOPES), "project"),
  sourcePath: z.string(),
  sourceFingerprint: z.string(),
  appliedAt: z.string(),
  snapshot: z.object({
    model: z.object({ provider: z.string(), id: z.string() }),
    thinkingLevel: thinkingLevelSchema,
    promptStack: z.nullable(
      z.string().check(z.overwrite((stack) => (stack.includes(":") ? stack : `project:${stack}`))),
    ),
  }),
});

export type Provenance = z.output<typeof provenanceSchema>;

export function readProvenance(stored: unknown): Provenance | undefined {
  return provenanceSchema.safeParse(stored).data;
}

function fingerprintOf({ $schema: _, ...profile }: Profile): string {
  return JSON.stringify(profile);
}

export function provenanceOf(ready: Ready, now: Date): Provenance {
  const { key, file, definition } = ready.profile;
  return {
    profileId: key.id,
    scope: key.scope,
    sourcePath: file,
    sourceFingerprint: fingerprintOf(definition),
    appliedAt: now.toISOString(),
    snapshot: setupOf(ready),
  };
}

/** `source` is what is at the record's `sourcePath` now. */
export function sourceState(
  provenance: Provenance,
  source: ConfigFile | undefined,
): "unchanged" | "changed" | "missing" {
  if (!source) return "missing";
  const { definition } = readProfile(provenance.scope, source);
  return definition && fingerprintOf(definition) === provenance.sourceFingerprint ? "unchanged" : "changed";
}
