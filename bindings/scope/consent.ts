// The user's answers to whether a project's own files may be used, kept on the user's side.
import { realpathSync } from "node:fs";
import { parse } from "jsonc-parser";
import { readText, saveFile } from "./files.ts";
import { setValue } from "./jsonc-edit.ts";
import { consentPath } from "./locations.ts";

function textOf(file: string): string | undefined {
  const read = readText(file);
  return read && "text" in read ? read.text : undefined;
}

export function readConsent(agentDir: string, cwd: string): boolean | undefined {
  const answer: unknown = parse(textOf(consentPath(agentDir)) ?? "")?.projects?.[realpathSync(cwd)];
  return typeof answer === "boolean" ? answer : undefined;
}

export function saveConsent(agentDir: string, cwd: string, answer: boolean): void {
  const file = consentPath(agentDir);
  const before = textOf(file);
  saveFile(file, before, setValue(before ?? "", ["projects", realpathSync(cwd)], answer));
}
