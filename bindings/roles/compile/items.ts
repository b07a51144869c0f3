// Renders one block or slot as text.
import { brief } from "../../policy/explain.ts";
import { messageOf } from "../result.ts";
import type { Item, SlotItem } from "../stack/schema.ts";
import type { Finding, RenderContext } from "./context.ts";
import type { Registry } from "./registry.ts";
import { type Macro, parseTemplate, type Template } from "./template.ts";

/** A variable that is set to itself twice over would otherwise fill the memory in a few lines. */
const LONGEST_TEXT = 2 ** 24;

/** Modules are not type-checked, and a promise would reach the model as "[object Promise]". */
function asText(result: unknown): string | undefined {
  if (result instanceof Promise) {
    result.catch(() => {});
    throw new Error("render must not be async");
  }
  return result === undefined || result === null ? undefined : String(result);
}

export class ItemRenderer {
  readonly #context: RenderContext;
  readonly #registry: Registry;
  readonly #findings: Finding[];
  #room = LONGEST_TEXT;

  constructor(context: RenderContext, registry: Registry, findings: Finding[]) {
    this.#context = context;
    this.#registry = registry;
    this.#findings = findings;
  }

  render(item: Item): string {
    return item.kind === "block" ? this.#expand(parseTemplate(item.content), item) : this.#fill(item);
  }

  #report(severity: Finding["severity"], { id }: Item, problem: string): void {
    this.#findings.push({ severity, message: `Item "${id}": ${problem}.` });
  }

  #fill(item: SlotItem): string {
    const slot = this.#registry.slots.get(item.slot);
    if (!slot) this.#report("warning", item, `the slot "${item.slot}" is not registered`);
    const format = () => this.#context.helpers.slotTextFormat(item);
    try {
      const own = { item, options: item.options ?? {}, diagnostics: this.#findings, format };
      return asText(slot?.render({ ...this.#context, ...own })) ?? "";
    } catch (error) {
      this.#report("error", item, `the slot "${item.slot}" failed: ${messageOf(error)}`);
      return "";
    }
  }

  #expand({ pieces }: Template, item: Item): string {
    return pieces.map((piece) => (typeof piece === "string" ? piece : this.#call(piece, item))).join("");
  }

  #call(macro: Macro, item: Item): string {
    try {
      const text = this.#resolve(macro, item);
      if (text !== undefined) {
        if (text.length > this.#room) throw new Error(`the macros yield more than ${LONGEST_TEXT} characters`);
        this.#room -= text.length;
        return text;
      }
      const policy = this.#context.stack.defaults?.unresolvedMacroPolicy;
      if (policy !== "keep")
        this.#report(policy === "error" ? "error" : "warning", item, `${brief(macro.raw)} is unresolved`);
    } catch (error) {
      this.#report("error", item, `${brief(macro.raw)} failed: ${messageOf(error)}`);
    }
    return macro.raw;
  }

  #resolve({ name, args }: Macro, item: Item): string | undefined {
    const { variables } = this.#context;
    const macro = this.#registry.macros.get(name);
    if (!macro) {
      const value = args.length === 0 ? variables.get(name) : undefined;
      return value === undefined ? undefined : variables.toMacroText(value);
    }
    const expand = (arg: Template | undefined) => (arg ? this.#expand(arg, item) : "");
    return asText(
      macro.render({
        ...this.#context,
        name,
        rawArgs: args.map(({ raw }) => raw),
        expandArg: (index) => expand(args[index]),
        expandJoinedArgs: (index) => args.slice(index).map(expand).join("::"),
      }),
    );
  }
}
