// A list of stacks or of profiles, beside the one that is open.
import type { ComponentChildren, ComponentType } from "preact";
import { useState } from "preact/hooks";
import { isError } from "../../../policy/config/source.ts";
import { brief, counted, visible } from "../../../policy/explain.ts";
import type { Kind } from "../../../roles/catalog.ts";
import type { ResourceScope } from "../../../roles/selector.ts";
import type { Row } from "../../role-protocol.ts";
import { attempt, mayDiscard } from "../ui/dialog.tsx";
import { FilePicker } from "../ui/files.tsx";
import { Button } from "../ui/parts.tsx";
import { Creation } from "./creation.tsx";
import { type Unsaved, useOpenRow, useUnsaved } from "./open-row.ts";
import type { Store } from "./store.ts";

const EXPLANATIONS = {
  stack: "A prompt stack shapes what the model is sent, and which tools it has.",
  profile: "A profile sets a model, a thinking level and a stack in one step.",
};

export interface FactsProps<Shown extends Row> {
  store: Store;
  row: Shown;
}

export interface DetailProps<Shown extends Row> extends FactsProps<Shown> {
  isShown: boolean;
  /** The detail notes here which of its drafts are unsaved. */
  unsaved: Unsaved;
  onFork(text: string): void;
}

interface Props<Shown extends Row> {
  kind: Kind;
  store: Store;
  rows: readonly Shown[];
  isShown: boolean;
  Facts: ComponentType<FactsProps<Shown>>;
  Detail: ComponentType<DetailProps<Shown>>;
}

function Summary({ row, children }: { row: Row; children: ComponentChildren }) {
  const { key, label, counterpart, autoActivate, diagnostics } = row;
  const errors = diagnostics.filter(isError).length;
  return (
    <>
      <strong>{visible(key.id)}</strong>
      <span class={`badge ${key.scope}`}>{key.scope}</span>
      {label && <small>{brief(label)}</small>}
      <span class="marks">
        {children}
        {autoActivate && <span class="badge">auto</span>}
        {errors > 0 && <span class="badge error">{counted(errors, "error")}</span>}
        {counterpart && (
          <span class="badge warning">{`${key.scope === "project" ? "shadows" : "shadowed by"} ${brief(counterpart, 60)}`}</span>
        )}
      </span>
    </>
  );
}

function moveFocus({ key, target, currentTarget }: KeyboardEvent): void {
  const buttons = [...(currentTarget as HTMLElement).querySelectorAll("button")];
  const step = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (step) buttons[buttons.indexOf(target as HTMLButtonElement) + step]?.focus();
}

export function ResourceView<Shown extends Row>({ kind, store, rows, isShown, Facts, Detail }: Props<Shown>) {
  const [scope, setScope] = useState(store.state.scopes[0] as ResourceScope);
  const sorted = rows.toSorted((a, b) => a.key.id.localeCompare(b.key.id));
  const unsaved = useUnsaved();
  const [row, open] = useOpenRow(sorted, unsaved);

  const mayLeave = async () => !unsaved.any || mayDiscard(visible(row?.selector ?? ""));
  const creation = new Creation(store, kind, scope);
  const create = (make: () => Promise<string | undefined>, guard = mayLeave) =>
    attempt(async () => {
      const selector = (await guard()) && (await make());
      if (selector) open({ selector });
      return selector && `Created ${selector}.`;
    });
  const fork = (text: string) =>
    create(
      () => creation.fork(row as Row, text),
      async () => !unsaved.delegation || mayLeave(),
    );

  return (
    <main class="roles" hidden={!isShown} aria-label={`${kind}s`}>
      <nav class="shelf" aria-label={`${kind} list`}>
        <div class="toolbar">
          <select
            aria-label="Scope for new files"
            value={scope}
            onChange={({ currentTarget }) => setScope(currentTarget.value as ResourceScope)}
          >
            {store.state.scopes.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
          <Button label={`New ${kind}`} lock={store.writeLock} onClick={() => create(() => creation.blank())}>
            New
          </Button>
          <FilePicker lock={store.writeLock} onPick={([file]) => create(() => creation.import(file))}>
            Import
          </FilePicker>
          <Button kind="quiet" label="Refresh" onClick={() => attempt(store.refresh)}>
            <svg viewBox="0 0 16 16" aria-hidden="true">
              <path d="M13 8a5 5 0 1 1-1.6-3.7M12 2v3H9" />
            </svg>
          </Button>
        </div>
        <ul onKeyDown={moveFocus}>
          {sorted.map((each) => (
            <li key={each.file}>
              <button
                type="button"
                class="row"
                data-selector={each.selector}
                aria-current={each.file === row?.file}
                onClick={async () => each.file !== row?.file && (await mayLeave()) && open(each)}
              >
                <Summary row={each}>
                  <Facts store={store} row={each} />
                </Summary>
              </button>
            </li>
          ))}
        </ul>
      </nav>
      {row ? (
        <Detail key={row.file} {...{ store, row, isShown, unsaved }} onFork={fork} />
      ) : (
        <div class="empty">
          <h2>No {kind}s yet</h2>
          <p class="faint">{store.state.locked ?? EXPLANATIONS[kind]}</p>
        </div>
      )}
    </main>
  );
}
