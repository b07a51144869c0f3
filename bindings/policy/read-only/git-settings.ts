// git's settings may hold a token, which the screen can mask only while the line around it is whole.
import type { Arg } from "../../shell/arguments.ts";
import { type Output, reachesAgent } from "../../shell/unit.ts";

const GIT_CONFIG = /(?:\.git\/(?:modules\/.+\/|worktrees\/.+\/)?config(?:\.worktree)?|\/\.?gitconfig|\/git\/config)$/i;
const SHOWS_NO_CONTENT = /^(?:ls|stat|wc|du|file|test|\[|realpath|readlink|echo|\w+sum)$/;
const BY_LINES = /^-(?:n|n?\+?\d+|[qv])$|^\+\d+$/;
/** The options under which each program prints whole lines, or none. */
const WHOLE_LINE_OPTIONS = new Map([
  ["cat", /^-[nbs]+$/],
  ["head", BY_LINES],
  ["tail", BY_LINES],
  ["sort", /^-[urn]+$/],
  ["uniq", /^-c$/],
  ["grep", /^-[ABCEFHILPRacehilmnqrsvwx\d]+$|^--$|^--(?:in|ex)clude/],
  ["rg", /^-[ABCFHILNSceilmnqsuvwx\d]+$|^--$/],
]);

export function isGitConfig(path: string): boolean {
  return GIT_CONFIG.test(path);
}

export function keepsLinesWhole(args: readonly Arg[]): boolean {
  const [program = "", ...words] = args.map(({ text }) => text);
  if (SHOWS_NO_CONTENT.test(program)) return true;
  if (program === "sed") return /^-n \d+(?:,\d+)?p(?: [^-\s]\S*)*$/.test(words.join(" "));
  const options = WHOLE_LINE_OPTIONS.get(program);
  return options !== undefined && words.every((word) => !/^[-+]./.test(word) || options.test(word));
}

/** Whether each line reaches the agent as it was printed, or not at all. */
export function arrivesWhole(output: Output): boolean {
  return reachesAgent(output, keepsLinesWhole);
}
