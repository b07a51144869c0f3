// Approvals that a person gave for the rest of a prompt.
import type { Vote } from "../../policy/decision.ts";
import type { Inspector } from "../../policy/inspector.ts";
import { covers, type Pattern, specificRuleIn } from "./patterns.ts";
import type { Target } from "./targets.ts";

export interface Grant extends Pattern {
  readonly tool: string;
  /** The rules that the person overruled. Another rule that asks is not lifted. */
  readonly overruled: readonly string[];
}

function ruleIn(vote: Vote): string[] {
  const rule = specificRuleIn(vote);
  return rule ? [`${rule.layer} ${rule.surface} ${rule.pattern}`] : [];
}

export class Grants {
  #grants: Grant[] = [];

  get all(): readonly Grant[] {
    return this.#grants;
  }

  add(tool: string, patterns: readonly Pattern[], targets: readonly Target[]): void {
    const overruled = targets.flatMap(({ vote }) => ruleIn(vote));
    this.#grants.push(...patterns.map((pattern) => ({ ...pattern, tool, overruled })));
  }

  revoke(matches: (grant: Grant) => boolean): void {
    this.#grants = this.#grants.filter((grant) => !matches(grant));
  }

  /** The targets that no grant covers. With `onlyOf`, what was granted for other tools does not count. */
  remaining(targets: readonly Target[], inspector: Inspector, onlyOf?: string): Target[] {
    const usable = this.#grants.filter(({ tool }) => tool === (onlyOf ?? tool));
    const lifts = (grant: Grant, target: Target): boolean =>
      ruleIn(target.vote).every((rule) => grant.overruled.includes(rule)) && covers(grant, target, inspector);
    return targets.filter((target) => !usable.some((grant) => lifts(grant, target)));
  }
}
