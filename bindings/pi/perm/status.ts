// `/perm status`.

import { lint } from "../../lint/lint.ts";
import { counted, describeDiagnostic, readOnlyCancelOf, visible } from "../../policy/explain.ts";
import type { Policy } from "../../policy/policy.ts";
import { readText } from "../../scope/files.ts";
import { projectConfigPath } from "../../scope/locations.ts";
import { problemWithModel } from "../models.ts";
import { type Context, firstProblems, shortPath } from "../runtime.ts";
import type { Session } from "../session.ts";
import type { Subcommand } from "./subcommand.ts";

const MOST_MISTAKES_SHOWN = 10;

const onOff = (isOn: boolean) => (isOn ? "on" : "off");

function state({ isOn, override, hasFlag }: Session, { settings }: Policy): string {
  const switches = `session ${override === undefined ? "unset" : onOff(override)}, --perm ${onOff(hasFlag)}, config ${onOff(settings.enabled)}`;
  return `${onOff(isOn)} (${switches})${settings.yoloMode ? "; YOLO: only denials stop a call" : ""}`;
}

function config(
  { policy: { workspace } }: Session,
  { rules }: Policy,
  context: Context,
  layer: "global" | "project",
): string {
  const file = workspace?.configs[layer]?.file;
  if (file)
    return `${shortPath(context, file)}, ${counted(rules.filter((rule) => rule.layer === layer).length, "rule")}`;
  if (layer === "global") return "none; /perm setup writes one";
  return readText(projectConfigPath(context.cwd)) ? "not loaded, because the project is not trusted" : "none";
}

function reviewer({ settings }: Policy, context: Context): string {
  const { model } = settings.reviewer;
  const problem = model === null ? "none is set; /perm setup chooses one" : problemWithModel(context, model);
  return `${problem ?? `${model}, available`}; without a review: ${settings.onReviewUnavailable}`;
}

function userBash({ neighbours: { rivals } }: Session, { settings: { userBashPolicy } }: Policy): string {
  const judged = `judged; reviews go to ${userBashPolicy.autoReview ? (userBashPolicy.model ?? "the reviewer") : "you"}`;
  return (
    (userBashPolicy.enabled ? judged : "not judged") +
    (rivals.size > 0 ? `; conflict with ${[...rivals].join(", ")}` : "")
  );
}

function subagentCoverage({ policy, subagents: { guarded, unguarded } }: Session, { settings }: Policy): string {
  const { enabled, defaultAction, allowSessionGrants } = settings.subagentPolicy;
  const childPolicy = enabled ? `default ${defaultAction}, grants ${onOff(allowSessionGrants)}` : "the parent's policy";
  if (policy.isSubagent) return `this is a child, with ${childPolicy}`;
  if (unguarded > 0) return `unguarded: ${unguarded} of ${guarded + unguarded} children ran without Wicket`;
  return `this is no child; ${guarded} guarded so far; ${childPolicy}`;
}

function readOnly({ policy: { workspace }, recent }: Session, { settings }: Policy): string {
  const altered = workspace?.environment.shellAltered;
  if (altered) return `off, because ${altered}`;
  const cancel = recent.map(({ decision }) => readOnlyCancelOf(decision)).findLast(Boolean);
  return `${settings.workingDirectory.readOnly.profiles.join(", ") || "no groups"}${cancel ? `; last cancelled by ${cancel}` : ""}`;
}

function counters({ gate: { memory, breaker } }: Session, { settings }: Policy): string {
  return [
    `grants ${memory.grants.all.length}`,
    `cache ${memory.cache.size} (${memory.cache.hits} hits)`,
    `breaker ${breaker.consecutive} in a row, ${breaker.recent} recent`,
    ...(settings.classifier.enabled ? [`classifier ${memory.classifier.state}`] : []),
  ].join("; ");
}

export const status: Subcommand = {
  description: "Show the gate's state",
  async run(session, context) {
    const policy = await session.requirePolicy(context);
    const { gate, extraTools, auditLog } = policy.settings;
    const { log, neighbours } = session;
    const rows = {
      Wicket: state(session, policy),
      Gate: [
        gate === "all" ? "all tools" : "side-effect: Pi's built-in tools",
        ...extraTools,
        ...neighbours.declarations.keys(),
      ].join(", "),
      Global: config(session, policy, context, "global"),
      Project: config(session, policy, context, "project"),
      ...(policy.isBroken && { Defaults: "tightened to ask, because a config has errors" }),
      Reviewer: reviewer(policy, context),
      "Read-only": readOnly(session, policy),
      "!commands": userBash(session, policy),
      Subagents: subagentCoverage(session, policy),
      Grammar: `tree-sitter ${policy.hasGrammar ? "is loaded" : "loads on first need"}`,
      Memory: counters(session, policy),
      Log: auditLog.enabled
        ? `${shortPath(context, log.folder)}${log.failure ? `; FAILING: ${log.failure}` : ""}`
        : "off",
    };
    const lines = Object.entries(rows).map(([label, text]) => `${label.padEnd(10)} ${visible(text)}`);
    const mistakes = firstProblems(lint(policy).map(describeDiagnostic), MOST_MISTAKES_SHOWN);
    return [...lines, ...policy.diagnostics.map(describeDiagnostic), ...mistakes].join("\n");
  },
};
