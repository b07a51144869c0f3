// Decides the call that the user types, under the drafts.
import { useLayoutEffect, useState } from "preact/hooks";
import { describeCall } from "../../../history/replay.ts";
import { FILE_TOOLS, SHELL_TOOLS } from "../../../policy/config/schema.ts";
import type { Call } from "../../../policy/decision.ts";
import { visible } from "../../../policy/explain.ts";
import type { Policy } from "../../../policy/policy.ts";
import type { PolicyState } from "../../protocol.ts";
import { useComputed } from "../ui/hooks.ts";
import { Note, Section } from "../ui/parts.tsx";
import { CallInput } from "./call-input.tsx";
import { callFrom, type TypedCall, typedFrom } from "./call-text.ts";
import type { FetchedDisk } from "./fetched-disk.ts";
import { spansOf } from "./spans.ts";
import { Verdict, type VotesProps } from "./verdict.tsx";

/** Any name can be typed. The field empties on focus, since a browser offers only the names that fit its text. */
function ToolPicker({ tool, tools, onPick }: { tool: string; tools: readonly string[]; onPick(tool: string): void }) {
  const [text, setText] = useState<string>();
  const type = (typed: string) => {
    setText(typed);
    if (typed) onPick(typed);
  };
  return (
    <>
      <input
        class="tool"
        aria-label="Tool"
        list="tools"
        spellcheck={false}
        placeholder={tool}
        value={text ?? tool}
        onFocus={() => setText("")}
        onBlur={() => setText(undefined)}
        onInput={({ currentTarget }) => type(currentTarget.value)}
      />
      <datalist id="tools">
        {tools.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

interface Props extends Omit<VotesProps, "folders"> {
  state: PolicyState;
  policy: Policy | undefined;
  /** A newer policy is on its way. */
  isLoading: boolean;
  disk: FetchedDisk;
  /** Each new one replaces what has been typed. */
  picked: TypedCall;
  recent: readonly Call[];
}

export function Probe({ policy, isLoading, disk, picked, recent, state, ...props }: Props) {
  const [typed, setTyped] = useState(picked);
  useLayoutEffect(() => setTyped(picked), [picked]);
  const declared = new Map(state.declarations);
  const { value, error, isPending } = useComputed(async () => {
    if (!policy) return undefined;
    const call = { ...callFrom(typed), declared: declared.get(typed.tool) };
    const decision = await disk.settle(() => policy.decide(call));
    return { decision, spans: spansOf(typed.text, decision.votes) };
  }, [policy, disk, typed.tool, typed.text]);
  const tools = new Set([...SHELL_TOOLS, ...FILE_TOOLS, ...(policy?.settings.extraTools ?? []), ...declared.keys()]);

  const pickers = (
    <>
      <ToolPicker tool={typed.tool} tools={[...tools]} onPick={(tool) => setTyped({ ...typed, tool })} />
      <select
        class="recent"
        aria-label="Recent calls"
        hidden={recent.length === 0}
        value=""
        onChange={({ currentTarget }) => setTyped(typedFrom(recent[Number(currentTarget.value)] as Call))}
      >
        <option value="" disabled>
          Recent calls
        </option>
        {recent.map((call, index) => (
          <option key={index} value={index}>
            {describeCall(call).slice(0, 80)}
          </option>
        ))}
      </select>
    </>
  );
  return (
    <Section title="Try a call" aside={pickers} isBusy={isPending || isLoading}>
      <CallInput
        text={typed.text}
        spans={isPending ? undefined : (value?.spans ?? [])}
        onEdit={(text) => setTyped({ ...typed, text })}
      />
      {error && <Note tone="error">{visible(error)}</Note>}
      {value && <Verdict decision={value.decision} folders={state.environment} {...props} />}
      {state.notes.map((note) => (
        <Note key={note}>{visible(note)}</Note>
      ))}
    </Section>
  );
}
