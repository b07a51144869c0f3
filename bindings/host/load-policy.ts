// A policy for this machine: its disk, its folders, and the WebAssembly beside the bundle.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { createEngine, type Engine } from "../policy/engine.ts";
import { type Configs, completed, type Environment, Policy } from "../policy/policy.ts";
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

/**
 * When only WebAssembly work is pending, Node 20 blocks until V8's threads are idle, and deadlocks if one of them is
 * waiting for a garbage collection. A timer keeps its event loop turning.
 */
function keepingAwake<Value>(work: Promise<Value>): Promise<Value> {
  const timer = setInterval(() => {}, 1000);
  return work.finally(() => clearInterval(timer));
}

const readAsset = async (name: string) => readFileSync(new URL(name, import.meta.url));
const engine = createEngine(readAsset, (load) => keepingAwake(withoutOptimising(load)));

/** Reads the kernel from disk again. The grammar is large, so a process has only one. @internal */
export function freshEngine(): Engine {
  return { kernel: createEngine(readAsset).kernel, grammar: engine.grammar };
}

/** @internal */
export function loadWith(chosen: Engine, configs: Configs, environment: Partial<Environment>): Promise<Policy> {
  const machine = { cwd: environment.cwd ?? process.cwd(), home: homedir(), platform: process.platform, disk };
  return keepingAwake(Policy.load(chosen, configs, completed(environment, machine)));
}

/** Reads no config file: it judges by the configs that it is given. */
export function loadPolicy(configs: Configs = {}, environment: Partial<Environment> = {}): Promise<Policy> {
  return loadWith(engine, configs, environment);
}
