// Stacks and profiles for tests, and real folders to keep them in.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Compilation } from "../../bindings/roles/compile/compiler.ts";
import { Registry } from "../../bindings/roles/compile/registry.ts";
import { loadRoles } from "../../bindings/roles/files/load.ts";
import { createTimeLimit } from "../../bindings/roles/files/time-limit.ts";
import { readStack } from "../../bindings/roles/stack/read.ts";
import { newKernel } from "../kernel/support.ts";
import { temporaryFolder } from "../support/pi.ts";

export const kernel = await newKernel();
export const newToolkit = () => ({ kernel, registry: new Registry(), timeLimit: createTimeLimit() });

let items = 0;
export const block = (content, role = "system", more = {}) => ({
  kind: "block",
  id: `i${items++}`,
  role,
  content,
  ...more,
});
export const slot = (name, options = {}, role = "system") => ({
  kind: "slot",
  id: `i${items++}`,
  slot: name,
  role,
  options,
});
export const history = (options = {}) => ({ kind: "slot", id: `i${items++}`, slot: "chat-history", options });

/** Its system text is its ID unless `says` is given. */
export const stack = (id, { says = id, ...more } = {}) => ({
  schemaVersion: 1,
  id,
  items: [block(says), history()],
  ...more,
});

export const profile = (id, more = {}) => ({
  schemaVersion: 1,
  type: "pi-forge.agent-profile",
  id,
  model: { provider: "scripted", id: "reviewer" },
  thinkingLevel: "high",
  promptStack: null,
  ...more,
});

export const textOf = (content) => (typeof content === "string" ? content : JSON.stringify(content, null, 2));
export const read = (content, file = "s.json") =>
  readStack("project", { file, text: textOf(content) }, new Registry().slotNames);
export const said = (diagnostics) => diagnostics.map(({ severity, message }) => `${severity}: ${message}`);

const RUNTIME = {
  options: { cwd: "/work", selectedTools: ["read", "bash", "edit"] },
  latestUserMessage: "the question",
  now: new Date(2030, 0, 2, 3, 4, 5),
  model: { provider: "acme", id: "large", api: "acme-api" },
};

export function compile(fields, { options = {}, session = {}, toolkit = newToolkit(), ...runtime } = {}) {
  const { definition, diagnostics } = read(stack("s", fields));
  if (!definition) throw new Error(said(diagnostics).join("\n"));
  const given = { ...RUNTIME, ...runtime, options: { ...RUNTIME.options, ...options } };
  return new Compilation(definition, given, toolkit, session);
}

/** Paths from the workspace, laid out as `createPi` does. */
export const PROJECT_STACKS = ".pi/forge/prompt-stacks";
export const PROJECT_PROFILES = ".pi/forge/agent-profiles";
export const LEGACY_STACKS = ".pi/prompt-stacks";
export const GLOBAL = "../home/.pi/forge";
export const GLOBAL_STACKS = `${GLOBAL}/prompt-stacks`;
export const GLOBAL_PROFILES = `${GLOBAL}/agent-profiles`;

/** Each definition in a file of its ID, in the folder for its kind. */
export function filesOf({ project = [], global = [] }) {
  const entries = (definitions, stacks, profiles) =>
    definitions.map((each) => [`${"model" in each ? profiles : stacks}/${each.id}.json`, each]);
  return Object.fromEntries([
    ...entries(project, PROJECT_STACKS, PROJECT_PROFILES),
    ...entries(global, GLOBAL_STACKS, GLOBAL_PROFILES),
  ]);
}

export function createForge({ files = {}, trusted = true, ...scopes } = {}) {
  const cwd = join(temporaryFolder(), "workspace");
  mkdirSync(cwd);
  const path = (name) => join(cwd, name);
  const place = { cwd, globalDir: path(GLOBAL), trusted };
  function write(name, content) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content instanceof Uint8Array ? content : textOf(content));
  }
  for (const [name, content] of Object.entries({ ...filesOf(scopes), ...files })) write(name, content);
  const load = () => loadRoles(place, new Registry().slotNames);
  return { place, path, write, load, text: (name) => readFileSync(path(name), "utf8"), ...load() };
}
