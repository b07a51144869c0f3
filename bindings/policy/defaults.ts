// What applies where no rule does, and the floor under a project's rules.
import type { Action, Lattice } from "../kernel/lattice.ts";
import type { Rule } from "./config/layer.ts";
import { ruled, type Verdict } from "./decision.ts";

const READING_TOOLS = new Set(["read", "grep", "find", "ls"]);

/** The winning rule of each layer. */
export interface Matches {
  global: Verdict | undefined;
  project: Verdict | undefined;
}

export class Defaults {
  /** The user's `permission["*"]`. */
  readonly floor: Verdict | undefined;
  readonly #star: Verdict | undefined;
  readonly #lattice: Lattice;
  readonly #broken: boolean;
  readonly #onUnresolved: Action;

  constructor(lattice: Lattice, rules: readonly Rule[], broken: boolean, onUnresolved: Action) {
    const starOf = (name: string) => ruled(rules.findLast(({ surface, layer }) => surface === "*" && layer === name));
    this.floor = starOf("global");
    this.#star = lattice.stricter(this.floor, starOf("project"));
    this.#lattice = lattice;
    this.#broken = broken;
    this.#onUnresolved = onUnresolved;
  }

  /** A `*` of `deny` is the one default that the read-only exemption does not lift. */
  get deniesAll(): boolean {
    return this.#star?.action === "deny";
  }

  /** A broken file may have held a denial that could not be read, so then a person decides. */
  for(surface: string): Verdict {
    const action = this.#star?.action ?? (READING_TOOLS.has(surface) ? "allow" : "review");
    if (this.#broken && this.#lattice.outranks("ask", action))
      return { action: "ask", basis: { kind: "default", surface, raised: true } };
    return this.#star ?? { action, basis: { kind: "default", surface, raised: false } };
  }

  unresolved(cause: string): Verdict {
    return { action: this.#onUnresolved, basis: { kind: "unresolved", cause } };
  }

  /** The stricter layer wins, and where the user has no rule their `*` stands in for one. */
  across({ global, project }: Matches): Verdict | undefined {
    return project ? this.#lattice.stricter(project, global ?? this.floor) : global;
  }
}
