// The user's answers to whether a project's own files may be used, kept on the user's side.
import { realpathSync } from "node:fs";
import { parse } from "jsonc-parser";
import { readText, saveFile, textIfRead } from "./files.ts";
import { setValue } from "./jsonc-edit.ts";
import { consentPath } from "./locations.ts";

export function readConsent(agentDir: string, cwd: string): boolean | undefined {
  const answer: unknown = parse(textIfRead(readText(consentPath(agentDir))) ?? "")?.projects?.[realpathSync(cwd)];
  return typeof answer === "boolean" ? answer : undefined;
}

export function saveConsent(agentDir: string, cwd: string, answer: boolean): void {
  const file = consentPath(agentDir);
  const before = textIfRead(readText(file));
  saveFile(file, before, setValue(before ?? "", ["projects", realpathSync(cwd)], answer));
}
