// The `subagents` part of the two forge configs: which profiles may be handed a task, and how they run.
import * as z from "zod/mini";
import { complaint, valueAt } from "../policy/config/salvage.ts";
import type { Diagnostic } from "../policy/config/source.ts";
import { optional } from "../roles/resource.ts";
import { ID, ID_RULE, type ResourceKey, type ResourceScope, SCOPES } from "../roles/selector.ts";
import { type ForgeScope, saveForgeFile } from "../scope/forge.ts";
import { nodeAt, openObject, removeValue, setValue } from "../scope/jsonc-edit.ts";
import { FieldFile } from "./fields.ts";
import { forgeConfigPaths } from "./locations.ts";

/** The mode of Pi that each backend starts. */
export const BACKENDS = { "pi-subprocess-readonly": "print", "pi-rpc-readonly": "rpc" } as const;
export const BACKEND_CHOICE = Object.keys(BACKENDS).join(" or ");
const BUILT_IN = { backend: "pi-subprocess-readonly", timeoutMs: 60_000, maxConcurrent: 8 };

/** An unknown name is kept, so that it stops the run where a fallback would pick another backend. */
const backend = optional(z.string().check(z.trim(), z.minLength(1, "must not be blank")), `${BACKEND_CHOICE}.`);
const timeoutMs = optional(z.int().check(z.gte(1000), z.lte(3_600_000)), "How long a run may take.");

const entrySchema = z.strictObject({
  enabled: optional(z.boolean(), "Only true lets the profile be handed a task."),
  backend,
  timeoutMs,
});

const subagentsSchema = z.strictObject({
  backend,
  timeoutMs,
  maxConcurrent: optional(z.int().check(z.gte(1), z.lte(64)), "How many children may run at once. Default: 8."),
  summaryInToolDescription: optional(z.boolean(), "List the enabled profiles in forge_subagent's description."),
  allowAgentInvocationWithoutApproval: optional(z.boolean(), "In a trusted project: forge_subagent does not ask."),
  profiles: optional(z.record(z.string(), entrySchema), "By the ID of a profile in this file's own scope."),
});

export const forgeConfigSchema = z.looseObject({ subagents: z.optional(subagentsSchema) });

export type ProfileEntry = z.output<typeof entrySchema>;
export type SettingSource = "explicit" | `${ResourceScope}-profile` | ResourceScope | "built-in";

export interface RunSettings {
  readonly backend: { readonly id: string; readonly source: SettingSource };
  readonly timeout: { readonly milliseconds: number; readonly source: SettingSource };
}

type Layer = Omit<z.output<typeof subagentsSchema>, "profiles"> & {
  readonly source: FieldFile;
  readonly profiles: ReadonlyMap<string, ProfileEntry>;
};

export function problemWithBackend(id: string): string | undefined {
  if (Object.hasOwn(BACKENDS, id)) return undefined;
  return `There is no backend "${id}"; use ${BACKEND_CHOICE}.`;
}

function readLayer(scope: ResourceScope, file: string): Layer {
  const source = new FieldFile(file);
  const checked = <Fields extends { backend?: string | undefined }>(fields: Fields, path: string[]): Fields => {
    const problem = fields.backend && problemWithBackend(fields.backend);
    if (problem) source.warn([...path, "backend"], `stops every run that uses it. ${problem}`);
    return fields;
  };
  const loosely = z.extend(subagentsSchema, { profiles: z.record(z.string(), z.unknown()) });
  const { profiles: entries = {}, ...general } = checked(source.fields(loosely, ["subagents"]), ["subagents"]);
  const profiles = new Map<string, ProfileEntry>();
  for (const id of Object.keys(entries)) {
    const path = ["subagents", "profiles", id];
    if (ID.test(id)) profiles.set(id, checked(source.fields(entrySchema, path), path));
    else source.warn(path, `is ignored: write the ID without a scope. It ${ID_RULE}.`);
  }
  if (scope === "global" && general.allowAgentInvocationWithoutApproval)
    source.warn(["subagents", "allowAgentInvocationWithoutApproval"], "is ignored; only a project's file can set it.");
  return { ...general, source, profiles };
}

