// Why a call was not allowed, in few enough words that like calls add up.
import {
  LAUNCHERS,
  MULTI_TOOLS,
  Phrases,
  SCRIPT_RUNNERS,
  TASK_RUNNERS,
  TOOLCHAINS,
} from "../gate/remember/programs.ts";
import type { Vote } from "../policy/decision.ts";
import { describeBasis } from "../policy/explain.ts";

const HANDS_ON = [LAUNCHERS, SCRIPT_RUNNERS, TASK_RUNNERS, new Phrases("gh pr, gh run, gh issue, docker compose")];
const LEADING_SETTINGS = /^(?:env\s+|\w+=\S*\s+)+/;
const NAME = /^[\w@][\w@:./-]*$/;
const MOST_READ = 120;

/** The program with its subcommand, or with the script that it runs. */
function commandName(text: string): string {
  const words = text.replace(LEADING_SETTINGS, "").slice(0, MOST_READ).split(/\s+/, 4);
  const program = words[0] as string;
  const handsOn = Math.max(...HANDS_ON.map((phrases) => phrases.lengthIn(words)));
  const last = handsOn || Number(TOOLCHAINS.has(program) || MULTI_TOOLS.has(program));
  return words.slice(0, NAME.test(words[last] ?? "") ? last + 1 : Math.max(last, 1)).join(" ");
}

/** Not yet made visible. */
export function causeOf({ object, subject, basis, readOnlyCancel }: Vote): string {
  if (basis.kind !== "default" || basis.raisedBy === "broken-config") return describeBasis(basis);
  if (object !== "command") return `no rule for ${object === "redirect" ? "a redirect into a file" : basis.surface}`;
  const name = commandName(subject);
  return readOnlyCancel ? `${name} is not read-only (${readOnlyCancel.replace(/:.*/s, "")})` : `no rule for ${name}`;
}
