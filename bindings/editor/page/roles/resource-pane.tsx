// The open stack or profile: its commands, its forms and its raw text.
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { visible } from "../../../policy/explain.ts";
import type { Kind } from "../../../roles/catalog.ts";
import { fileNameOf } from "../../../roles/resource.ts";
import type { Checked, Row } from "../../role-protocol.ts";
import { JsonEditor, type Spot } from "../code/json-editor.tsx";
import type { Shape } from "../code/json-schema.ts";
import { Cursor } from "../form/cursor.ts";
import { ask, attempt } from "../ui/dialog.tsx";
import { type Draft, useDraft } from "../ui/draft.ts";
import { download, revert, StaleNote, shortPath } from "../ui/files.tsx";
import { type Computed, useComputed, useSaveKey } from "../ui/hooks.ts";
import { Button, Note, Problems, Tabs } from "../ui/parts.tsx";
import { useUnsavedMark } from "./open-row.ts";
import type { DetailProps } from "./resource-view.tsx";
import { routeOf } from "./store.ts";

const PAUSE_MILLISECONDS = 50;
const RAW = "JSON";

/** The server checks and compiles a draft, since only it has the modules' macros and can stop a runaway regex. */
export function useCheckedDraft(kind: Kind, { store, row, unsaved }: DetailProps<Row>): [Draft, Computed<Checked>] {
  const draft = useDraft(row.text);
  useUnsavedMark(unsaved, "file", draft.isDirty);
  const checked = useComputed(
    () => store.api.json<Checked>("POST", routeOf(kind, row.selector, "check"), { file: row.file, text: draft.text }),
    [draft.text, store.state, store.session?.isIdle],
    PAUSE_MILLISECONDS,
  );
  return [draft, checked];
}

interface Props extends DetailProps<Row> {
  kind: Kind;
  draft: Draft;
  checked: Computed<Checked>;
  shape: Shape;
  forms: Readonly<Record<string, (root: Cursor) => ComponentChildren>>;
  /** What else deleting it does. */
  consequence: string;
  /** Below the forms. */
  children?: ComponentChildren;
}

function TitleBar({ kind, store, row: { selector, file }, draft, isShown }: Props) {
  const name = visible(selector);
  const saveLock = store.writeLock ?? draft.unchanged;
  const save = () =>
    attempt(async () => {
      await store.change("PUT", routeOf(kind, selector), { file, before: draft.before, text: draft.text });
      draft.markSaved();
      return `Saved ${selector}.`;
    });
  useSaveKey(isShown, () => saveLock || save());
  return (
    <div class="toolbar wraps">
      <h2 class={draft.isDirty ? "marked" : undefined}>{name}</h2>
      <span class="path" title={file}>
        {shortPath(file, store.folders)}
      </span>
      <Button lock={draft.unchanged} onClick={() => revert(draft, name)}>
        Revert
      </Button>
      <Button kind="primary" lock={saveLock} onClick={save}>
        Save
      </Button>
    </div>
  );
}

function FileCommands({ kind, store, row: { selector, file, text }, draft, unsaved, consequence, onFork }: Props) {
  const remove = () => {
    const body = (
      <p>
        This removes <code>{shortPath(file, store.folders)}</code>. {consequence}{" "}
        {unsaved.any && "Your unsaved changes are lost too."}
      </p>
    );
    const action = async () => {
      await store.change("DELETE", routeOf(kind, selector), { file, before: text ?? "" });
      unsaved.abandon();
    };
    return ask({ title: `Delete ${visible(selector)}?`, body, confirm: "Delete", isDangerous: true, action });
  };
  return (
    <span class="buttons">
      <Button kind="quiet" lock={store.writeLock} onClick={() => onFork(draft.text)}>
        Fork
      </Button>
      <Button kind="quiet" onClick={() => download(fileNameOf(file), draft.text)}>
        Export
      </Button>
      <Button kind="quiet" lock={store.writeLock} onClick={remove}>
        Delete
      </Button>
    </span>
  );
}

export function ResourcePane(props: Props) {
  const { kind, store, row, draft, checked, shape, forms, children } = props;
  const { selector, file } = row;
  const [chosen, setChosen] = useState(Object.keys(forms)[0] as string);
  const [revealed, setRevealed] = useState<Spot>();
  const root = Cursor.open(draft, shape);
  // It stays on the raw text once the last syntax error is mended.
  if (!root && chosen !== RAW) setChosen(RAW);
  const diagnostics = checked.value?.diagnostics ?? row.diagnostics;
  const own = useMemo(() => diagnostics.filter((each) => each.file === file), [diagnostics]);
  const others = diagnostics
    .filter((each) => each.file !== file)
    .map(({ severity, message }) => ({ severity, message }));

  const reveal = (spot: Spot) => {
    setChosen(RAW);
    setRevealed({ ...spot });
  };

  return (
    <section class="pane" aria-label={visible(selector)}>
      <TitleBar {...props} />
      <div class="toolbar wraps">
        <Tabs label="Part" names={root ? [...Object.keys(forms), RAW] : [RAW]} selected={chosen} onSelect={setChosen} />
        <FileCommands {...props} />
      </div>
      {store.state.locked && <Note tone="warning">{store.state.locked}</Note>}
      <StaleNote draft={draft} name={fileNameOf(file)} />
      <div class="fill" hidden={chosen !== RAW}>
        <JsonEditor
          label={`${kind} JSON`}
          text={draft.text}
          shape={shape}
          diagnostics={own}
          revealed={revealed}
          onEdit={draft.edit}
        />
      </div>
      <fieldset class="form" hidden={chosen === RAW}>
        <div key={chosen} class="sheet">
          {root && forms[chosen]?.(root)}
        </div>
        {children}
      </fieldset>
      <Problems problems={[...own, ...others]} onPick={reveal} />
    </section>
  );
}
