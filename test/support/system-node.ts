// Runs the built package on the Node that started `npm test`, which may be older than the one that Pi needs.
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { beforeEach } from "vitest";
import { CLI } from "./setup.mjs";
import { createWorkspace } from "./workspace.ts";

export const NODE = process.env.WICKET_SYSTEM_NODE ?? process.execPath;

/** A workspace that has no configs at the start of each test, with `node` and `wicket` to run in it. */
export function createCommandLine() {
  const workspace = createWorkspace();
  const { cwd, home, configFiles, put } = workspace;
  const place = { cwd, env: { PATH: process.env.PATH, HOME: home, USERPROFILE: home } };
  beforeEach(() => {
    for (const file of Object.values(configFiles)) rmSync(file, { force: true, recursive: true });
  });

  function node(args, { input, env } = {}) {
    const options = {
      cwd,
      env: { ...place.env, ...env },
      input,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
      timeout: 50_000,
    };
    const { status, stdout, stderr } = spawnSync(NODE, args, options);
    return { status, stdout, stderr };
  }

  function configure(layers) {
    for (const [name, config] of Object.entries(layers)) if (config !== undefined) put(configFiles[name], config);
  }
  return { ...workspace, place, configure, node, wicket: (args, options) => node([CLI, ...args], options) };
}
