// The contestants, and how each gets the reference policy.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Workspace, writeFile } from "./workspace.ts";

export interface Gate {
  name: string;
  role: "baseline" | "wicket" | "peer";
  /** The folder that Pi loads as a package. */
  folder?: string;
  /** Its path is relative to Pi's agent directory. */
  config?: { path: string; content: object };
  setup: string;
}

type Rule = string | { action: string; reason?: string };
type Permission = Record<string, string | Record<string, Rule>>;

/** Either would answer a call without judging it. */
const NO_SHORTCUTS = { cache: { enabled: false }, circuitBreaker: { consecutiveDenials: 0, recentDenials: 0 } };

export const fromRoot = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));

function mapValues<From, To>(record: Record<string, From>, convert: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, convert(value)]));
}

/** The peer has no reviewer, and takes a reason only with `deny`. */
function peerRule(rule: Rule): Rule {
  const action = typeof rule === "string" ? rule : rule.action;
  if (action === "deny") return rule;
  return action === "review" ? "ask" : action;
}

/** The peer asks about every tool by default, so it is told to allow the four that Wicket allows by default. */
function peerPermission(permission: Permission) {
  const rules = mapValues(permission, (rules) =>
    typeof rules === "string" ? peerRule(rules) : mapValues(rules, peerRule),
  );
  return { read: "allow", grep: "allow", find: "allow", ls: "allow", ...rules };
}

export function configure({ config }: Gate, { agentDir }: Workspace): void {
  if (config) writeFile(join(agentDir, config.path), JSON.stringify(config.content, null, 2));
}

export function createGates(): Gate[] {
  const reference: { permission: Permission } = JSON.parse(readFileSync(fromRoot("schemas/reference.json"), "utf8"));
  return [
    { name: "none", role: "baseline", setup: "Pi's dispatch with no extension, and the timer; part of every figure." },
    {
      name: "wicket",
      role: "wicket",
      folder: fromRoot(""),
      config: { path: "extensions/pi-permission-guardian/config.json", content: { ...reference, ...NO_SHORTCUTS } },
      setup: "the reference policy, with no cache or circuit breaker; by default it logs every decision.",
    },
    {
      name: "pi-permission-system",
      role: "peer",
      folder: fromRoot("node_modules/@gotgenes/pi-permission-system"),
      config: {
        path: "extensions/pi-permission-system/config.json",
        content: { permission: peerPermission(reference.permission) },
      },
      setup:
        "the reference policy's rules, with review as ask; by default it logs the calls that it asks about or denies.",
    },
    {
      name: "cc-safety-net",
      role: "peer",
      folder: fromRoot("node_modules/cc-safety-net"),
      setup: "its built-in rules, as it takes no patterns; by default it logs every command and every denial.",
    },
  ];
}
