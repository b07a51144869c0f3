// Which stack is selected on the session's branch. One that is gone or broken stays selected, and out of use.
import type { Usable } from "../../roles/resource.ts";
import { formatSelector, isOptOut } from "../../roles/selector.ts";
import type { NamePolicy, Stack } from "../../roles/stack/schema.ts";
import type { Context, Runtime } from "../runtime.ts";
import { STACK, TOOL_POLICY } from "./branch.ts";
import { type Library, UNTRUSTED } from "./library.ts";

export class Selection {
  /** Qualified, unless it comes from an old entry and names no stack. Null opts out; undefined leaves it open. */
  selector: string | null | undefined;
  active: Usable<Stack> | undefined;
  /** Why the selected stack is not active. */
  problem: string | undefined;
  /** Of a stack that is out of use, the last one known: losing a file must not hand out tools. */
  tools: NamePolicy = {};
  readonly #pi: Runtime["pi"];
  readonly #library: Library;

  constructor({ pi }: Runtime, library: Library) {
    this.#pi = pi;
    this.#library = library;
  }

  set(selector: string | null | undefined, knownTools?: NamePolicy): void {
    const { catalogs, isTrusted } = this.#library;
    const found = selector ? catalogs.stacks.find(selector).value : undefined;
    const resolved = selector ? catalogs.stacks.resolve(selector) : undefined;
    this.selector = found ? formatSelector(found.key) : selector;
    this.problem = selector && !isTrusted ? UNTRUSTED : resolved?.problem;
    this.active = this.problem ? undefined : resolved?.value;
    this.tools = (this.active ? this.active.definition.tools : (knownTools ?? found?.definition?.tools)) ?? {};
  }

  /** After the catalogs have been read again. */
  refresh(): void {
    this.set(this.selector, this.tools);
  }

  restore(context: Context): void {
    const stored = STACK.read(context)?.activeStackId;
    if (stored === undefined || isOptOut(stored)) this.set(stored === undefined ? undefined : null);
    else this.set(stored, TOOL_POLICY.read(context)?.tools);
  }

  persist(context: Context): void {
    if (this.selector === undefined) return;
    STACK.write(this.#pi, context, { activeStackId: this.selector ?? "none" });
    TOOL_POLICY.write(this.#pi, context, { tools: this.tools }, { tools: {} });
  }
}
