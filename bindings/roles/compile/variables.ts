// The three scopes of variables: one prompt, the session's branch, and the stack's own.

/** In the order of lookup. */
const SCOPES = ["turn", "session", "static"] as const;
export type VariableScope = (typeof SCOPES)[number];
export type WritableScope = Exclude<VariableScope, "static">;
export type Values = Readonly<Record<string, unknown>>;

export class Variables {
  readonly #scopes: Record<VariableScope, Map<string, unknown>>;

  /** It works on copies of what it is given. */
  constructor(given: Partial<Record<VariableScope, Values | undefined>>) {
    const copy = (values: Values = {}) => new Map(Object.entries(structuredClone(values)));
    this.#scopes = { turn: copy(given.turn), session: copy(given.session), static: copy(given.static) };
  }

  get(name: string, scope?: VariableScope): unknown {
    const holder = scope ?? SCOPES.find((each) => this.#scopes[each].has(name));
    return holder && this.#scopes[holder].get(name);
  }

  /** The value is kept as the session file would keep it. */
  set(scope: WritableScope, name: string, value: unknown): void {
    this.#scopes[scope].set(name, typeof value === "string" ? value : JSON.parse(JSON.stringify(value) ?? "null"));
  }

  clear(scope: WritableScope, name: string): void {
    this.#scopes[scope].delete(name);
  }

  valuesOf(scope: VariableScope): Values {
    return Object.fromEntries(this.#scopes[scope]);
  }

  toMacroText(value: unknown): string {
    return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
  }

  toPromptText(value: unknown): string {
    return typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? "");
  }
}
