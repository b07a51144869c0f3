// The built kernel, and the settings that every property test runs with.
import { readFile } from "node:fs/promises";
import { Kernel } from "../../bindings/kernel/kernel.ts";

export const readAsset = (name) => readFile(new URL(`../../dist/${name}`, import.meta.url));

const compiled = await WebAssembly.compile(await readAsset("kernel.wasm"));

export const newKernel = () => Kernel.instantiate(compiled);

/** `FUZZ_SCALE=50 FUZZ_SEED=7` searches further. */
export function runs(count) {
  return { numRuns: count * Number(process.env.FUZZ_SCALE ?? 1), seed: Number(process.env.FUZZ_SEED ?? 1) };
}
