// The stacks and profiles on disk, for the length of one request: listing, checking and changing them.

import { forgeConfigPaths } from "../../delegation/locations.ts";
import { BACKENDS, clearProfileEntry, ProfileConfig } from "../../delegation/profile-config.ts";
import { isError } from "../../policy/config/source.ts";
import { describeDiagnostic } from "../../policy/explain.ts";
import { Catalog, type Kind } from "../../roles/catalog.ts";
import { type Catalogs, loadRoles } from "../../roles/files/load.ts";
import { targetFor } from "../../roles/files/save.ts";
import { setupOf } from "../../roles/profile/apply.ts";
import { preflight } from "../../roles/profile/preflight.ts";
import { readProfile } from "../../roles/profile/schema.ts";
import { diagnosticAt, fileNameOf, type Labelled, type Resource } from "../../roles/resource.ts";
import { required } from "../../roles/result.ts";
import { formatSelector, parseSelector, type ResourceKey, SCOPES } from "../../roles/selector.ts";
import { readStack } from "../../roles/stack/read.ts";
import { type ForgeScope, projectForgeDir, removeForgeFile, saveForgeFile } from "../../scope/forge.ts";
import type { Revision } from "../protocol.ts";
import type { Checked, RolesState, Row } from "../role-protocol.ts";
import { HttpError } from "./http.ts";
import { previewOf } from "./preview.ts";
import type { RolesHost } from "./roles-host.ts";

export type Address = Pick<Resource<unknown>, "key" | "file">;

function rowOf(catalog: Catalog<Labelled>, resource: Resource<Labelled>): Row {
  const { key, file, text, definition, autoActivate, diagnostics } = resource;
  const other = catalog.counterpart(key);
  const label = definition?.name ?? definition?.description;
  const counterpart = other && formatSelector(other.key);
  return { key, selector: formatSelector(key), file, text, label, autoActivate, counterpart, diagnostics };
}

/** Unlike in a command, a bare ID never reaches a global resource. */
export function keyFor(selector: string): ResourceKey {
  const { scope = "project", id } = required(parseSelector(selector));
  return { scope, id };
}

export class Shelf {
  readonly host: RolesHost;
  readonly place: ForgeScope;
  readonly #catalogs: Catalogs;

  constructor(host: RolesHost, place: ForgeScope) {
    this.host = host;
    this.place = place;
    this.#catalogs = loadRoles(place, host.toolkit.registry.slotNames);
  }

  #catalog(kind: Kind): Catalog<Labelled> {
    return this.#catalogs[`${kind}s`];
  }

  get state(): RolesState {
    const { host, place } = this;
    const { stacks, profiles } = this.#catalogs;
    const config = new ProfileConfig(place);
    const files = forgeConfigPaths(place);
    const capabilities = host.pi?.capabilities();
    return {
      stacks: stacks.all.map((stack) => rowOf(stacks, stack)),
      profiles: profiles.all.map((profile) => ({
        ...rowOf(profiles, profile),
        definition: profile.definition,
        diagnostics: preflight(profile, stacks, capabilities).diagnostics,
        delegation: {
          file: files[profile.key.scope] ?? "",
          entry: config.entryOf(profile.key),
          inherited: config.settingsFor(),
          diagnostics: config.diagnostics.filter(({ file }) => file === files[profile.key.scope]),
        },
      })),
      locked: place.trusted ? undefined : host.untrusted,
      scopes: projectForgeDir(place) ? SCOPES : ["global"],
      slots: [...host.toolkit.registry.slotNames],
      backends: Object.keys(BACKENDS),
      models: host.pi?.models() ?? [],
    };
  }

  /** A broken file is listed under its name, which need not be a valid ID. */
  find(kind: Kind, selector: string, file?: string): Resource<unknown> {
    const wanted = selector.includes(":") ? selector : `project:${selector}`;
    const { all } = this.#catalog(kind);
    const found = all.find((each) => formatSelector(each.key) === wanted && each.file === (file ?? each.file));
    if (!found) throw new HttpError(404, `There is no ${kind} ${wanted}.`);
    return found;
  }

  /** A text as it would be read at an address, among the other files. It must keep its ID. */
  #placed<Definition>(
    catalog: Catalog<Definition>,
    { key, file }: Address,
    read: Resource<Definition>,
  ): Resource<Definition> {
    const others = catalog.all.filter((other) => other.file !== file);
    const [draft = read] = new Catalog(catalog.kind, [read, ...others]).all;
    // Giving a broken file a proper ID may be its repair.
    const wasBroken = catalog.all.some((old) => old.file === file && old.diagnostics.some(isError));
    if (!draft.definition || draft.key.id === key.id || wasBroken) return draft;
    const message = `id must stay "${key.id}", since profiles and sessions refer to it. Fork makes a copy with another ID.`;
    return { ...draft, diagnostics: [diagnosticAt(draft, "error", ["id"], message), ...draft.diagnostics] };
  }

  #stack(at: Address, text: string) {
    const read = readStack(at.key.scope, { file: at.file, text }, this.host.toolkit.registry.slotNames);
    return this.#placed(this.#catalogs.stacks, at, read);
  }

  #profile(at: Address, text: string) {
    return this.#placed(this.#catalogs.profiles, at, readProfile(at.key.scope, { file: at.file, text }));
  }

  check(kind: Kind, at: Address, text: string): Checked {
    const { host } = this;
    if (kind === "stack") {
      const { definition, diagnostics } = this.#stack(at, text);
      return {
        diagnostics,
        preview: definition && !diagnostics.some(isError) ? previewOf(host.rehearse(definition)) : undefined,
      };
    }
    const { diagnostics, ready } = preflight(this.#profile(at, text), this.#catalogs.stacks, host.pi?.capabilities());
    const preview = ready?.stack && previewOf(host.rehearse(ready.stack.definition));
    return { diagnostics, preview, setup: ready && setupOf(ready) };
  }

  /** A profile that only fails its preflight is saved: its model may be there another day. */
  save(kind: Kind, at: Address, { before, text }: Revision, name = fileNameOf(at.file)): void {
    const { diagnostics } = kind === "stack" ? this.#stack(at, text) : this.#profile(at, text);
    const error = diagnostics.find(isError);
    if (error) {
      const cause = describeDiagnostic({ ...error, file: name });
      throw new HttpError(422, `A ${kind} with errors is not saved. ${cause}`);
    }
    saveForgeFile(this.place, at.key.scope, { file: at.file, before, text });
  }

  /** Where a new resource goes. */
  vacancy(kind: Kind, key: ResourceKey): Address {
    const catalog = this.#catalog(kind);
    if (catalog.get(key))
      throw new HttpError(409, `${formatSelector(key)} exists already; choose another ID or scope.`);
    return targetFor(this.place, catalog, formatSelector(key));
  }

  remove(kind: Kind, { key, file }: Address, before: string): void {
    removeForgeFile(this.place, key.scope, { file, before }, () => {
      if (kind === "profile") clearProfileEntry(this.place, key);
    });
  }
}
