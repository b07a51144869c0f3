// The rules and guards that are matched against paths.
import { Fold, GlobSet } from "../../kernel/glob-set.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { Locator, type Place } from "../../shell/disk.ts";
import type { Rule } from "../config/layer.ts";
import { FILE_TOOLS, PATH_SURFACES } from "../config/schema.ts";
import type { Direction } from "../decision.ts";
import { controlGuards, type Guard, nameOfPlace, secretGuards } from "./guards.ts";

const SURFACES: readonly string[] = [...PATH_SURFACES, ...FILE_TOOLS];
const MAY_COMPOSE = /[\u0300-\uffff]/;
const HOME_PREFIX = /^(?:~|\$HOME|\$\{HOME\})(?=[/\\]|$)/;

enum GuardLane {
  Secret,
  Control,
}

export interface Protected {
  readonly agentDir: string;
  readonly loadedCode: readonly string[];
}

export function expandHome(path: string, home: string): string {
  return path.replace(HOME_PREFIX, () => home);
}

export function isPathSurface(surface: string): boolean {
  return SURFACES.includes(surface);
}

/** `é` is one code point as people type it, and two as macOS often stores it. */
function composed(text: string): string {
  return MAY_COMPOSE.test(text) ? text.normalize("NFC") : text;
}

/** A surface's lane for the global layer. The project's is the next. */
export function laneOf(surface: string): number {
  return 2 * SURFACES.indexOf(surface);
}

export class PathRules {
  readonly #rules: readonly Rule[];
  readonly #ruleSet: GlobSet;
  readonly #guards: readonly Guard[];
  readonly #guardSet: GlobSet;
  readonly #winners = new Int32Array(2 * SURFACES.length);
  readonly #guarding = new Int32Array(2);
  #matched: string | undefined;

  constructor(kernel: Kernel, rules: readonly Rule[], place: Place, { agentDir, loadedCode }: Protected) {
    const slashes = place.paths.isWindows ? Fold.Slashes : Fold.None;
    const spellings = patternSpellings(place, [agentDir, ...loadedCode]);
    this.#rules = rules.filter(({ surface }) => isPathSurface(surface));
    this.#ruleSet = new GlobSet(kernel, place.paths.isWindows ? Fold.Case | slashes : Fold.None);
    for (const [index, { pattern, surface, layer }] of this.#rules.entries()) {
      for (const spelling of spellings(pattern))
        this.#ruleSet.add(composed(spelling), laneOf(surface) + Number(layer === "project"), index);
    }

    const secrets = withLinkTargets(secretGuards(agentDir), place);
    this.#guards = [...secrets, ...withLinkTargets(controlGuards(agentDir, loadedCode, place), place)];
    this.#guardSet = new GlobSet(kernel, Fold.Case | slashes);
    for (const [index, { patterns }] of this.#guards.entries()) {
      const lane = index < secrets.length ? GuardLane.Secret : GuardLane.Control;
      for (const spelling of patterns.flatMap(spellings)) this.#guardSet.add(composed(spelling), lane, index);
    }
  }

  /** Afterwards `winner` and `guard` answer for this path. A path is judged on several surfaces in a row. */
  match(path: string): void {
    if (path === this.#matched) return;
    const text = composed(path);
    this.#ruleSet.match(text).copyBest(this.#winners);
    this.#guardSet.matchAgain(text).copyBest(this.#guarding);
    this.#matched = path;
  }

  winner(lane: number): Rule | undefined {
    const index = this.#winners[lane] as number;
    return index < 0 ? undefined : this.#rules[index];
  }

  /** Why the path is guarded, unless `lifter` is a rule that spells out each guarded name. */
  guard(direction: Direction, lifter: Rule | undefined): string | undefined {
    const secret = this.#standing(GuardLane.Secret, lifter);
    return secret ?? (direction === "write" ? this.#standing(GuardLane.Control, lifter) : undefined);
  }

  #standing(lane: GuardLane, lifter: Rule | undefined): string | undefined {
    const index = this.#guarding[lane] as number;
    if (index < 0) return undefined;
    const { names, cause } = this.#guards[index] as Guard;
    return lifter && names.every((name) => spellsOut(lifter.pattern, name)) ? undefined : cause;
  }
}

/** Whether the name stands in the pattern as a whole: `.key` does in `*.key`, but not in `*.keys` or `*.key-ring`. */
function spellsOut(pattern: string, name: string): boolean {
  const pieces = pattern.toLowerCase().replaceAll("\\", "/").split(name.toLowerCase());
  const startsAfter = (before: string) => !/^\w/.test(name) || !/[\w-]$/.test(before);
  const endsBefore = (after: string) => !/^[\w-]/.test(after);
  return pieces.some((after, index) => index > 0 && endsBefore(after) && startsAfter(pieces[index - 1] ?? ""));
}

/**
 * Dotfiles are often links into a repository, where the same files go by other names. These come first, so that a
 * guard or an exception that knows a file by its own name still has the last word.
 */
function withLinkTargets(guards: readonly Guard[], place: Place): Guard[] {
  const { paths, cwd, home } = place;
  const locator = new Locator(place);
  const isLinked = (path: string): boolean => {
    const base = [cwd, home].find((folder) => paths.contains(folder, path));
    return (
      locator.locate(path).real !== (base === undefined ? path : locator.locate(base).real + path.slice(base.length))
    );
  };
  const targets = guards.flatMap(({ patterns, cause }) =>
    (cause === undefined ? [] : patterns)
      .flatMap((pattern) =>
        pattern.startsWith("*/")
          ? [home, cwd].map((base) => paths.join(base, pattern.slice(2)))
          : expandHome(pattern, home),
      )
      .flatMap((pattern): Guard[] => {
        const path = pattern.replace(/\/\*$/, "");
        if (/[*?]/.test(path) || !isLinked(path)) return [];
        const { real } = locator.locate(path);
        return [{ names: [nameOfPlace(real, place)], patterns: [real + pattern.slice(path.length)], cause }];
      }),
  );
  return [...targets, ...guards];
}

/**
 * The absolute patterns that a written one stands for. A relative one is placed in the workspace, one for the inside
 * of a directory also covers the directory, and a well-known folder is also known by its real path.
 */
export function patternSpellings(place: Place, folders: readonly string[]): (pattern: string) => string[] {
  const { paths, cwd, home } = place;
  const locator = new Locator(place);
  return (written) => {
    const expanded = expandHome(written, home).replace(/\*+/g, "*");
    const pattern = /^[*?]/.test(expanded)
      ? expanded.replaceAll(paths.isWindows ? "\\" : "/", "/")
      : paths.resolve(cwd, expanded);
    const whole = /[/\\]$/.test(written) ? paths.join(pattern, "*") : pattern;
    const top = /^\/[^/*?]+(?=\/)/.exec(whole)?.[0];
    const base = [...folders, cwd, home].find((folder) => paths.contains(folder, whole)) ?? top;
    const real = base === undefined ? whole : locator.locate(base).real + whole.slice(base.length);
    return [...new Set([whole, real])].flatMap((spelling) =>
      spelling.endsWith("/*") ? [spelling, spelling.slice(0, -2)] : [spelling],
    );
  };
}
