// `/perm suggest`: offers the rules that this workspace's audit log calls for, one at a time.
import { absolute } from "../../gate/remember/patterns.ts";
import { withRules } from "../../gate/remember/saved-rules.ts";
import { describeBadLines, describeOffer, describeSuggestions } from "../../history/describe.ts";
import { byOrigin, History, isFrom } from "../../history/history.ts";
import { gatherNeeds } from "../../history/needs.ts";
import { type Suggestion, suggest as suggestFor } from "../../history/suggest.ts";
import { auditLogs } from "../../host/history-files.ts";
import type { LayerName } from "../../policy/config/layer.ts";
import { counted } from "../../policy/explain.ts";
import { LABELS } from "../dialog/content.ts";
import { type Context, tell } from "../runtime.ts";
import type { Session } from "../session.ts";
import type { Subcommand } from "./subcommand.ts";

const SKIP = "Skip this rule";
const STOP = "Stop";

/** The file is read again, since an earlier yes has changed it. */
async function save(session: Session, context: Context, layer: LayerName, rule: Suggestion): Promise<void> {
  const config = session.policy.editable(context).find((editable) => editable.layer === layer);
  if (!config) throw new Error(`The ${layer} config can no longer be changed, so the rule was not saved.`);
  await config.save(withRules(config.text, [rule]));
}

export const suggest: Subcommand = {
  description: "Offer allow rules for what interrupts you most",
  async run(session, context) {
    const policy = await session.requirePolicy(context);
    if (policy.isBroken) throw new Error("A config has errors, which /perm status lists. Fix them first.");
    const logs = auditLogs(session.runtime.agent.getAgentDir());
    if (logs.length === 0) return "There is no audit log to learn from yet.";
    const history = new History(logs, isFrom(policy.inspector.place.cwd));
    const needs = await gatherNeeds(
      history,
      byOrigin((origin) => session.policy.loadFor(origin)),
    );
    const offers = await Promise.all(
      session.policy
        .editable(context)
        .map(async (config) => ({ layer: config.layer, ...(await suggestFor(needs, policy, config)) })),
    );
    const [best] = offers.toSorted((a, b) => b.saved - a.saved);
    if (!best) throw new Error("No config can be changed from here.");
    const summary = [...describeBadLines(history), describeSuggestions(best)].join("\n");
    if (!context.hasUI || best.rules.length === 0) return summary;
    tell(context, summary);

    const meaningOf = (rule: Suggestion): string => `${rule.surface} ${absolute(rule, policy.inspector)}`;
    let added = 0;
    for (const [index, rule] of best.rules.entries()) {
      const places = offers.flatMap(({ layer, rules }) =>
        rules.filter((other) => meaningOf(other) === meaningOf(rule)).map((spelled) => ({ layer, spelled })),
      );
      const title = `Rule ${index + 1} of ${best.rules.length}\n${describeOffer(rule)}`;
      // A stray Enter must not add a rule, so a no comes first.
      const answer = await context.ui.select(title, [SKIP, ...places.map(({ layer }) => LABELS[layer]), STOP]);
      if (answer === undefined || answer === STOP) break;
      const place = places.find(({ layer }) => LABELS[layer] === answer);
      if (!place) continue;
      await save(session, context, place.layer, place.spelled);
      added++;
    }
    return `Added ${counted(added, "rule")}.`;
  },
};
