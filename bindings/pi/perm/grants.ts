// `/perm grants`, `/perm revoke` and `/perm clear-grants`.
import { visible } from "../../policy/explain.ts";
import type { Session } from "../session.ts";
import type { Subcommand } from "./subcommand.ts";

const NONE = "There are no session grants.";

function numbered({ gate }: Session) {
  return gate.memory.grants.all.map((grant, index) => ({
    grant,
    value: String(index + 1),
    description: visible(`${grant.surface}: ${grant.text}`),
  }));
}

export const grants: Subcommand = {
  description: "List the session grants",
  run(session) {
    const rows = numbered(session).map(({ value, description }) => `${value}  ${description}`);
    return rows.length === 0
      ? NONE
      : [...rows, "They end with your next message. /perm revoke N ends one now."].join("\n");
  },
};

export const revoke: Subcommand = {
  description: "End one session grant",
  complete: numbered,
  run(session, _, argument) {
    const all = numbered(session);
    if (all.length === 0) return NONE;
    const chosen = all.find(({ value }) => value === argument.trim());
    if (!chosen) throw new Error(`Give a number from 1 to ${all.length}, as /perm grants shows them.`);
    session.gate.memory.grants.revoke((grant) => grant === chosen.grant);
    return `Revoked ${chosen.description}`;
  },
};

export const clearGrants: Subcommand = {
  description: "End all session grants",
  run({ gate }) {
    if (gate.memory.grants.all.length === 0) return NONE;
    gate.memory.grants.revoke(() => true);
    return "Cleared the session grants.";
  },
};
