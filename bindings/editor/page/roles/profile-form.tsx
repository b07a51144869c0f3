// A profile as a form.
import { visible } from "../../../policy/explain.ts";
import { formatModel } from "../../../roles/profile/schema.ts";
import type { ResourceScope } from "../../../roles/selector.ts";
import type { ModelChoice, RolesState } from "../../role-protocol.ts";
import type { Cursor } from "../form/cursor.ts";
import { Field } from "../form/field.tsx";
import { AboutFields } from "./stack-forms.tsx";

/** Spelled as the file is to hold them. A global profile can use only global stacks. */
function stackChoices({ stacks }: RolesState, scope: ResourceScope): (string | null)[] {
  const usable = stacks.filter(({ key }) => scope === "project" || key.scope === "global");
  return [null, ...usable.map(({ key, selector }) => (key.scope === scope ? key.id : selector))];
}

function ModelSelect({ model, name, models }: { model: Cursor; name: string; models: readonly ModelChoice[] }) {
  const choose = (chosen: string) => {
    const { provider, id } = models.find((each) => formatModel(each) === chosen) as ModelChoice;
    model.setEach({ provider, id });
  };
  const names = models.map(formatModel);
  return (
    <label class="field">
      Model
      <select aria-label="Model" value={name} onChange={({ currentTarget }) => choose(currentTarget.value)}>
        {!names.includes(name) && (
          <option value={name} disabled>
            {visible(name)} (not available)
          </option>
        )}
        {names.map((each) => (
          <option key={each} value={each}>
            {visible(each)}
          </option>
        ))}
      </select>
    </label>
  );
}

export function ProfileForm({ root, state, scope }: { root: Cursor; state: RolesState; scope: ResourceScope }) {
  const model = root.at("model");
  const name = formatModel({ provider: model.at("provider").text, id: model.at("id").text });
  const levels = state.models.find((each) => formatModel(each) === name)?.levels;
  return (
    <div class="fields">
      <Field at={root.at("name")} label="Name" />
      {state.models.length > 0 ? (
        <ModelSelect model={model} name={name} models={state.models} />
      ) : (
        <>
          <Field at={model.at("provider")} label="Provider" isRequired />
          <Field at={model.at("id")} label="Model ID" isRequired />
        </>
      )}
      <Field at={root.at("thinkingLevel")} label="Thinking level" choices={levels} isRequired />
      <Field at={root.at("promptStack")} label="Prompt stack" choices={stackChoices(state, scope)} isRequired />
      <AboutFields root={root} />
    </div>
  );
}
