// Whether a profile may be handed tasks, and how it runs then. It is kept in the config of the profile's own scope.
import { describeDiagnostic, visible } from "../../../policy/explain.ts";
import { fileNameOf } from "../../../roles/resource.ts";
import type { ProfileRow } from "../../role-protocol.ts";
import { Shape } from "../code/json-schema.ts";
import { Cursor } from "../form/cursor.ts";
import { Field } from "../form/field.tsx";
import { attempt } from "../ui/dialog.tsx";
import { useDraft } from "../ui/draft.ts";
import { revert, StaleNote, shortPath } from "../ui/files.tsx";
import { useSaveKey } from "../ui/hooks.ts";
import { Button, Note, Section } from "../ui/parts.tsx";
import { useUnsavedMark } from "./open-row.ts";
import type { DetailProps } from "./resource-view.tsx";
import { routeOf } from "./store.ts";

const SHAPE = new Shape({ properties: { enabled: { type: "boolean" }, timeoutMs: { type: "integer" } } });

/** One spelling for one meaning, so that a change that is taken back is no change. */
function canonical(text: string): string {
  const { enabled, backend, timeoutMs } = JSON.parse(text);
  return JSON.stringify({ enabled: enabled || undefined, backend, timeoutMs });
}

export function DelegationCard({
  store,
  row: { key, selector, delegation },
  isShown,
  unsaved,
}: DetailProps<ProfileRow>) {
  const { file, entry, inherited, diagnostics } = delegation;
  const draft = useDraft(canonical(JSON.stringify(entry)));
  useUnsavedMark(unsaved, "delegation", draft.isDirty);
  const root = Cursor.open({ text: draft.text, edit: (text) => draft.edit(canonical(text)) }, SHAPE) as Cursor;
  const { unchanged } = draft;
  const stale = draft.isStale && "The config has changed since you began.";
  const save = () =>
    attempt(async () => {
      await store.change("PUT", routeOf("profile", selector, "delegation"), { before: entry, entry: root.value });
      draft.markSaved();
      return `Saved the delegation of ${selector}.`;
    });
  const saveLock = store.writeLock ?? (unchanged || stale);
  useSaveKey(isShown, () => saveLock || save());
  const effective = (name: string, value: string | number, source: string) => {
    const own = root.at(name);
    return visible(own.value === undefined ? `${value} (${source})` : `${own.text} (${key.scope}-profile)`);
  };
  const buttons = (
    <>
      <Button label="Revert delegation" lock={unchanged} onClick={() => revert(draft, "the delegation")}>
        Revert
      </Button>
      <Button label="Save delegation" kind="primary" lock={saveLock} onClick={save}>
        Save
      </Button>
    </>
  );
  const { backend, timeout } = inherited;
  return (
    <Section title="Delegation" aside={buttons}>
      <StaleNote draft={draft} name="delegation.json" />
      <div class="fields">
        <Field at={root.at("enabled")} label="The agent may hand tasks to this profile" />
        <Field at={root.at("backend")} label="Backend" choices={store.state.backends} fallback={backend.id} />
        <Field at={root.at("timeoutMs")} label="Timeout in milliseconds" fallback={timeout.milliseconds} />
      </div>
      <dl class="facts">
        <dt>Effective backend</dt>
        <dd>{effective("backend", backend.id, backend.source)}</dd>
        <dt>Effective timeout</dt>
        <dd>{effective("timeoutMs", timeout.milliseconds, timeout.source)}</dd>
        <dt>Kept in</dt>
        <dd>{shortPath(file, store.folders)}</dd>
      </dl>
      {diagnostics.map((each, index) => (
        <Note key={index} tone="warning">
          {describeDiagnostic({ ...each, file: fileNameOf(each.file) })}
        </Note>
      ))}
    </Section>
  );
}
