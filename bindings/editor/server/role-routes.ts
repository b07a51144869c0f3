// The routes for stacks and profiles. A resource is one path segment, `scope:id`; a bare ID means the project's.
import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { forgeConfigPaths } from "../../delegation/locations.ts";
import { ProfileConfig, type ProfileEntry, saveProfileEntry } from "../../delegation/profile-config.ts";
import type { Kind } from "../../roles/catalog.ts";
import { saveImportReport } from "../../roles/files/save.ts";
import { describeErrors, readObject } from "../../roles/resource.ts";
import { formatSelector, isOptOut, type ResourceKey } from "../../roles/selector.ts";
import { importSillyTavern } from "../../roles/stack/silly-tavern.ts";
import { ChangedFile, requireUnchanged } from "../../scope/files.ts";
import { setValue } from "../../scope/jsonc-edit.ts";
import { AGENT_IS_WORKING, NEEDS_PI } from "../role-protocol.ts";
import { type ApiRequest, HttpError, type Routes, revisionSchema } from "./http.ts";
import type { RolesHost, RunningPi } from "./roles-host.ts";
import { keyFor, Shelf } from "./shelf.ts";

type Handler = (shelf: Shelf, request: ApiRequest) => unknown;

const file = z.optional(z.string());
const editSchema = z.extend(revisionSchema, { file });
const seenSchema = z.object({ file, before: z.string() });
/** `name` is that of the file that the text was imported from. */
const creationSchema = z.object({
  text: z.string(),
  name: z.optional(z.string()),
  characterId: z.optional(z.string()),
});
const entrySchema = z.record(z.string(), z.unknown());

function piOf({ pi }: RolesHost): RunningPi {
  if (!pi) throw new HttpError(409, NEEDS_PI);
  return pi;
}

/** A copy or an import takes the new ID, and does not activate itself. */
function create(shelf: Shelf, kind: Kind, key: ResourceKey, given: z.output<typeof creationSchema>): void {
  const at = shelf.vacancy(kind, key);
  const original = { file: given.name ?? `${key.id}.json`, text: given.text };
  const { source, written } = readObject(original);
  if (!written) throw new HttpError(422, describeErrors(source.diagnostics).join(" "));
  const isMacro = (name: string) => shelf.host.toolkit.registry.macros.get(name) !== undefined;
  const imported =
    kind === "stack" && "prompts" in written && importSillyTavern(original, isMacro, given.characterId || undefined);
  const text = setValue(imported ? `${JSON.stringify(imported.stack, null, 2)}\n` : given.text, ["id"], key.id);
  shelf.save(kind, at, { text: written.autoActivate ? setValue(text, ["autoActivate"], false) : text }, given.name);
  if (imported) saveImportReport(shelf.place, key, imported.report);
}

function saveDelegation(shelf: Shelf, { name, body }: ApiRequest): void {
  const { key } = shelf.find("profile", name);
  const { before, entry } = body(z.object({ before: entrySchema, entry: entrySchema }));
  if (!isDeepStrictEqual(new ProfileConfig(shelf.place).entryOf(key), before))
    throw new ChangedFile(forgeConfigPaths(shelf.place)[key.scope] as string);
  saveProfileEntry(shelf.place, key, entry as ProfileEntry);
}

/** What is applied is what the user has seen. */
function apply(shelf: Shelf, kind: Kind, { name, body }: ApiRequest): Promise<void> {
  const pi = piOf(shelf.host);
  if (kind === "stack" && isOptOut(name)) return pi.useStack(null);
  const { file, before } = body(seenSchema);
  const found = shelf.find(kind, name, file);
  requireUnchanged(found.file, before);
  return (kind === "stack" ? pi.useStack : pi.applyProfile)(formatSelector(found.key));
}

export function roleRoutes(openHost: () => Promise<RolesHost>): Routes {
  const openShelf = async () => {
    const host = await openHost();
    return new Shelf(host, await host.place());
  };
  const reading = (handle: Handler) => async (request: ApiRequest) => handle(await openShelf(), request);
  /** Answers with the new state. */
  const acting = (handle: Handler) =>
    reading(async (shelf, request) => {
      if (!shelf.place.trusted) throw new HttpError(403, shelf.host.untrusted);
      if (shelf.host.pi?.state().isIdle === false) throw new HttpError(409, AGENT_IS_WORKING);
      await handle(shelf, request);
      return (await openShelf()).state;
    });
  const writing = (handle: Handler) =>
    acting((shelf, request) => {
      handle(shelf, request);
      return shelf.host.changed(request.name.startsWith("global:") ? "global" : "project");
    });

  const routesOf = (kind: Kind): Routes => ({
    [`GET /api/${kind}s`]: reading(({ state }) => state[`${kind}s`]),
    [`GET /api/${kind}s/*`]: reading((shelf, { name }) => shelf.find(kind, name)),
    [`POST /api/${kind}s/*`]: writing((shelf, { name, body }) =>
      create(shelf, kind, keyFor(name), body(creationSchema)),
    ),
    [`PUT /api/${kind}s/*`]: writing((shelf, { name, body }) => {
      const { file, ...revision } = body(editSchema);
      shelf.save(kind, shelf.find(kind, name, file), revision);
    }),
    [`DELETE /api/${kind}s/*`]: writing((shelf, { name, body }) => {
      const { file, before } = body(seenSchema);
      shelf.remove(kind, shelf.find(kind, name, file), before);
    }),
    [`POST /api/${kind}s/*/check`]: reading((shelf, { name, body }) => {
      const { file, text } = body(editSchema);
      return shelf.check(kind, shelf.find(kind, name, file), text);
    }),
    [`POST /api/${kind}s/*/apply`]: acting((shelf, request) => apply(shelf, kind, request)),
  });
  return {
    ...routesOf("stack"),
    ...routesOf("profile"),
    "PUT /api/profiles/*/delegation": writing(saveDelegation),
    "GET /api/roles": reading(({ state }) => state),
    "GET /api/session": async () => ({ session: (await openHost()).pi?.state() }),
    "GET /api/payload": async () => ({ text: piOf(await openHost()).payload.text }),
    "POST /api/payload": async () => piOf(await openHost()).payload.arm(),
    "DELETE /api/payload": async () => piOf(await openHost()).payload.clear(),
  };
}
