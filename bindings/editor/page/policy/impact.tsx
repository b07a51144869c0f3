// What the drafts would have changed for past calls.
import { useState } from "preact/hooks";
import { percent } from "../../../history/describe.ts";
import type { Changes } from "../../../history/replay.ts";
import { ACTIONS } from "../../../kernel/lattice.ts";
import type { Call } from "../../../policy/decision.ts";
import { ActionBadge, Button, number } from "../ui/parts.tsx";
import type { Impact } from "./analyst.ts";

const FIRST_SHOWN = 3;

function Shares({ impact: { calls, actions, draftActions } }: { impact: Impact }) {
  const now = draftActions ?? actions;
  return (
    <dl class="shares">
      {ACTIONS.map((action) => {
        const step = now[action] - actions[action];
        return (
          <div key={action} class={action}>
            <dt>{action}</dt>
            <dd>
              {percent(now[action], calls)}
              {step !== 0 && <small>{(step > 0 ? "+" : "−") + number(Math.abs(step))}</small>}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

interface ListProps {
  title: string;
  changes: Changes;
  onPick(description: string): void;
}

function ChangeList({ title, changes: { total, top }, onPick }: ListProps) {
  const [isOpen, setOpen] = useState(false);
  if (total === 0) return null;
  const shown = isOpen ? top : top.slice(0, FIRST_SHOWN);
  const rest = shown.reduce((left, { count }) => left - count, total);
  return (
    <>
      <h3>
        {title} <span class="faint">{number(total)}</span>
      </h3>
      <ul class="changes" aria-label={title}>
        {shown.map(({ from, to, call, count, reason }) => (
          <li key={from + to + call}>
            <button type="button" class="row" title={reason} onClick={() => onPick(call)}>
              <ActionBadge action={from} />
              <span class="faint">→</span>
              <ActionBadge action={to} />
              <code>{call}</code>
              <span class="faint">{number(count)}×</span>
            </button>
          </li>
        ))}
      </ul>
      {shown.length < top.length ? (
        <Button kind="quiet" onClick={() => setOpen(true)}>
          Show {number(rest)} more
        </Button>
      ) : (
        rest > 0 && <p class="faint">and {number(rest)} more</p>
      )}
    </>
  );
}

export function ImpactReport({ impact, onPick }: { impact: Impact; onPick(call: Call): void }) {
  const { draftActions, looser, stricter, examples } = impact;
  const pick = (description: string) => onPick(examples.get(description) as Call);
  const since = draftActions ? "under the draft" : "than when logged";
  return (
    <>
      <Shares impact={impact} />
      <ChangeList title={`Looser ${since}`} changes={looser} onPick={pick} />
      <ChangeList title={`Stricter ${since}`} changes={stricter} onPick={pick} />
      {looser.total + stricter.total === 0 && (
        <p class="faint">
          {draftActions ? "The draft changes no past call." : "Edit a config to see which of these calls would change."}
        </p>
      )}
    </>
  );
}
