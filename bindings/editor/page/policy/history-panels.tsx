// The three panels that rest on past calls: impact, suggestions and the chart.
import { withRules } from "../../../gate/remember/saved-rules.ts";
import type { LayerName } from "../../../policy/config/layer.ts";
import type { Call } from "../../../policy/decision.ts";
import { counted, visible } from "../../../policy/explain.ts";
import type { Configs } from "../../../policy/policy.ts";
import type { PolicyState } from "../../protocol.ts";
import { attempt } from "../ui/dialog.tsx";
import type { Draft } from "../ui/draft.ts";
import { FilePicker } from "../ui/files.tsx";
import { type Computed, useComputed } from "../ui/hooks.ts";
import { Button, Note, number, Section } from "../ui/parts.tsx";
import type { Past } from "./analyst.ts";
import type { AnalystClient } from "./analyst-client.ts";
import { configsOf } from "./backend.ts";
import { Chart } from "./chart.tsx";
import { ImpactReport } from "./impact.tsx";

const IMPACT_MILLISECONDS = 40;
const SUGGESTION_MILLISECONDS = 300;

interface Props {
  analyst: AnalystClient;
  past: Computed<Past>;
  state: PolicyState;
  /** With the drafts in them. */
  configs: Configs;
  isDirty: boolean;
  isBroken: boolean;
  /** A draft has errors. It cannot be saved, so the last results stay. */
  isMidEdit: boolean;
  /** The config on show, which suggested rules go into. */
  layer: LayerName;
  draft: Draft;
  onPick(call: Call): void;
  /** Given where there is no server to read the logs. */
  onChooseLogs: ((files: File[]) => void) | undefined;
}

function Suggested({ analyst, past, state, configs, isMidEdit, layer, draft }: Props) {
  const { value, error, isPending } = useComputed(
    (signal) => analyst.run(signal, "suggestions", state.environment, configs, layer, draft.text),
    [past.value, past.error, isMidEdit, configs, layer],
    past.isPending || isMidEdit ? Infinity : SUGGESTION_MILLISECONDS,
  );
  return (
    <Section title="Suggested rules" aside={<span class="faint">for the {layer} config</span>} isBusy={isPending}>
      {error && <Note tone="error">{visible(error)}</Note>}
      {value?.rules.length === 0 && <p class="faint">There is no rule to suggest.</p>}
      <ul class="suggestions">
        {value?.rules.map((rule) => (
          <li key={rule.surface + rule.text} title={`Such as: ${visible(rule.example)}`}>
            <span class="faint">{rule.surface}</span>
            <code>{visible(rule.text)}</code>
            <span class="faint">saves {number(rule.saves)}</span>
            <Button
              label={`Allow ${visible(rule.text)}`}
              lock={isPending && "The suggestions are being checked against your draft."}
              onClick={() => attempt(() => draft.edit(withRules(draft.text, [rule])))}
            >
              Allow
            </Button>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function HistoryPanels(props: Props) {
  const { analyst, past, state, configs, isDirty, isBroken, isMidEdit, layer, onPick, onChooseLogs } = props;
  const { calls = 0, days = [], badLines = [], isCut } = past.value ?? {};
  const impact = useComputed(
    async (signal) =>
      calls > 0
        ? analyst.run(signal, "impact", state.environment, configsOf(state), isDirty ? configs : undefined)
        : undefined,
    [past.value, past.error, isMidEdit, configs],
    past.isPending || isMidEdit ? Infinity : IMPACT_MILLISECONDS,
  );
  const error = past.error ?? impact.error;
  const aside = (
    <>
      {isMidEdit && <span class="badge warning">waits for a valid draft</span>}
      {calls > 0 && (
        <span class="faint">{`${isCut ? "the newest " : ""}${counted(calls, "past call").replace(/\d+/, number(calls))}`}</span>
      )}
      {onChooseLogs && (
        <FilePicker multiple onPick={onChooseLogs}>
          Open logs
        </FilePicker>
      )}
    </>
  );
  return (
    <>
      <Section title="Impact" aside={aside} isBusy={past.isPending || impact.isPending}>
        {error && <Note tone="error">{visible(error)}</Note>}
        {impact.value && <ImpactReport impact={impact.value} onPick={onPick} />}
        {past.value && calls === 0 && (
          <p class="faint">
            {onChooseLogs
              ? "Open audit logs or Pi sessions to see which calls a draft would change. They stay in this page."
              : "There is no audit log yet. Once Pi has made some calls, this shows which of them a draft would change."}
          </p>
        )}
        {badLines.length > 0 && (
          <details>
            <summary>Some lines could not be read</summary>
            <pre>{badLines.join("\n")}</pre>
          </details>
        )}
      </Section>
      {calls > 0 && (!isBroken || isMidEdit) && !state.layers[layer].locked && <Suggested {...props} />}
      {days.length > 0 && (
        <Section title="Decisions by day">
          <Chart days={days} />
        </Section>
      )}
    </>
  );
}
