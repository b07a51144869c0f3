// Every lookup of a stack or a profile: exact, effective, and for auto-activation.
import { suggestion } from "../policy/config/source.ts";
import { grouped } from "../policy/grouped.ts";
import { describeErrors, diagnosticAt, fileNameOf, isUsable, type Resource, type Usable } from "./resource.ts";
import type { Result } from "./result.ts";
import { formatSelector, parseSelector, type ResourceKey, SCOPES, type Selector } from "./selector.ts";

export type Kind = "stack" | "profile";

function anotherOf<Item>(group: readonly Item[] | undefined, item: Item): Item | undefined {
  return group?.find((other) => other !== item);
}

/** Adds what only shows when the files of a scope are seen together. */
function withConflicts<Definition>(kind: Kind, resources: readonly Resource<Definition>[]): Resource<Definition>[] {
  const byKey = grouped(resources, ({ key }) => formatSelector(key));
  const candidates = grouped(
    resources.filter(({ autoActivate }) => autoActivate),
    ({ key }) => key.scope,
  );
  return resources.map((resource) => {
    const { key, autoActivate } = resource;
    const twin = anotherOf(byKey.get(formatSelector(key)), resource);
    const rival = autoActivate && anotherOf(candidates.get(key.scope), resource);
    if (!twin && !rival) return resource;
    const diagnostics = [...resource.diagnostics];
    if (twin)
      diagnostics.push(diagnosticAt(resource, "error", ["id"], `Duplicate ID: ${twin.file} is "${key.id}" too.`));
    if (rival) {
      const message = `autoActivate is set in ${fileNameOf(rival.file)} too, so neither is activated.`;
      diagnostics.push(diagnosticAt(resource, kind === "profile" ? "error" : "warning", ["autoActivate"], message));
    }
    return { ...resource, diagnostics };
  });
}

export class Catalog<Definition> {
  readonly kind: Kind;
  /** Shadowed and broken resources included. */
  readonly all: readonly Resource<Definition>[];
  readonly #byKey = new Map<string, Resource<Definition>>();

  constructor(kind: Kind, resources: readonly Resource<Definition>[]) {
    this.kind = kind;
    this.all = withConflicts(kind, resources);
    for (const resource of this.all.toReversed()) this.#byKey.set(formatSelector(resource.key), resource);
  }

  /** One resource for each ID. */
  get effective(): Resource<Definition>[] {
    return this.all.filter((resource) => this.get({ id: resource.key.id }) === resource);
  }

  /** Without a scope the project's resource wins, even if it is broken. */
  get({ scope, id }: Selector): Resource<Definition> | undefined {
    return this.#byKey.get(`${scope ?? "project"}:${id}`) ?? (scope ? undefined : this.#byKey.get(`global:${id}`));
  }

  /** The resource with the same ID in the other scope. */
  counterpart({ scope, id }: ResourceKey): Resource<Definition> | undefined {
    return this.get({ scope: scope === "global" ? "project" : "global", id });
  }

  /** The shortest selector that cannot be mistaken. */
  label(key: ResourceKey): string {
    return this.counterpart(key) ? formatSelector(key) : key.id;
  }

  /** A resource to look at, which may be broken. */
  find(text: string): Result<Resource<Definition>> {
    const selector = parseSelector(text);
    if (!selector.value) return selector;
    const value = this.get(selector.value);
    if (value) return { value };
    const other = this.get({ id: selector.value.id });
    const names = this.all.map(({ key }) => (selector.value.scope ? formatSelector(key) : key.id));
    const hint = other ? ` Did you mean "${formatSelector(other.key)}"?` : suggestion(text, names);
    return { problem: `There is no ${this.kind} "${text}".${hint}` };
  }

  /** A resource to use. */
  resolve(text: string): Result<Usable<Definition>> {
    const found = this.find(text);
    return found.value ? this.usable(found.value) : found;
  }

  usable(resource: Resource<Definition>): Result<Usable<Definition>> {
    const { key, diagnostics } = resource;
    if (isUsable(resource)) return { value: resource };
    const [cause] = describeErrors(diagnostics);
    return { problem: `The ${this.kind} ${formatSelector(key)} cannot be used: ${cause?.replace(/[^.?]$/, "$&.")}` };
  }

  /** Those that ask to be activated, in the first scope that has any. */
  get candidates(): Resource<Definition>[] {
    const asking = this.all.filter(({ autoActivate }) => autoActivate);
    const inProject = asking.filter(({ key }) => key.scope === "project");
    return inProject.length > 0 ? inProject : asking;
  }

  /** What a fresh session starts with, or undefined if nothing asks to. A problem allows no second choice. */
  autoActivation(): Result<Usable<Definition>> | undefined {
    const { candidates, kind } = this;
    const [only] = candidates;
    if (!only) return undefined;
    if (candidates.length > 1) {
      const names = candidates.map(({ key }) => formatSelector(key)).join(", ");
      return { problem: `More than one ${kind} has autoActivate: ${names}.` };
    }
    const shadow = only.key.scope === "global" ? this.counterpart(only.key) : undefined;
    if (shadow && !isUsable(shadow)) return this.usable(shadow);
    // A project opts out of a global stack by shadowing it. Only a candidate of its own displaces a global profile.
    return shadow && kind === "stack" ? undefined : this.usable(only);
  }

  /** Selectors to offer for what has been typed. Qualified ones appear where they are needed or begun. */
  completions(typed: string): { selector: string; resource: Resource<Definition> }[] {
    const isQualifying = typed !== "" && SCOPES.some((scope) => `${scope}:`.startsWith(typed) || typed.includes(":"));
    const offers = [
      ...this.effective.map((resource) => ({ selector: resource.key.id, resource })),
      ...this.all
        .filter(({ key }) => isQualifying || this.counterpart(key))
        .map((resource) => ({ selector: formatSelector(resource.key), resource })),
    ];
    return offers.filter(
      ({ selector, resource: { key } }) =>
        selector.startsWith(typed) || (this.counterpart(key) && key.id.startsWith(typed)),
    );
  }
}
