// A policy for this machine: its disk, its folders, and the WebAssembly beside the bundle.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { createEngine } from "../policy/engine.ts";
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

const engine = createEngine(async (name) => readFileSync(new URL(name, import.meta.url)), withoutOptimising);

/** Reads no config file: it judges by the configs that it is given. */
export function loadPolicy(configs: Configs = {}, environment: Partial<Environment> = {}): Promise<Policy> {
  return Policy.load(engine, configs, {
    cwd: process.cwd(),
    home: homedir(),
    platform: process.platform,
    disk,
    ...environment,
  });
}
