// Loads each WebAssembly module once, when it is first needed.
import type { Parser } from "web-tree-sitter";
import { type AroundLoading, loadGrammar, type ReadAsset } from "../shell/grammar.ts";

export interface Engine {
  kernel(): Promise<WebAssembly.Module>;
  grammar(): Promise<Parser>;
}

/** A load that fails is tried again the next time. */
function once<Value>(load: () => Promise<Value>): () => Promise<Value> {
  let loading: Promise<Value> | undefined;
  return () => {
    loading ??= load().catch((error) => {
      loading = undefined;
      throw error;
    });
    return loading;
  };
}

export function createEngine(readAsset: ReadAsset, aroundLoading?: AroundLoading): Engine {
  return {
    kernel: once(async () => WebAssembly.compile(await readAsset("kernel.wasm"))),
    grammar: once(() => loadGrammar(readAsset, aroundLoading)),
  };
}
