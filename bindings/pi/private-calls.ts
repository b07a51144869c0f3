// Calls that a person let read a protected file. That was a yes for the agent, and not for another model as well.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Outcome } from "../gate/outcome.ts";
import type { Vote } from "../policy/decision.ts";
import type { Runtime } from "./runtime.ts";

/** It is kept in the session, so that a resumed one knows too. */
const PRIVATE_CALL = "wicket.private-call.v1";

export const PRIVATE_OUTPUT = "[Left out: it may hold the content of a protected file.]";

function isProtectedFile({ object, action, basis }: Vote): boolean {
  const isOnFile = object === "path" || (object === "tool" && basis.kind === "rule" && basis.rule.surface === "read");
  return isOnFile && (action === "ask" || action === "deny") && (basis.kind === "guard" || basis.kind === "rule");
}

/** A script's calls are `<its id>/<n>`, and the conversation holds only the script. */
export function keyOfCall(id: string): string {
  return id.replace(/(?:\/\d+)+$/, "");
}

export function keyOfUserCommand(command: unknown): string {
  return `!${command}`;
}

export function markIfPrivate({ pi }: Runtime, { request, decision, ruling }: Outcome): void {
  if (!ruling.allowed || !decision.votes.some(isProtectedFile)) return;
  const key = request.origin === "user" ? keyOfUserCommand(request.input.command) : keyOfCall(request.id);
  pi.appendEntry(PRIVATE_CALL, { key });
}

export function privateKeysIn(branch: readonly SessionEntry[]): Set<string> {
  const marks = branch
    .filter((entry) => entry.type === "custom")
    .filter(({ customType }) => customType === PRIVATE_CALL);
  return new Set(marks.map(({ data }) => (data as { key: string }).key));
}
