// A decision with its votes, each of which leads to its cause.
import { useState } from "preact/hooks";
import type { LayerName } from "../../../policy/config/layer.ts";
import type { Decision, Vote } from "../../../policy/decision.ts";
import {
  counted,
  decidingVote,
  describeAdjustment,
  describeCause,
  describeSubject,
  explain,
  visible,
} from "../../../policy/explain.ts";
import { type Folders, shortPath } from "../ui/files.tsx";
import { ActionBadge, Note } from "../ui/parts.tsx";
import { adviceOn, type Origin, originOf } from "./origins.ts";

const MOST_VOTES_SHOWN = 50;
const MEANINGS = {
  allow: "It runs without a question.",
  review: "The reviewer model decides.",
  ask: "You are asked first.",
  deny: "It is blocked.",
};

export interface VotesProps {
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

export function Verdict({ decision, ...props }: VotesProps & { decision: Decision }) {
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
