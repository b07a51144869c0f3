// Decides the call that the user types, under the drafts.
import { useLayoutEffect, useState } from "preact/hooks";
import { describeCall } from "../../../history/replay.ts";
import type { LayerName } from "../../../policy/config/layer.ts";
import { FILE_TOOLS, SHELL_TOOLS } from "../../../policy/config/schema.ts";
import type { Call, Decision, Vote } from "../../../policy/decision.ts";
import {
  counted,
  decidingVote,
  describeAdjustment,
  describeCause,
  describeSubject,
  explain,
  visible,
} from "../../../policy/explain.ts";
import type { Policy } from "../../../policy/policy.ts";
import { type Folders, shortPath } from "../ui/files.tsx";
import { useComputed } from "../ui/hooks.ts";
import { ActionBadge, Note, Section } from "../ui/parts.tsx";
import { CallInput } from "./call-input.tsx";
import { callFrom, type TypedCall, typedFrom } from "./call-text.ts";
import type { FetchedDisk } from "./fetched-disk.ts";
import { adviceOn, type Origin, originOf } from "./origins.ts";
import { spansOf } from "./spans.ts";

const MOST_VOTES_SHOWN = 50;
const MEANINGS = {
  allow: "It runs without a question.",
  review: "The reviewer model decides.",
  ask: "You are asked first.",
  deny: "It is blocked.",
};

interface VotesProps {
  folders: Folders;
  texts: Readonly<Record<LayerName, string>>;
  onReveal(origin: Origin): void;
}

function withShortPaths(vote: Vote, folders: Folders): Vote {
  const { subject, basis } = vote;
  const spelled = basis.kind === "rule" && basis.spelling && { ...basis, spelling: shortPath(basis.spelling, folders) };
  return { ...vote, subject: shortPath(subject, folders), basis: spelled || basis };
}

function VoteRow({ vote, isDeciding, folders, texts, onReveal }: VotesProps & { vote: Vote; isDeciding: boolean }) {
  const [advised, setAdvised] = useState<Vote>();
  const follow = () => {
    const origin = originOf(vote.basis, texts);
    if (origin) onReveal(origin);
    else setAdvised(advised === vote ? undefined : vote);
  };
  const shown = vote.direction ? withShortPaths(vote, folders) : vote;
  return (
    <li class={vote.direction && "inner"}>
      <button type="button" class={isDeciding ? "row deciding" : "row"} onClick={follow}>
        <ActionBadge action={vote.action} />
        <span>
          <code>{describeSubject(shown)}</code>
          <small>{describeCause(shown)}</small>
        </span>
      </button>
      {advised === vote && <Note>{visible(adviceOn(vote.basis))}</Note>}
    </li>
  );
}

function Verdict({ decision, ...props }: VotesProps & { decision: Decision }) {
  const { action, votes } = decision;
  const deciding = decidingVote(decision);
  const shown = votes.filter((vote, index) => index < MOST_VOTES_SHOWN || vote === deciding);
  return (
    <>
      <output class={`verdict ${action}`}>
        <strong>{action}</strong>
        {deciding ? `${MEANINGS[action]} ${describeAdjustment(decision) ?? ""}` : explain(decision)}
      </output>
      <ul class="votes" aria-label="Votes">
        {shown.map((vote, index) => (
          <VoteRow key={index} vote={vote} isDeciding={vote === deciding} {...props} />
        ))}
      </ul>
      {shown.length < votes.length && <p class="faint">and {counted(votes.length - shown.length, "more vote")}</p>}
    </>
  );
}

interface Props extends VotesProps {
  policy: Policy | undefined;
  /** A newer policy is on its way. */
  isLoading: boolean;
  disk: FetchedDisk;
  /** Each new one replaces what has been typed. */
  picked: TypedCall;
  recent: readonly Call[];
  notes: readonly string[];
}

export function Probe({ policy, isLoading, disk, picked, recent, notes, ...props }: Props) {
  const [typed, setTyped] = useState(picked);
  useLayoutEffect(() => setTyped(picked), [picked]);
  const { value, error, isPending } = useComputed(async () => {
    if (!policy) return undefined;
    const call = callFrom(typed);
    const decision = await disk.settle(() => policy.decide(call));
    return { decision, spans: spansOf(typed.text, decision.votes) };
  }, [policy, disk, typed.tool, typed.text]);
  const tools = new Set([...SHELL_TOOLS, ...FILE_TOOLS, ...(policy?.settings.extraTools ?? [])]);

  const pickers = (
    <>
      <input
        class="tool"
        aria-label="Tool"
        list="tools"
        spellcheck={false}
        value={typed.tool}
        onInput={({ currentTarget }) => setTyped({ ...typed, tool: currentTarget.value })}
      />
      <datalist id="tools">
        {[...tools].map((tool) => (
          <option key={tool} value={tool} />
        ))}
      </datalist>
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
      {value && <Verdict decision={value.decision} {...props} />}
      {notes.map((note) => (
        <Note key={note}>{visible(note)}</Note>
      ))}
    </Section>
  );
}