export class ProfileConfig {
  /** Those that exist and were read. */
  readonly files: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
  readonly #global: Layer;
  readonly #project: Layer | undefined;

  constructor(place: ForgeScope) {
    const { global, project } = forgeConfigPaths(place);
    this.#global = readLayer("global", global);
    this.#project = place.trusted && project ? readLayer("project", project) : undefined;
    const sources = [this.#global, this.#project].flatMap((layer) => (layer?.source.exists ? layer.source : []));
    this.files = sources.map(({ file }) => file);
    this.diagnostics = sources.flatMap(({ diagnostics }) => diagnostics);
  }

  get isUnattended(): boolean {
    return this.#project?.allowAgentInvocationWithoutApproval === true;
  }

  get hasSummary(): boolean {
    return this.#project?.summaryInToolDescription ?? this.#global.summaryInToolDescription ?? false;
  }

  /** A project cannot raise a cap that the user wrote. */
  get maxConcurrent(): number {
    const written = [this.#global, this.#project].flatMap((layer) => layer?.maxConcurrent ?? []);
    return written.length > 0 ? Math.min(...written) : BUILT_IN.maxConcurrent;
  }

  /** Whether or not there is such a profile. */
  get enabled(): ResourceKey[] {
    const keys = SCOPES.flatMap((scope) =>
      [...(this.#layer(scope)?.profiles.keys() ?? [])].map((id) => ({ scope, id })),
    );
    return keys.filter((key) => this.entryOf(key).enabled);
  }

  #layer(scope: ResourceScope): Layer | undefined {
    return scope === "global" ? this.#global : this.#project;
  }

  /** What the config of the profile's own scope says of it. The other scope has no say. */
  entryOf({ scope, id }: ResourceKey): ProfileEntry {
    return this.#layer(scope)?.profiles.get(id) ?? {};
  }

  /** Without a profile, the general defaults. */
  settingsFor(key?: ResourceKey, explicitBackend?: string): RunSettings {
    const chain: [SettingSource, ProfileEntry | undefined][] = [
      ["explicit", { backend: explicitBackend }],
      [`${key?.scope ?? "project"}-profile`, key && this.entryOf(key)],
      ["project", this.#project],
      ["global", this.#global],
    ];
    const first = <Name extends "backend" | "timeoutMs">(name: Name) => {
      const [source = "built-in", entry] = chain.find(([, candidate]) => candidate?.[name] !== undefined) ?? [];
      return [(entry?.[name] ?? BUILT_IN[name]) as (typeof BUILT_IN)[Name], source] as const;
    };
    const [[id, backendSource], [milliseconds, source]] = [first("backend"), first("timeoutMs")];
    return { backend: { id, source: backendSource }, timeout: { milliseconds, source } };
  }
}

/** Sets the three fields of a profile's entry, in its own scope's config. An entry that ends up empty is removed. */
export function saveProfileEntry(place: ForgeScope, { scope, id }: ResourceKey, entry: ProfileEntry): void {
  const file = forgeConfigPaths(place)[scope];
  if (!file) throw new Error("The project's folder is your global one here, so it has no config of its own.");
  const issue = entrySchema.safeParse(entry).error?.issues[0];
  if (issue) throw new Error(`${issue.path.join(".")} ${complaint(issue, valueAt(entry, issue.path as string[]))}`);
  const problem = entry.backend && problemWithBackend(entry.backend);
  if (problem) throw new Error(problem);

  const source = new FieldFile(file);
  const path = ["subagents", "profiles", id];
  let text = source.editable();
  for (const name of Object.keys(entrySchema.shape) as (keyof ProfileEntry)[])
    text =
      entry[name] === undefined ? removeValue(text, [...path, name]) : setValue(text, [...path, name], entry[name]);
  if (nodeAt(openObject(text).root, path)?.children?.length === 0) text = removeValue(text, path);
  if (text !== (source.text ?? "")) saveForgeFile(place, scope, { file, before: source.text, text });
}

/** For a profile that is deleted, so that a later one of that ID does not find itself authorised. */
export function clearProfileEntry(place: ForgeScope, key: ResourceKey): void {
  saveProfileEntry(place, key, {});
}
