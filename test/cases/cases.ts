// Calls with their right decisions, which are model-labelled. The commands are data, and are never run.
//
// A case's `config` is a name from configs.json, or `{global, project, untrusted}`. `expect` lists each acceptable
// action, and `cancel` is how its `readOnlyCancel` starts. They assume the workspace of `createWorkspace`.
import { readdirSync, readFileSync } from "node:fs";

const read = (name) => readFileSync(new URL(name, import.meta.url), "utf8");

export const CONFIGS = JSON.parse(read("configs.json"));

export const CASES = readdirSync(new URL(".", import.meta.url))
  .filter((name) => name.endsWith(".jsonl"))
  .flatMap((name) => read(name).trim().split("\n"))
  .map((line) => JSON.parse(line))
  .map(({ config, ...rest }) => {
    const { global, project, untrusted } = typeof config === "string" ? CONFIGS[config] : config;
    return { ...rest, layers: { global, project: untrusted ? undefined : project } };
  });
