// The votes of a PowerShell call. Each stage meets the rules, and is otherwise unresolved.
import { Operator } from "../kernel/splitter.ts";
import { type Arg, literal } from "../shell/arguments.ts";
import type { Locator } from "../shell/disk.ts";
import { stagesOf } from "../shell/powershell.ts";
import { isSpelledOut } from "./command-judge.ts";
import type { CommandParts } from "./command-parts.ts";
import { type Vote, vote } from "./decision.ts";
import type { Matches } from "./defaults.ts";
import { chainVote } from "./rules/chain-rules.ts";
import { commandGuard, guardedVotes } from "./rules/command-guards.ts";
import { expandHome } from "./rules/path-rules.ts";
import { textOf, undisguised } from "./spellings.ts";

type Parts = Pick<CommandParts, "lattice" | "defaults" | "rules" | "chains" | "paths" | "wrappers">;

function argOf(word: string): Arg {
  return { ...literal(word), isDynamic: /^[$@]/.test(word) };
}

/** PowerShell takes either slash on every platform, and a value may be attached, as in `-Path:x`. */
function pathIn(word: string, home: string): string {
  const path = word.replace(/^-\w+:/, "").replace(/^\$(?:env:)?(?:home|userprofile)\b/i, "~");
  return expandHome(path.replaceAll("\\", "/"), home);
}

export function judgePowerShell(
  script: string,
  { lattice, defaults, rules, chains, paths, wrappers }: Parts,
  locator: Locator,
): Vote[] {
  const { cwd, startDir = cwd, home } = locator.place;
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
    let guard: string | undefined;
    for (const words of commands) {
      const bare = undisguised(words.map(argOf), wrappers);
      verdict = lattice.stricter(verdict, rules.specific(textOf(bare)));
      verdict = lattice.stricter(verdict, rules.byFlags(bare.map((arg) => arg.text)));
      guard ??= commandGuard(bare, []);
    }
    const isDeniedByRule = verdict.action === "deny" && verdict.basis.kind === "rule";
    const own = vote("command", text, verdict, undefined, !vouched && !isDeniedByRule);
    votes.push(...(guard ? guardedVotes(own, guard) : [own]));
    for (const word of commands.flatMap((words) => words.slice(1))) {
      const use = { path: pathIn(word, home), reads: true, writes: true, isMention: true };
      paths.judgeUse(votes, use, { known: [startDir], lost: false }, locator);
    }
  }
  const joined = [Operator.Pipe, Operator.Sequence, Operator.And, Operator.Or].map((joinedBy) =>
    stages.map(({ text }) => ({ joinedBy, text })),
  );
  const verdict = chains.match(script, joined);
  return verdict ? [...votes, chainVote(script, verdict, votes)] : votes;
}
