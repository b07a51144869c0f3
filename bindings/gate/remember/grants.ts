// Approvals that a person gave for the rest of a prompt.
import type { Basis } from "../../policy/decision.ts";
import type { Inspector } from "../../policy/inspector.ts";
import { covers, type Pattern } from "./patterns.ts";
import type { Target } from "./targets.ts";

export interface Grant extends Pattern {
  readonly tool: string;
  /** The rules that the person overruled. Another rule that asks is not lifted. */
  readonly overruled: readonly string[];
}

function ruleIn(basis: Basis): string[] {
  return basis.kind === "rule" && basis.rule.pattern !== "*" ? [`${basis.rule.layer} ${basis.rule.pattern}`] : [];
}

export class Grants {
  #grants: Grant[] = [];

  get all(): readonly Grant[] {
    return this.#grants;
  }

  add(tool: string, patterns: readonly Pattern[], targets: readonly Target[]): void {
    const overruled = targets.flatMap(({ vote }) => ruleIn(vote.basis));
    this.#grants.push(...patterns.map((pattern) => ({ ...pattern, tool, overruled })));
  }

  revoke(matches: (grant: Grant) => boolean): void {
    this.#grants = this.#grants.filter((grant) => !matches(grant));
  }

  /** The targets that no grant covers. */
  remaining(targets: readonly Target[], inspector: Inspector): Target[] {
    const lifts = (grant: Grant, target: Target): boolean =>
      ruleIn(target.vote.basis).every((rule) => grant.overruled.includes(rule)) && covers(grant, target, inspector);
    return targets.filter((target) => !this.#grants.some((grant) => lifts(grant, target)));
  }
}
