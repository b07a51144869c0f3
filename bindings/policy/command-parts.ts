// The compiled parts of a policy that judge a shell's calls.
import type { Lattice } from "../kernel/lattice.ts";
import type { Wrappers } from "../shell/wrappers.ts";
import type { Defaults } from "./defaults.ts";
import type { PathJudge } from "./path-judge.ts";
import type { Exemptions } from "./read-only/exemption.ts";
import type { ChainRules } from "./rules/chain-rules.ts";
import type { CommandRules } from "./rules/command-rules.ts";

export interface CommandParts {
  readonly lattice: Lattice;
  readonly defaults: Defaults;
  readonly rules: CommandRules;
  readonly chains: ChainRules;
  readonly paths: PathJudge;
  readonly exemptions: Exemptions;
  readonly wrappers: Wrappers;
  /** Files that writing to changes nothing. */
  readonly sinks: readonly string[];
}
