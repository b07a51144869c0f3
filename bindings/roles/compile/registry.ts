// The macros and slots that can be rendered: the built-in ones, and those that trusted modules add.
import { HISTORY_SLOT } from "../stack/schema.ts";
import type { MacroContext, Render, SlotContext } from "./context.ts";
import { MACROS } from "./macros.ts";
import { SLOTS } from "./slots.ts";

export interface Renderer<Context> {
  readonly name: string;
  readonly description?: string;
  readonly source?: string;
  readonly render: Render<Context>;
}

const NAME = /^[A-Za-z][A-Za-z0-9_.-]*$/;

class Table<Context> {
  readonly #kind: string;
  readonly #renderers = new Map<string, Renderer<Context>>();

  constructor(kind: string, builtIn: Readonly<Record<string, Render<Context>>>) {
    this.#kind = kind;
    for (const [name, render] of Object.entries(builtIn)) this.register({ name, source: "built-in", render });
  }

  get all(): Renderer<Context>[] {
    return [...this.#renderers.values()];
  }

  get(name: string): Renderer<Context> | undefined {
    return this.#renderers.get(name);
  }

  /** Returns the way to take it out again. */
  register(renderer: Renderer<Context>): () => void {
    const { name, render } = renderer;
    if (typeof name !== "string" || !NAME.test(name))
      throw new Error(`A ${this.#kind}'s name must match ${NAME.source}, and "${name}" does not.`);
    if (this.#renderers.has(name)) throw new Error(`The ${this.#kind} "${name}" is already registered.`);
    if (typeof render !== "function") throw new Error(`The ${this.#kind} "${name}" has no render function.`);
    this.#renderers.set(name, renderer);
    return () => {
      if (this.#renderers.get(name) === renderer) this.#renderers.delete(name);
    };
  }
}

export class Registry {
  readonly macros = new Table<MacroContext>("macro", MACROS);
  /** The compiler expands the history itself; the entry keeps its name taken. */
  readonly slots = new Table<SlotContext>("slot", { [HISTORY_SLOT]: () => "", ...SLOTS });

  get slotNames(): ReadonlySet<string> {
    return new Set(this.slots.all.map(({ name }) => name));
  }
}
