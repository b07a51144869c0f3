// What the policy view needs from around it: a server, or the static page's own contents.
import type { LayerName } from "../../../policy/config/layer.ts";
import type { Configs } from "../../../policy/policy.ts";
import type { PolicyState, Revision } from "../../protocol.ts";
import type { Api } from "../api.ts";

const WASM_FILES = ["kernel.wasm", "web-tree-sitter.wasm", "tree-sitter-bash.wasm"];
export const LAYERS = ["global", "project"] as const;

export type Assets = Readonly<Record<string, Uint8Array<ArrayBuffer>>>;

export interface Backend {
  /** Absent on the static page. */
  readonly api: Api | undefined;
  readonly assets: Assets;
  readonly worker: Worker;
  /** Returns what to tell the user. */
  save(layer: LayerName, revision: Revision): Promise<string>;
}

export async function loadAssets(open: (name: string) => Promise<Response>): Promise<Assets> {
  const load = async (name: string) => [name, new Uint8Array(await (await open(name)).arrayBuffer())];
  return Object.fromEntries(await Promise.all(WASM_FILES.map(load)));
}

/** The saved configs, or with `drafts` those that saving would leave. */
export function configsOf({ layers }: PolicyState, drafts: Partial<Record<LayerName, string>> = {}): Configs {
  const [global, project] = LAYERS.map((layer) => {
    const { file, error, text: saved } = layers[layer];
    const text = drafts[layer] ?? saved;
    return error === undefined ? (text === undefined ? undefined : { file, text }) : { file, error };
  });
  return { global, project };
}
