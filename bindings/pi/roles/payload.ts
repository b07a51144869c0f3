// `/intercept` and `/payload next`: the next request to the provider, without its secrets.
import { lstatSync } from "node:fs";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { visible } from "../../policy/explain.ts";
import { redactedJson, secretsAmong } from "../../roles/redact.ts";
import { ChangedFile, createFile, OWNER_ONLY, requireInside } from "../../scope/files.ts";
import { resolveUserPath } from "../../scope/locations.ts";
import { type Context, shortPath, tellResult } from "../runtime.ts";

const LONGEST_SHOWN = 100_000;
/** How to call off the capture that a session is waiting for. */
const waiting = new WeakMap<ExtensionAPI, () => void>();

function requireFree({ cwd }: Context, file: string): void {
  requireInside(cwd, file);
  if (lstatSync(file, { throwIfNoEntry: false })) throw new Error(`${file} exists already; choose another name.`);
}

export async function redactedPayload(payload: unknown, { model, modelRegistry }: Context): Promise<string> {
  const auth = model && (await modelRegistry.getApiKeyAndHeaders(model));
  const named = auth?.ok ? [{ apiKey: auth.apiKey }, auth.headers, auth.env] : [];
  return redactedJson(payload, [...named, process.env].flatMap(secretsAmong));
}

async function deliver(payload: unknown, context: Context, file: string | undefined): Promise<string> {
  const text = await redactedPayload(payload, context);
  if (file === undefined) {
    const cut = text.length > LONGEST_SHOWN ? "\n… /payload next save=PATH keeps all of it." : "";
    return `The request, with secrets redacted:\n${text.slice(0, LONGEST_SHOWN).split("\n").map(visible).join("\n")}${cut}`;
  }
  requireFree(context, file);
  // The file holds the whole conversation.
  if (!createFile(file, `${text}\n`, OWNER_ONLY)) throw new ChangedFile(file);
  return `The request is saved in ${shortPath(context, file)}, with secrets redacted.`;
}

function arm(pi: ExtensionAPI, context: Context, line: string): string {
  const match = /^(?:next)?(?:\s*save=(["']?)(.+)\1)?$/.exec(line.trim());
  if (!match) throw new Error("Use: /payload next [save=<path>]");
  const file = match[2] && resolveUserPath(context.cwd, match[2]);
  if (file) requireFree(context, file);
  waiting.get(pi)?.();
  const stop = pi.on("before_provider_request", async ({ payload }, later) => {
    stop();
    await tellResult(later, () => deliver(payload, later, file));
  });
  waiting.set(pi, stop);
  return `The next request to the model will be ${file ? `saved in ${shortPath(context, file)}` : "shown"}.`;
}

export function capture(pi: ExtensionAPI, context: Context, line: string): Promise<void> {
  return tellResult(context, () => arm(pi, context, line));
}
