// A policy for this machine: its disk, its folders, and the WebAssembly beside the bundle.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { createEngine, type Engine } from "../policy/engine.ts";
import { type Configs, completed, type Environment, Policy } from "../policy/policy.ts";
import { disk } from "./disk.ts";

/**
 * The V8 features to switch off while a module loads. Left alone, V8 optimises the whole bash grammar in the background,
 * for half a second and half a gigabyte. The small runtime is compiled before that is forbidden, so it can be optimised.
 */
const SWITCHED_OFF = { runtime: ["wasm-lazy-compilation"], grammar: ["wasm-dynamic-tiering", "wasm-tier-up"] };

async function without<Value>(features: readonly string[], load: () => Promise<Value>): Promise<Value> {
  if (process.versions.bun || process.versions.deno) return load();
  const { setFlagsFromString } = await import("node:v8");
  for (const feature of features) setFlagsFromString(`--no-${feature}`);
  try {
    return await load();
  } finally {
    for (const feature of features) setFlagsFromString(`--${feature}`);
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
const engine = createEngine(readAsset, (module, load) => keepingAwake(without(SWITCHED_OFF[module], load)));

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
