// A list of stacks or of profiles, beside the one that is open.
import type { ComponentType } from "preact";
import { useRef, useState } from "preact/hooks";
import { isError } from "../../../policy/config/source.ts";
import { brief, counted, visible } from "../../../policy/explain.ts";
import type { Kind } from "../../../roles/catalog.ts";
import type { ResourceScope } from "../../../roles/selector.ts";
import type { Row } from "../../role-protocol.ts";
import { attempt, mayDiscard } from "../ui/dialog.tsx";
import { FilePicker } from "../ui/files.tsx";
import { Button } from "../ui/parts.tsx";
import { Creation } from "./creation.tsx";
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
  unsaved: { current: { file: boolean; delegation: boolean } };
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

function Marks({ row: { key, counterpart, autoActivate, diagnostics } }: { row: Row }) {
  const errors = diagnostics.filter(isError).length;
  return (
    <>
      {autoActivate && <span class="badge">auto</span>}
      {errors > 0 && <span class="badge error">{counted(errors, "error")}</span>}
      {counterpart && (
        <span class="badge warning">{`${key.scope === "project" ? "shadows" : "shadowed by"} ${brief(counterpart, 60)}`}</span>
      )}
    </>
  );
}

function moveFocus({ key, target, currentTarget }: KeyboardEvent): void {
  const buttons = [...(currentTarget as HTMLElement).querySelectorAll("button")];
  const step = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (step) buttons[buttons.indexOf(target as HTMLButtonElement) + step]?.focus();
}

export function ResourceView<Shown extends Row>({ kind, store, rows, isShown, Facts, Detail }: Props<Shown>) {
  const { scopes } = store.state;
  const [scope, setScope] = useState(scopes[0] as ResourceScope);
  const [wanted, setWanted] = useState<{ selector: string; file?: string }>();
  const unsaved = useRef({ file: false, delegation: false });
  const last = useRef<Shown | undefined>(undefined);
  const isDirty = () => unsaved.current.file || unsaved.current.delegation;

  const sorted = rows.toSorted((a, b) => a.key.id.localeCompare(b.key.id));
  const asked = rows.find(({ file, selector }) =>
    wanted?.file ? file === wanted.file : selector === wanted?.selector,
  );
  // A wish counts once, or a file that went and came back would displace the open one.
  if (wanted) setWanted(undefined);
  const found = asked ?? rows.find(({ file }) => file === last.current?.file);
  // A draft outlasts its file.
  const row = found ?? (isDirty() && last.current ? { ...last.current, text: undefined } : sorted[0]);
  last.current = row;

  const mayLeave = async () => !isDirty() || mayDiscard(visible(row?.selector ?? ""));
  const creation = new Creation(store, kind, scope);
  const create = (make: () => Promise<string | undefined>, guard = mayLeave) =>
    attempt(async () => {
      const selector = (await guard()) && (await make());
      if (selector) setWanted({ selector });
      return selector && `Created ${selector}.`;
    });
  const fork = (text: string) =>
    create(
      () => creation.fork(row as Row, text),
      async () => !unsaved.current.delegation || mayLeave(),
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
            {scopes.map((name) => (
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
                onClick={async () => each.file !== row?.file && (await mayLeave()) && setWanted(each)}
              >
                <strong>{visible(each.key.id)}</strong>
                <span class={`badge ${each.key.scope}`}>{each.key.scope}</span>
                {each.label && <small>{brief(each.label)}</small>}
                <span class="marks">
                  <Facts store={store} row={each} />
                  <Marks row={each} />
                </span>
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
