// What applies where no rule does, and the floor under a project's rules.
import type { Action, Lattice } from "../kernel/lattice.ts";
import type { LayerName, Rule } from "./config/layer.ts";
import type { Settings } from "./config/schema.ts";
import { ruled, type Verdict } from "./decision.ts";

export const READING_TOOLS = new Set(["read", "grep", "find", "ls"]);
const UNREADABLE: Verdict = { action: "ask", basis: { kind: "default", surface: "*", raisedBy: "broken-config" } };

/** A child agent that Wicket launched, or one of another extension. */
export type ChildKind = "launched" | "foreign";
type Least = { action: Action; raisedBy: "broken-config" | "subagent" } | undefined;

/** The winning rule of each layer. */
export interface Matches {
  global: Verdict | undefined;
  project: Verdict | undefined;
}

export class Defaults {
  /** What a project cannot go below where the user has no rule: their `permission["*"]`, or `ask` if their file is broken. */
  readonly floor: Verdict | undefined;
  readonly #usersStar: Verdict | undefined;
  readonly #star: Verdict | undefined;
  readonly #lattice: Lattice;
  readonly #least: Least;
  readonly #leastForReading: Least;
  readonly #onUnresolved: Action;

  constructor(
    lattice: Lattice,
    rules: readonly Rule[],
    settings: Settings,
    broken: readonly LayerName[],
    child: ChildKind | undefined,
  ) {
    const starOf = (name: string) => ruled(rules.findLast(({ surface, layer }) => surface === "*" && layer === name));
    this.#usersStar = starOf("global");
    this.floor = lattice.stricter(this.#usersStar, broken.includes("global") ? UNREADABLE : undefined);
    this.#star = lattice.stricter(this.#usersStar, starOf("project"));
    this.#lattice = lattice;
    const { enabled, defaultAction } = settings.subagentPolicy;
    // A broken file may have held a denial that could not be read, so then a person decides.
    const forBroken = broken.length > 0 ? ({ action: "ask", raisedBy: "broken-config" } as const) : undefined;
    const forChild = child && enabled ? ({ action: defaultAction, raisedBy: "subagent" } as const) : undefined;
    this.#least = lattice.stricter(forBroken, forChild);
    this.#leastForReading = child === "launched" ? forBroken : this.#least;
    this.#onUnresolved = settings.onUnresolvedFacts;
  }

  /** A `*` of `deny` is the one default that the read-only exemption does not lift. */
  get deniesAll(): boolean {
    return this.#star?.action === "deny";
  }

  for(surface: string): Verdict {
    const isReading = READING_TOOLS.has(surface);
    const action = this.#star?.action ?? (isReading ? "allow" : "review");
    const least = isReading ? this.#leastForReading : this.#least;
    if (least && this.#lattice.outranks(least.action, action)) {
      return { action: least.action, basis: { kind: "default", surface, raisedBy: least.raisedBy } };
    }
    return this.#star ?? { action, basis: { kind: "default", surface } };
  }

  unresolved(cause: string): Verdict {
    return { action: this.#onUnresolved, basis: { kind: "unresolved", cause } };
  }

  /** For an argument that is not known. Without a profile for the command, the user's `*` would have applied. */
  unresolvedArgument(cause: string): Verdict {
    return this.#lattice.stricter(this.unresolved(cause), this.#usersStar);
  }

  /** The stricter layer wins, and where the user has no rule their `*` stands in for one. */
  across({ global, project }: Matches): Verdict | undefined {
    return project ? this.#lattice.stricter(project, global ?? this.floor) : global;
  }
}
