// Loads tree-sitter's bash grammar.
import type { Parser } from "web-tree-sitter";

/** The bytes of a file that ships beside the bundle. */
export type ReadAsset = (name: string) => Promise<Uint8Array<ArrayBuffer>>;

export async function loadGrammar(readAsset: ReadAsset): Promise<Parser> {
  const [{ Language, Parser }, wasmBinary, bash] = await Promise.all([
    import("web-tree-sitter"),
    readAsset("web-tree-sitter.wasm"),
    readAsset("tree-sitter-bash.wasm"),
  ]);
  await Parser.init({ wasmBinary });
  const parser = new Parser().setLanguage(await Language.load(bash));
  // The first parse compiles most of the grammar, and must happen while the host's compiler settings hold.
  parser.parse('for a in b; do if c "$(d <<E\nf\nE\n)"; then (g) | h > i; fi; done')?.delete();
  return parser;
}
