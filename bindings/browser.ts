// The library's entry for browsers.
import { createEngine } from "./policy/engine.ts";
import { type Configs, completed, type Environment, Policy } from "./policy/policy.ts";
import type { Disk } from "./shell/disk.ts";

export * from "./library.ts";

/** Spelled out one by one, so that bundlers find them. */
const ASSETS: Readonly<Record<string, URL>> = {
  "kernel.wasm": new URL("./kernel.wasm", import.meta.url),
  "web-tree-sitter.wasm": new URL("./web-tree-sitter.wasm", import.meta.url),
  "tree-sitter-bash.wasm": new URL("./tree-sitter-bash.wasm", import.meta.url),
};

const EMPTY_DISK: Disk = {
  kind: () => undefined,
  linkTarget: () => undefined,
  realPath: () => undefined,
  list: () => [],
};

const engine = createEngine(async (name) => {
  const response = await fetch(ASSETS[name] as URL);
  if (!response.ok) throw new Error(`Could not fetch ${response.url}: HTTP ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
});

/** With no `disk`, no file exists: links are not followed and globs match nothing. */
export function loadPolicy(configs: Configs = {}, environment: Partial<Environment> = {}): Promise<Policy> {
  const nowhere = { cwd: "/workspace", home: "/home/user", platform: "linux", disk: EMPTY_DISK };
  return Policy.load(engine, configs, completed(environment, nowhere));
}
