// The votes of a path: on the path surface, outside the roots, and for the tool that opens it.
import { HOLE } from "../kernel/kernel.ts";
import type { Lattice } from "../kernel/lattice.ts";
import type { Directories } from "../shell/directories.ts";
import type { Location, Locator } from "../shell/disk.ts";
import { type Direction, ruled, type Verdict, type Vote, vote } from "./decision.ts";
import type { Defaults } from "./defaults.ts";
import type { PathUse } from "./path-uses.ts";
import { isBare } from "./rules/command-rules.ts";
import { laneOf, type PathRules } from "./rules/path-rules.ts";

export interface Roots {
  readonly user: readonly string[];
  /** Those that only the project adds. */
  readonly project: readonly string[];
}

const PATH_LANES = { read: laneOf("path_read"), write: laneOf("path_write") };
const EXTERNAL_LANES = { read: laneOf("external_directory_read"), write: laneOf("external_directory_write") };

export class PathJudge {
  readonly #rules: PathRules;
  readonly #roots: Roots;
  readonly #defaults: Defaults;
  readonly #lattice: Lattice;

  constructor(rules: PathRules, roots: Roots, defaults: Defaults, lattice: Lattice) {
    this.#rules = rules;
    this.#roots = roots;
    this.#defaults = defaults;
    this.#lattice = lattice;
  }

  /** Judges a path as a command names it, from each directory that the command may run in. */
  judgeUse(votes: Vote[], use: PathUse, directories: Directories, locator: Locator): void {
    const { paths, cwd } = locator.place;
    const { path, isMention } = use;
    const isAbsolute = paths.root(paths.native(path)) !== "";
    const isKnown = !path.includes(HOLE);
    for (const directory of isKnown ? (isAbsolute ? [cwd] : directories.known) : []) {
      const location = locator.locate(paths.place(directory, path));
      if (use.reads) this.judge(votes, location, "read", locator, isMention);
      if (use.writes) this.judge(votes, location, "write", locator, isMention);
    }
    if (isKnown && (isAbsolute || !directories.lost)) return;

    // A rule that matches whatever fills the holes still holds.
    const pattern = isAbsolute ? path : `/${HOLE}/${path}`;
    const cause = isKnown
      ? "the directory that it is in is not known"
      : "the path is not known before the command runs";
    const direction = use.writes ? "write" : "read";
    const certain = this.#lattice.stricter(
      this.onPathSurface([pattern], direction),
      use.reads ? this.onPathSurface([pattern], "read") : undefined,
    );
    const verdict = isMention ? certain : this.#lattice.stricter(certain, this.#defaults.unresolved(cause));
    if (verdict) votes.push(vote("path", path, verdict, direction, !isMention && certain?.action !== "deny"));
  }

  judge(votes: Vote[], location: Location, direction: Direction, locator: Locator, isMention = false): void {
    const subject = location.forms[0] as string;
    const verdict = this.onPathSurface(location.forms, direction);
    if (verdict || !isMention) votes.push(vote("path", subject, verdict, direction));
    if (isMention) return;
    if (location.kind === "unknown")
      votes.push(vote("path", subject, this.#defaults.unresolved("where it leads cannot be told"), direction));
    this.#judgeOutside(votes, location.real, location, direction, locator);
    if (direction === "write" && location.entry !== location.real)
      this.#judgeOutside(votes, location.entry, location, direction, locator);
  }

  /** The strictest rule or guard for any form of a path. */
  onPathSurface(forms: readonly string[], direction: Direction): Verdict | undefined {
    const lane = PATH_LANES[direction];
    let verdict: Verdict | undefined;
    for (const form of forms) {
      this.#rules.match(form);
      const global = this.#rules.winner(lane);
      const rule = this.#lattice.stricter(global, this.#rules.winner(lane + 1));
      verdict = this.#lattice.stricter(verdict, ruled(rule, form === forms[0] ? undefined : form));
      const cause = this.#rules.guard(direction, global);
      if (cause === undefined) continue;
      // The guard wins a tie, so that whoever reads the vote knows that only a person may lift it.
      verdict = this.#lattice.stricter<Verdict, Verdict | undefined>(
        { action: "ask", basis: { kind: "guard", cause } },
        verdict,
      );
    }
    return verdict;
  }

  /** The rules of a file tool's own surface. Every form of the path must be allowed. */
  onToolSurface(tool: string, forms: readonly string[], usesDefault: boolean): Verdict | undefined {
    const lane = laneOf(tool);
    let verdict: Verdict | undefined;
    for (const form of forms) {
      const found = this.#matching(form, lane) ?? (usesDefault ? this.#defaults.for(tool) : undefined);
      verdict = this.#lattice.stricter(verdict, found);
    }
    return verdict;
  }

  #matching(path: string, lane: number): Verdict | undefined {
    this.#rules.match(path);
    return this.#defaults.across({
      global: ruled(this.#rules.winner(lane)),
      project: ruled(this.#rules.winner(lane + 1)),
    });
  }

  #isUnder(roots: readonly string[], real: string, locator: Locator): boolean {
    return roots.some((root) => locator.place.paths.contains(locator.locate(root).real, real));
  }

  #isUsers(real: string, locator: Locator): boolean {
    return locator.place.paths.contains(locator.realCwd, real) || this.#isUnder(this.#roots.user, real, locator);
  }

  isInside(real: string, locator: Locator): boolean {
    return this.#isUsers(real, locator) || this.#isUnder(this.#roots.project, real, locator);
  }

  #judgeOutside(votes: Vote[], real: string, { forms }: Location, direction: Direction, locator: Locator): void {
    if (this.#isUsers(real, locator)) return;
    const lane = EXTERNAL_LANES[direction];
    let verdict = this.#matching(real, lane);
    // A project's root lifts only the default: whatever the user wrote still holds there.
    if (this.#isUnder(this.#roots.project, real, locator))
      verdict = ruled(this.#rules.winner(lane)) ?? this.#defaults.floor;
    else verdict ??= this.#defaults.for(`external_directory_${direction}`);

    for (const form of forms.filter(
      (other) => other !== real && !locator.place.paths.contains(locator.place.cwd, other),
    )) {
      this.#rules.match(form);
      for (const rule of [this.#rules.winner(lane), this.#rules.winner(lane + 1)]) {
        if (rule && !isBare(rule)) verdict = this.#lattice.stricter(verdict, ruled(rule, form));
      }
    }
    if (verdict) votes.push(vote("external", real, verdict, direction));
  }
}
