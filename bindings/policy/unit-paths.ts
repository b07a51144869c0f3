// The votes of the paths that one command names, lists or redirects to.
import { HOLE } from "../kernel/kernel.ts";
import type { Arg } from "../shell/arguments.ts";
import type { Locator } from "../shell/disk.ts";
import type { FileRedirect, Unit } from "../shell/unit.ts";
import type { CommandParts } from "./command-parts.ts";
import { type Vote, vote } from "./decision.ts";
import { isPipe, type PathUse, shellUses, withoutRepeats } from "./path-uses.ts";
import type { Exemption } from "./read-only/exemption.ts";

const NONE: readonly never[] = [];

export class UnitPaths {
  readonly #parts: CommandParts;

  constructor(parts: CommandParts) {
    this.#parts = parts;
  }

  /** Returns the command's exemption, since the profile that gives it also finds the paths. */
  judge(votes: Vote[], unit: Unit, locator: Locator): Exemption {
    const { exemptions, paths, sinks } = this.#parts;
    const { directories, redirects, listed, inner } = unit;
    const real = redirects.length > 0 ? this.#withoutSinks(redirects, locator) : NONE;
    const written = real.length > 0 ? real.find(({ writes }) => writes)?.target.text : undefined;
    const exemption = exemptions.examine(
      unit,
      written && locator.place.paths.resolve(directories.known[0] ?? HOLE, written),
      locator,
    );
    const uses = listed.length + real.length > 0 ? [...exemption.paths, ...shellUses(listed, real)] : exemption.paths;
    const distinct = withoutRepeats(uses);
    for (let index = 0; index < distinct.length; index++) {
      const use = distinct[index] as PathUse;
      if (!sinks.includes(use.path)) paths.judgeUse(votes, use, directories, locator);
    }
    if (real.length > 0) this.#judgeRedirects(votes, real, unit, locator);
    if (inner.length > 0 && !exemption.coversInner) for (const command of inner) this.judge(votes, command, locator);
    return exemption;
  }

  #judgeRedirects(votes: Vote[], redirects: readonly FileRedirect[], unit: Unit, locator: Locator): void {
    for (const { target, writes } of redirects)
      if (writes && !isPipe(target)) this.#judgeRedirect(votes, target, unit, locator);
  }

  #withoutSinks(redirects: readonly FileRedirect[], { place }: Locator): FileRedirect[] {
    const isSink = (path: string) =>
      this.#parts.sinks.includes(path) || (place.paths.isWindows && path.toUpperCase() === "NUL");
    return redirects.filter(({ target }) => !isSink(target.text));
  }

  /** A redirect writes as the `write` tool does. Only a bare `*` allow stands in for that tool's default. */
  #judgeRedirect(votes: Vote[], target: Arg, { directories }: Unit, locator: Locator): void {
    const { paths, rules, defaults } = this.#parts;
    const isCovered = (rules.bare.global ?? (defaults.floor ? undefined : rules.bare.project))?.action === "allow";
    const mayBeAnywhere = target.isDynamic || directories.lost;
    const placed = target.isDynamic
      ? []
      : directories.known.map((directory) => locator.place.paths.place(directory, target.text));
    const located = placed.map((path) => locator.locate(path).forms);
    for (const forms of mayBeAnywhere ? [...located, [locator.place.paths.place(`/${HOLE}`, target.text)]] : located) {
      const verdict = paths.onToolSurface("write", forms, !isCovered);
      if (verdict) votes.push(vote("redirect", forms[0] as string, verdict, "write"));
    }
  }
}
