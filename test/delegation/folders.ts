// A home, an agent directory and a workspace for one test, without Pi.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { onTestFinished, vi } from "vitest";
import { temporaryFolder } from "../support/pi.ts";

export const agentText = (name, more = "", body = `You are ${name}.`) =>
  `---\nname: ${name}\ndescription: Does what ${name} does\n${more}\n---\n${body}\n`;

/** `files` are by path from the home folder, which holds `agent`, `forge` and `app`. */
export function folders(files) {
  const root = temporaryFolder();
  const [agentDir, globalDir, cwd] = ["agent", "forge", "app"].map((name) => join(root, name));
  mkdirSync(cwd);
  vi.stubEnv("HOME", root);
  onTestFinished(() => void vi.unstubAllEnvs());
  function write(path, content) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }
  for (const [path, content] of Object.entries(files)) write(path, content);
  const read = (path) => readFileSync(join(root, path), "utf8");
  return { root, agentDir, globalDir, cwd, trusted: true, write, read, json: (path) => parse(read(path)) };
}
