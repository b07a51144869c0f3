// One stack: its forms, its place in the session, and what it compiles to.
import stackSchema from "../../../../schemas/prompt-stack.schema.json" with { type: "json" };
import { isError } from "../../../policy/config/source.ts";
import { brief, visible } from "../../../policy/explain.ts";
import { stackKeyFor } from "../../../roles/profile/schema.ts";
import { formatSelector } from "../../../roles/selector.ts";
import { NEEDS_PI, type Row } from "../../role-protocol.ts";
import { Shape } from "../code/json-schema.ts";
import type { Cursor } from "../form/cursor.ts";
import { attempt } from "../ui/dialog.tsx";
import { Button, Section } from "../ui/parts.tsx";
import { PayloadSection } from "./payload.tsx";
import { PreviewSection } from "./preview.tsx";
import { ResourcePane, useCheckedDraft } from "./resource-pane.tsx";
import type { DetailProps, FactsProps } from "./resource-view.tsx";
import { ItemsForm, PolicyForm, RegexForm, SettingsForm } from "./stack-forms.tsx";
import { routeOf } from "./store.ts";

const SHAPE = new Shape(stackSchema);

export function StackFacts({ store, row }: FactsProps<Row>) {
  return store.session?.setup.promptStack === row.selector && <span class="badge allow">active</span>;
}

function dependants({ store, row }: FactsProps<Row>): string[] {
  return store.state.profiles.flatMap(({ key, selector, definition }) => {
    const stack = definition?.promptStack && stackKeyFor(key.scope, definition.promptStack).value;
    return stack && formatSelector(stack) === row.selector ? selector : [];
  });
}

function SessionSection({ store, row, isDirty }: FactsProps<Row> & { isDirty: boolean }) {
  const { session, applyLock } = store;
  const active = session?.setup.promptStack;
  const isActive = active === row.selector;
  const unready = isDirty ? "Save it first." : row.diagnostics.some(isError) && "It has errors.";
  const use = () =>
    attempt(async () => {
      await store.change("POST", routeOf("stack", isActive ? "none" : row.selector, "apply"), {
        file: row.file,
        before: row.text,
      });
      return isActive ? "No stack is active." : `${row.selector} is active.`;
    });
  const button = (
    <Button lock={applyLock ?? (!isActive && unready)} onClick={use}>
      {isActive ? "Switch off" : "Activate"}
    </Button>
  );
  const status = isActive ? "This stack is active." : active ? `${visible(active)} is active.` : "No stack is active.";
  return (
    <Section title="Session" aside={button}>
      <p class="faint">{session ? status : NEEDS_PI}</p>
    </Section>
  );
}

export function StackDetail(props: DetailProps<Row>) {
  const { store } = props;
  const [draft, checked] = useCheckedDraft("stack", props);
  const forms = {
    items: (root: Cursor) => <ItemsForm root={root} slots={store.state.slots} />,
    settings: (root: Cursor) => <SettingsForm root={root} />,
    policy: (root: Cursor) => <PolicyForm root={root} />,
    regex: (root: Cursor) => <RegexForm root={root} />,
  };
  const users = dependants(props);
  const consequence = users.length > 0 ? `These profiles need it: ${brief(users.join(", "))}.` : "";
  return (
    <>
      <ResourcePane kind="stack" shape={SHAPE} {...{ ...props, draft, checked, forms, consequence }} />
      <div class="side">
        <SessionSection {...props} isDirty={draft.isDirty} />
        <PayloadSection store={store} />
        <PreviewSection checked={checked} isInPi={store.session !== undefined} />
      </div>
    </>
  );
}
