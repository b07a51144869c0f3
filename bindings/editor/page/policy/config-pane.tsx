// The two configs in their editors.

import { useMemo } from "preact/hooks";
import configSchema from "../../../../schemas/wicket.schema.json" with { type: "json" };
import type { LayerName } from "../../../policy/config/layer.ts";
import type { Diagnostic } from "../../../policy/config/source.ts";
import { visible } from "../../../policy/explain.ts";
import type { PolicyState } from "../../protocol.ts";
import { JsonEditor } from "../code/json-editor.tsx";
import { Shape } from "../code/json-schema.ts";
import { attempt, mayDiscard } from "../ui/dialog.tsx";
import type { Draft } from "../ui/draft.ts";
import { download, FilePicker, revert, StaleNote, shortPath, textIn } from "../ui/files.tsx";
import { useSaveKey } from "../ui/hooks.ts";
import { Button, Note, Problems, Tabs } from "../ui/parts.tsx";
import { type Backend, LAYERS } from "./backend.ts";
import type { Origin } from "./origins.ts";

const SHAPE = new Shape(configSchema);

interface Props {
  backend: Backend;
  state: PolicyState;
  drafts: Readonly<Record<LayerName, Draft>>;
  diagnostics: readonly Diagnostic[] | undefined;
  isShown: boolean;
  layer: LayerName;
  revealed: Origin | undefined;
  onSelect(layer: LayerName): void;
  onReveal(origin: Origin): void;
}

function LayerEditor({ name, state, drafts, diagnostics, layer, revealed, onReveal }: Props & { name: LayerName }) {
  const { file, locked } = state.layers[name];
  const draft = drafts[name];
  const own = useMemo(() => diagnostics?.filter((each) => each.file === file) ?? [], [diagnostics, file]);
  return (
    <div class="fill" hidden={name !== layer}>
      {locked && <Note tone="warning">{visible(locked)}</Note>}
      <StaleNote draft={draft} name="config.json" />
      <JsonEditor
        label={`${name} config`}
        text={draft.text}
        shape={SHAPE}
        diagnostics={own}
        isReadOnly={locked !== undefined}
        revealed={revealed?.layer === name ? revealed : undefined}
        onEdit={draft.edit}
      />
      <Problems problems={own} onPick={(problem) => onReveal({ ...problem, layer: name })} />
    </div>
  );
}

export function ConfigPane(props: Props) {
  const { backend, state, drafts, isShown, layer, onSelect } = props;
  const { file, text, locked } = state.layers[layer];
  const draft = drafts[layer];
  const name = `the ${layer} config`;
  const { unchanged } = draft;
  const lock = backend.api && (locked ?? unchanged);
  const save = () =>
    attempt(async () => {
      const message = await backend.save(layer, draft);
      draft.markSaved();
      return message;
    });
  const open = async ([picked]: [File, ...File[]]) => {
    if (!draft.isDirty || (await mayDiscard(name))) draft.edit(await textIn(picked));
  };
  useSaveKey(isShown, () => lock || save());
  return (
    <section class="pane" aria-label="Configs">
      <div class="toolbar">
        <Tabs
          label="Config"
          names={LAYERS}
          selected={layer}
          marked={LAYERS.filter((each) => drafts[each].isDirty)}
          onSelect={onSelect}
        />
        <span class="path" title={file}>
          {backend.api && shortPath(file, state.environment) + (text === undefined && !locked ? " (new)" : "")}
        </span>
        {backend.api ? (
          <Button kind="quiet" onClick={() => download("config.json", draft.text)}>
            Export
          </Button>
        ) : (
          <FilePicker onPick={open}>Open</FilePicker>
        )}
        <Button lock={unchanged} onClick={() => revert(draft, name)}>
          Revert
        </Button>
        <Button kind="primary" lock={lock} onClick={save}>
          {backend.api ? "Save" : "Download"}
        </Button>
      </div>
      {LAYERS.map((each) => (
        <LayerEditor key={each} name={each} {...props} />
      ))}
    </section>
  );
}
