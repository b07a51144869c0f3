// One profile: its form, its delegation, and how it stands to the session.
import profileSchema from "../../../../schemas/agent-profile.schema.json" with { type: "json" };
import { isError } from "../../../policy/config/source.ts";
import { brief, visible } from "../../../policy/explain.ts";
import { compareSetups, type Setup } from "../../../roles/profile/apply.ts";
import { formatModel } from "../../../roles/profile/schema.ts";
import { type Applied, type Checked, NEEDS_PI, type ProfileRow } from "../../role-protocol.ts";
import { Shape } from "../code/json-schema.ts";
import type { Cursor } from "../form/cursor.ts";
import { attempt } from "../ui/dialog.tsx";
import { Button, Note, Section } from "../ui/parts.tsx";
import { DelegationCard } from "./delegation-card.tsx";
import { PreviewSection } from "./preview.tsx";
import { ProfileForm } from "./profile-form.tsx";
import { ResourcePane, useCheckedDraft } from "./resource-pane.tsx";
import type { DetailProps, FactsProps } from "./resource-view.tsx";
import { routeOf } from "./store.ts";

const SHAPE = new Shape(profileSchema);

export function ProfileFacts({
  store,
  row: { selector, definition, diagnostics, delegation },
}: FactsProps<ProfileRow>) {
  const facts = definition && [
    formatModel(definition.model),
    definition.thinkingLevel,
    definition.promptStack ?? "no stack",
  ];
  return (
    <>
      {facts && <small>{brief(facts.join(" · "))}</small>}
      {store.session && !diagnostics.some(isError) && <span class="badge">ready</span>}
      {store.session?.applied?.selector === selector && <span class="badge allow">applied last</span>}
      {delegation.entry.enabled && <span class="badge info">delegation on</span>}
    </>
  );
}

interface TableProps {
  headings: readonly [string, string];
  from: Setup;
  to: Setup;
  /** What to call a field that differs. */
  mark: string;
}

function SetupTable({ headings, from, to, mark }: TableProps) {
  return (
    <table>
      <thead>
        <tr>
          <td />
          <th>{headings[0]}</th>
          <th>{headings[1]}</th>
        </tr>
      </thead>
      <tbody>
        {compareSetups(from, to).map((row) => (
          <tr key={row.field}>
            <th>{row.field}</th>
            <td>{visible(row.from)}</td>
            <td>
              {visible(row.to)} {row.from !== row.to && <span class="badge warning">{mark}</span>}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function SessionSection({
  store,
  row,
  checked,
  isDirty,
}: FactsProps<ProfileRow> & { checked: Checked | undefined; isDirty: boolean }) {
  const { session, applyLock } = store;
  const failure = checked?.diagnostics.find(isError);
  const apply = () =>
    attempt(async () => {
      await store.change("POST", routeOf("profile", row.selector, "apply"), { file: row.file, before: row.text });
      return `Applied ${row.selector}.`;
    });
  const button = (
    <Button lock={applyLock ?? (isDirty ? "Save it first." : failure?.message)} onClick={apply}>
      Apply once
    </Button>
  );
  return (
    <Section title="Session" aside={button}>
      {failure && <Note tone="error">It cannot be applied. {visible(failure.message)}</Note>}
      {!session && <p class="faint">{NEEDS_PI}</p>}
      {session && checked?.setup && (
        <SetupTable headings={["Now", "This profile"]} from={session.setup} to={checked.setup} mark="changes" />
      )}
    </Section>
  );
}

function ProvenanceSection({ applied, setup }: { applied: Applied | undefined; setup: Setup }) {
  return (
    <Section title="Applied last">
      {applied ? (
        <>
          <dl class="facts">
            <dt>Profile</dt>
            <dd>
              {visible(applied.selector)} <span class="faint">{new Date(applied.appliedAt).toLocaleString()}</span>
            </dd>
            <dt>Its file</dt>
            <dd>
              <span class={applied.source === "unchanged" ? undefined : "badge warning"}>{applied.source}</span>
            </dd>
          </dl>
          <SetupTable headings={["As applied", "Now"]} from={applied.snapshot} to={setup} mark="drifted" />
        </>
      ) : (
        <p class="faint">No profile has been applied on this branch.</p>
      )}
    </Section>
  );
}

export function ProfileDetail(props: DetailProps<ProfileRow>) {
  const { store, row } = props;
  const { state, session } = store;
  const [draft, checked] = useCheckedDraft("profile", props);
  const forms = { settings: (root: Cursor) => <ProfileForm root={root} state={state} scope={row.key.scope} /> };
  const consequence = `Its delegation entry in the ${row.key.scope} config goes with it.`;
  return (
    <>
      <ResourcePane kind="profile" shape={SHAPE} {...{ ...props, draft, checked, forms, consequence }}>
        <DelegationCard {...props} />
      </ResourcePane>
      <div class="side">
        <SessionSection {...props} checked={checked.value} isDirty={draft.isDirty} />
        {session && <ProvenanceSection applied={session.applied} setup={session.setup} />}
        {checked.value?.preview && <PreviewSection checked={checked} isInPi={session !== undefined} />}
      </div>
    </>
  );
}
