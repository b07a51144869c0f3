// The votes of a PowerShell call. Each stage meets the rules, and is otherwise unresolved.
import { Operator } from "../kernel/splitter.ts";
import { programName } from "../shell/arguments.ts";
import type { Locator } from "../shell/disk.ts";
import { stagesOf } from "../shell/powershell.ts";
import { type CommandParts, isSpelledOut } from "./command-judge.ts";
import { type Vote, vote } from "./decision.ts";
import type { Matches } from "./defaults.ts";
import { expandHome } from "./rules/path-rules.ts";

type Parts = Pick<CommandParts, "lattice" | "defaults" | "rules" | "chains" | "paths">;

export function judgePowerShell(
  script: string,
  { lattice, defaults, rules, chains, paths }: Parts,
  locator: Locator,
): Vote[] {
  const { cwd, home } = locator.place;
  const votes: Vote[] = [];
  const stages = stagesOf(script);
  for (const { text, commands } of stages) {
    const matches: Matches = { global: undefined, project: undefined };
    rules.collect(matches, text, text);
    const byRule = defaults.across({
      global: matches.global ?? rules.bare.global,
      project: matches.project ?? rules.bare.project,
    });
    const vouched = isSpelledOut(matches.global) ? byRule : undefined;
    let verdict = vouched ?? lattice.stricter(byRule, defaults.unresolved("PowerShell is not analysed"));
    for (const [program = "", ...args] of commands) {
      verdict = lattice.stricter(verdict, rules.specific([programName(program), ...args].join(" ")));
    }
    const isDeniedByRule = verdict.action === "deny" && verdict.basis.kind === "rule";
    votes.push(vote("command", text, verdict, undefined, !vouched && !isDeniedByRule));
    for (const word of commands.flatMap((words) => words.slice(1))) {
      // PowerShell takes either slash on every platform.
      const use = { path: expandHome(word.replaceAll("\\", "/"), home), reads: true, writes: true, isMention: true };
      paths.judgeUse(votes, use, { known: [cwd], lost: false }, locator);
    }
  }
  const joined = [Operator.Pipe, Operator.Sequence, Operator.And, Operator.Or].map((joinedBy) =>
    stages.map(({ text }) => ({ joinedBy, text })),
  );
  const verdict = chains.match(script, joined);
  return verdict ? [...votes, vote("pipeline", script, verdict)] : votes;
}
