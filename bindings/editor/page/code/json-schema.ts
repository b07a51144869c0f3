// What a JSON Schema says of one place in a document.
import type { JSONPath } from "jsonc-parser";

export interface Schema {
  readonly $ref?: string;
  readonly definitions?: Readonly<Record<string, Schema>>;
  readonly allOf?: readonly Schema[];
  readonly anyOf?: readonly Schema[];
  readonly oneOf?: readonly Schema[];
  readonly type?: string | readonly string[];
  readonly description?: string;
  readonly default?: unknown;
  readonly const?: unknown;
  readonly enum?: readonly unknown[];
  readonly properties?: Readonly<Record<string, Schema | undefined>>;
  readonly additionalProperties?: Schema | boolean;
  readonly required?: readonly string[];
  readonly items?: Schema;
}

/** All the schemas that may apply at one place, as one. */
export class Shape {
  readonly #root: Schema;
  readonly #parts: readonly Schema[];

  constructor(root: Schema, schemas: readonly Schema[] = [root]) {
    const spread = (schema: Schema): Schema[] => {
      const { $ref, allOf = [], anyOf = [], oneOf = [] } = schema;
      const target = root.definitions?.[$ref?.split("/").at(-1) ?? ""] ?? [];
      return [schema, ...[target, allOf, anyOf, oneOf].flat().flatMap(spread)];
    };
    this.#root = root;
    this.#parts = schemas.flatMap(spread);
  }

  at(...path: JSONPath): Shape {
    const [step, ...rest] = path;
    if (step === undefined) return this;
    const inner = this.#parts.map(({ items, properties = {}, additionalProperties }) =>
      typeof step === "number" ? items : Object.hasOwn(properties, step) ? properties[step] : additionalProperties,
    );
    const schemas = inner.filter((schema) => typeof schema === "object");
    return new Shape(this.#root, schemas).at(...rest);
  }

  get keys(): string[] {
    return [...new Set(this.#parts.flatMap(({ properties = {} }) => Object.keys(properties)))];
  }

  get types(): string[] {
    return this.#parts.flatMap(({ type = [] }) => type);
  }

  /** The values that it names one by one. */
  get choices(): unknown[] {
    const named = this.#parts.flatMap((part) => part.enum ?? ("const" in part ? [part.const] : []));
    const byType = this.types.flatMap((type) => (type === "boolean" ? [true, false] : type === "null" ? [null] : []));
    return [...new Set([...named, ...byType])];
  }

  get description(): string | undefined {
    return this.#parts.find(({ description }) => description)?.description;
  }

  get default(): unknown {
    return this.#parts.find((part) => "default" in part)?.default;
  }

  requires(key: string): boolean {
    return this.#parts.some(({ required }) => required?.includes(key));
  }
}
