// Which stack is selected on the session's branch. One that is gone or broken stays selected, and out of use.
import type { Usable } from "../../roles/resource.ts";
import { formatSelector, isOptOut } from "../../roles/selector.ts";
import { type Limit, limitsOfStack } from "../../roles/stack/limits.ts";
import type { Stack } from "../../roles/stack/schema.ts";
import type { Context, Runtime } from "../runtime.ts";
import { STACK, TOOL_POLICY } from "./branch.ts";
import { type Library, UNTRUSTED } from "./library.ts";

export class Selection {
  /** Qualified, unless it comes from an old entry and names no stack. Null opts out; undefined leaves it open. */
  selector: string | null | undefined;
  active: Usable<Stack> | undefined;
  /** Why the selected stack is not active. */
  problem: string | undefined;
  /** The active stack's tool policy, or else those of the stacks that should have been active. */
  limits: readonly Limit[] = [];
  readonly #pi: Runtime["pi"];
  readonly #library: Library;

  constructor({ pi }: Runtime, library: Library) {
    this.#pi = pi;
    this.#library = library;
  }

  /** `held` are the limits that hold if no stack becomes active. */
  set(selector: string | null | undefined, held: readonly Limit[] = []): void {
    const { catalogs, isTrusted } = this.#library;
    const found = selector ? catalogs.stacks.find(selector).value : undefined;
    const resolved = selector ? catalogs.stacks.resolve(selector) : undefined;
    this.selector = found ? formatSelector(found.key) : selector;
    this.problem = selector && !isTrusted ? UNTRUSTED : resolved?.problem;
    this.active = this.problem ? undefined : resolved?.value;
    this.limits = this.active || held.length === 0 ? limitsOfStack(found) : held;
  }

  /** A sentence to add where limits hold with no active stack. */
  get heldNote(): string {
    if (this.active || this.limits.length === 0) return "";
    const stacks = this.limits.map(({ stack }) => stack).join(" and ");
    return ` The tool policy of ${stacks} still holds; /preset use none ends it.`;
  }

  /** After the catalogs have been read again. */
  refresh(): void {
    this.set(this.selector, this.limits);
  }

  restore(context: Context): void {
    const stored = STACK.read(context)?.activeStackId;
    this.set(stored && isOptOut(stored) ? null : stored, TOOL_POLICY.read(context)?.limits);
  }

  persist(context: Context): void {
    if (this.selector === undefined) return;
    STACK.write(this.#pi, context, { activeStackId: this.selector ?? "none" });
    TOOL_POLICY.write(this.#pi, context, { limits: this.limits }, { limits: [] });
  }
}
