// A policy for this machine: its disk, its folders, and the WebAssembly beside the bundle.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { createEngine, type Engine } from "../policy/engine.ts";
import { type Configs, type Environment, Policy } from "../policy/policy.ts";
import { disk } from "./disk.ts";

/** Left alone, V8 optimises the whole bash grammar in the background, for half a second and half a gigabyte. */
async function withoutOptimising<Value>(load: () => Promise<Value>): Promise<Value> {
  if (process.versions.bun || process.versions.deno) return load();
  const { setFlagsFromString } = await import("node:v8");
  setFlagsFromString("--no-wasm-dynamic-tiering");
  setFlagsFromString("--no-wasm-tier-up");
  try {
    return await load();
  } finally {
    setFlagsFromString("--wasm-dynamic-tiering");
    setFlagsFromString("--wasm-tier-up");
  }
}

const readAsset = async (name: string) => readFileSync(new URL(name, import.meta.url));
const engine = createEngine(readAsset, withoutOptimising);

/** Reads the kernel from disk again. The grammar is large, so a process has only one. */
export function freshEngine(): Engine {
  return { kernel: createEngine(readAsset).kernel, grammar: engine.grammar };
}

export function loadWith(chosen: Engine, configs: Configs, environment: Partial<Environment>): Promise<Policy> {
  const machine = { cwd: environment.cwd ?? process.cwd(), home: homedir(), platform: process.platform, disk };
  return Policy.load(chosen, configs, { ...machine, ...environment });
}

/** Reads no config file: it judges by the configs that it is given. */
export function loadPolicy(configs: Configs = {}, environment: Partial<Environment> = {}): Promise<Policy> {
  return loadWith(engine, configs, environment);
}
