// The policy view: the configs on one side, and what they decide on the other.
import { useEffect, useMemo, useState } from "preact/hooks";
import { failedExamples, lint } from "../../../lint/lint.ts";
import type { LayerName } from "../../../policy/config/layer.ts";
import { isError } from "../../../policy/config/source.ts";
import { createEngine } from "../../../policy/engine.ts";
import { visible } from "../../../policy/explain.ts";
import { type Configs, Policy } from "../../../policy/policy.ts";
import type { ConfigState, PolicyState } from "../../protocol.ts";
import { useDraft } from "../ui/draft.ts";
import { useComputed } from "../ui/hooks.ts";
import { Note } from "../ui/parts.tsx";
import { AnalystClient } from "./analyst-client.ts";
import { type Assets, type Backend, configsOf, LAYERS } from "./backend.ts";
import { type TypedCall, typedFrom } from "./call-text.ts";
import { ConfigPane } from "./config-pane.tsx";
import { FetchedDisk } from "./fetched-disk.ts";
import { HistoryPanels } from "./history-panels.tsx";
import type { Origin } from "./origins.ts";
import { Probe } from "./probe.tsx";

const BLANK = '{\n  "permission": {\n    "bash": {}\n  }\n}\n';
const FIRST_CALL: TypedCall = { tool: "bash", text: "git status && cat .env" };
const LINT_MILLISECONDS = 150;

function useConfigDraft({ text, locked }: ConfigState) {
  return useDraft(text, locked ? "" : BLANK);
}

/** The policy of the configs, and what is wrong with it, as the disk is at each new `state`. */
function usePolicy(backend: Backend, state: PolicyState, configs: Configs) {
  const [engine] = useState(() => createEngine(async (name) => backend.assets[name] as Assets[string]));
  const disk = useMemo(() => new FetchedDisk(backend.api), [state]);
  // So that no keystroke has to wait for it.
  useEffect(() => void engine.grammar(), []);

  const loaded = useComputed(
    () => disk.settle(() => Policy.load(engine, configs, { ...state.environment, disk })),
    [configs],
  );
  const policy = loaded.value;
  const problems = useComputed(
    () =>
      policy && disk.settle(async () => [...policy.diagnostics, ...lint(policy), ...(await failedExamples(policy))]),
    [policy],
    LINT_MILLISECONDS,
  );
  return { disk, loaded, problems };
}

interface Props {
  backend: Backend;
  /** Each new one has the disk and the logs read again. */
  state: PolicyState;
  isShown: boolean;
}

export function PolicyView({ backend, state, isShown }: Props) {
  const [layer, setLayer] = useState<LayerName>("global");
  const [revealed, setRevealed] = useState<Origin>();
  const [picked, setPicked] = useState(FIRST_CALL);
  const [logs, setLogs] = useState<File[]>([]);
  const [analyst] = useState(() => new AnalystClient(backend));
  const drafts = {
    global: useConfigDraft(state.layers.global),
    project: useConfigDraft(state.layers.project),
  };
  const [global, project] = [drafts.global, drafts.project].map(({ isDirty, text }) => (isDirty ? text : undefined));
  const configs = useMemo(() => configsOf(state, { global, project }), [state, global, project]);
  const { disk, loaded, problems } = usePolicy(backend, state, configs);
  const policy = loaded.value;
  const past = useComputed((signal) => analyst.run(signal, "read", logs, state.declarations), [state, logs]);

  const errors = policy?.diagnostics.filter(isError) ?? [];
  const isMidEdit = LAYERS.some(
    (name) => drafts[name].isDirty && errors.some(({ file }) => file === state.layers[name].file),
  );

  const reveal = (origin: Origin) => {
    setLayer(origin.layer);
    setRevealed(origin);
  };
  return (
    <main class="policy" hidden={!isShown}>
      <ConfigPane
        {...{ backend, state, drafts, isShown, layer, revealed }}
        diagnostics={problems.value}
        onSelect={setLayer}
        onReveal={reveal}
      />
      <div class="side">
        {loaded.error && <Note tone="error">{visible(loaded.error)}</Note>}
        <Probe
          {...{ policy, disk, picked, state }}
          isLoading={loaded.isPending}
          recent={past.value?.recent ?? []}
          texts={{ global: drafts.global.text, project: drafts.project.text }}
          onReveal={reveal}
        />
        <HistoryPanels
          {...{ analyst, past, state, configs, isMidEdit, layer }}
          draft={drafts[layer]}
          isDirty={drafts.global.isDirty || drafts.project.isDirty}
          isBroken={policy?.isBroken ?? true}
          onPick={(call) => setPicked(typedFrom(call))}
          onChooseLogs={backend.api ? undefined : setLogs}
        />
      </div>
    </main>
  );
}
