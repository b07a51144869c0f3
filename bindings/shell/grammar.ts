// Loads tree-sitter's bash grammar, and runs it within a budget.
import type { Parser, Tree } from "web-tree-sitter";
import { LimitError } from "../kernel/kernel.ts";
import type { Budget } from "./budget.ts";

const CHUNK = 256;
/** tree-sitter reports progress after each hundred operations. */
const STEPS_PER_REPORT = 20;
/** The grammar loses a compound command after these. The kernel reads them by itself. */
const LEADERS = /(?<![^\s;&|(])(?:time|!)(?=[ \t]+(?:[({]|(?:if|for|while|until|case)\s))/g;

/** The bytes of a file that ships beside the bundle. */
export type ReadAsset = (name: string) => Promise<Uint8Array<ArrayBuffer>>;

/** Lets a host set up its compiler for the time that each module takes to load. */
export type AroundLoading = <Value>(module: "runtime" | "grammar", load: () => Promise<Value>) => Promise<Value>;

export async function loadGrammar(readAsset: ReadAsset, around: AroundLoading = (_, load) => load()): Promise<Parser> {
  const [{ Language, Parser }, wasmBinary, bash] = await Promise.all([
    import("web-tree-sitter"),
    readAsset("web-tree-sitter.wasm"),
    readAsset("tree-sitter-bash.wasm"),
  ]);
  await around("runtime", () => Parser.init({ wasmBinary }));
  return around("grammar", async () => {
    const parser = new Parser().setLanguage(await Language.load(bash));
    // The first parse compiles most of the grammar, and must happen while the host's compiler settings hold.
    parser.parse('for a in b; do if c "$(d <<E\nf\nE\n)"; then (g) | h > i; fi; done')?.delete();
    return parser;
  });
}

/** The grammar's scanner can reread a line once for each token on it. Small chunks let that be counted and stopped. */
export function treeOf(grammar: Parser, source: string, budget: Budget): Tree {
  const text = source.replace(LEADERS, (leader) => " ".repeat(leader.length));
  const read = (index: number) => {
    const chunk = budget.isSpent ? "" : text.slice(index, index + CHUNK);
    budget.note(0, chunk.length);
    return chunk;
  };
  const progressCallback = () => {
    budget.note(STEPS_PER_REPORT, 0);
    return budget.isSpent;
  };
  const tree = grammar.parse(read, null, { progressCallback });
  if (tree && !budget.isSpent) return tree;
  tree?.delete();
  // Otherwise the next parse would resume this one.
  grammar.reset();
  throw new LimitError("its structure takes too long to read");
}
