// New, forked and imported resources. Each asks for an ID and a scope.

import type { ComponentChildren } from "preact";
import { visible } from "../../../policy/explain.ts";
import type { Kind } from "../../../roles/catalog.ts";
import { captureProfile } from "../../../roles/profile/capture.ts";
import { formatModel, readProfile, stackKeyFor } from "../../../roles/profile/schema.ts";
import { required } from "../../../roles/result.ts";
import { formatSelector, parseSelector, type ResourceKey, type ResourceScope } from "../../../roles/selector.ts";
import { HISTORY_SLOT, STACK_TYPE, type Stack } from "../../../roles/stack/schema.ts";
import { setValue } from "../../../scope/jsonc-edit.ts";
import type { Row } from "../../role-protocol.ts";
import { ask } from "../ui/dialog.tsx";
import { textIn } from "../ui/files.tsx";
import { routeOf, type Store } from "./store.ts";

const MEANINGS = { project: "this project only", global: "all your projects" };

function blankStack(id: string): string {
  const items: Stack["items"] = [
    { kind: "block", id: "instructions", role: "system", content: "" },
    { kind: "slot", id: "history", slot: HISTORY_SLOT },
  ];
  return `${JSON.stringify({ schemaVersion: 1, type: STACK_TYPE, id, mode: "append", items } satisfies Stack, null, 2)}\n`;
}

/** A bare stack ID would mean another stack in the other scope. */
function profileMoved(text: string, from: ResourceScope, to: ResourceScope): string {
  const promptStack = readProfile(from, { file: "", text }).definition?.promptStack;
  if (!promptStack || from === to) return text;
  const stack = required(stackKeyFor(from, promptStack));
  return setValue(text, ["promptStack"], stack.scope === to ? stack.id : formatSelector(stack));
}

interface Plan {
  readonly verb: string;
  readonly subject: string;
  readonly id: string;
  readonly more?: ComponentChildren;
  bodyFor(key: ResourceKey, field: (name: string) => string): object;
}

/** Each way resolves to the new resource's selector, or to undefined if the user cancels. */
export class Creation {
  readonly #store: Store;
  readonly #kind: Kind;
  readonly #scope: ResourceScope;

  /** `scope` is the one that the dialog starts with. */
  constructor(store: Store, kind: Kind, scope: ResourceScope) {
    this.#store = store;
    this.#kind = kind;
    this.#scope = scope;
  }

  blank(): Promise<string | undefined> {
    const plan = { verb: "Create", subject: `a ${this.#kind}`, id: "" };
    if (this.#kind === "stack") return this.#ask({ ...plan, bodyFor: ({ id }) => ({ text: blankStack(id) }) });
    const { session, state } = this.#store;
    const current = session?.setup;
    const more = (
      <label class="field">
        Model
        <input
          name="model"
          required
          list="models"
          placeholder="provider/id"
          defaultValue={current?.model ? formatModel(current.model) : ""}
        />
        <datalist id="models">
          {state.models.map(formatModel).map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </label>
    );
    const bodyFor: Plan["bodyFor"] = (key, field) => {
      const [, provider, id] = /^([^/]+)\/(.+)$/.exec(field("model")) ?? [];
      if (!provider || !id) throw new Error("Write the model as provider/id.");
      const setup = { model: { provider, id }, thinkingLevel: current?.thinkingLevel ?? "off", promptStack: null };
      return { text: captureProfile(key, setup) };
    };
    return this.#ask({ ...plan, more, bodyFor });
  }

  /** `text` is the draft, so a fork is also the way to save under another name. */
  fork({ key, selector }: Row, text: string): Promise<string | undefined> {
    const bodyFor: Plan["bodyFor"] = ({ scope }) => ({
      text: this.#kind === "profile" ? profileMoved(text, key.scope, scope) : text,
    });
    return this.#ask({ verb: "Fork", subject: selector, id: `${key.id}-copy`, bodyFor });
  }

  async import(file: File): Promise<string | undefined> {
    const { name } = file;
    const text = await textIn(file);
    const more = text.includes('"prompt_order"') && (
      <label class="field">
        SillyTavern character ID
        <input name="character" placeholder="only if the preset has several orders" />
      </label>
    );
    const id = name
      .replace(/\.[^.]*$/, "")
      .replace(/[^\w.-]+/g, "-")
      .replace(/^[-_.]+/, "");
    const bodyFor: Plan["bodyFor"] = (_, field) => ({ text, name, characterId: field("character") });
    return this.#ask({ verb: "Import", subject: name, id, more, bodyFor });
  }

  async #ask({ verb, subject, id, more, bodyFor }: Plan): Promise<string | undefined> {
    const store = this.#store;
    let created: string | undefined;
    const body = (
      <>
        <label class="field">
          ID
          <input name="id" required spellcheck={false} defaultValue={id} />
        </label>
        {more}
        <fieldset aria-label="Scope">
          {store.state.scopes.map((scope) => (
            <label key={scope} class="field check">
              <input type="radio" name="scope" value={scope} defaultChecked={scope === this.#scope} />
              {scope} <span class="faint">{MEANINGS[scope]}</span>
            </label>
          ))}
        </fieldset>
      </>
    );
    const action = async (fields: FormData) => {
      const field = (name: string) => String(fields.get(name) ?? "").trim();
      const key = required(parseSelector(`${field("scope")}:${field("id")}`)) as ResourceKey;
      await store.change("POST", routeOf(this.#kind, formatSelector(key)), bodyFor(key, field));
      created = formatSelector(key);
    };
    await ask({ title: visible(`${verb} ${subject}`), body, confirm: verb, action });
    return created;
  }
}
