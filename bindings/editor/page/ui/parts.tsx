// Small parts of every view.
import type { ComponentChildren } from "preact";
import type { Action } from "../../../kernel/lattice.ts";
import type { Diagnostic } from "../../../policy/config/source.ts";
import { visible } from "../../../policy/explain.ts";

export const number = new Intl.NumberFormat("en").format;

export function ActionBadge({ action }: { action: Action | undefined }) {
  return <span class={`action ${action ?? "none"}`}>{action ?? "–"}</span>;
}

export function Note({ tone, children }: { tone?: "warning" | "error"; children: ComponentChildren }) {
  return (
    <p class={`note ${tone ?? ""}`} role={tone && "alert"}>
      {children}
    </p>
  );
}

interface SectionProps {
  title: string;
  aside?: ComponentChildren;
  isBusy?: boolean;
  children: ComponentChildren;
}

export function Section({ title, aside, isBusy, children }: SectionProps) {
  return (
    <section class="section" aria-label={title} aria-busy={isBusy}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

interface ButtonProps {
  /** Why it cannot be used. It stays within the keyboard's reach, so that the reason can be read. */
  lock?: string | false | undefined;
  kind?: "primary" | "danger" | "quiet";
  label?: string;
  onClick(): unknown;
  children: ComponentChildren;
}

export function Button({ lock, kind, label, onClick, children }: ButtonProps) {
  return (
    <button
      type="button"
      class={kind}
      aria-label={label}
      aria-disabled={Boolean(lock)}
      title={lock || label}
      onClick={() => lock || onClick()}
    >
      {children}
    </button>
  );
}

interface TabsProps<Name extends string> {
  label: string;
  names: readonly Name[];
  selected: Name;
  /** Those with unsaved changes. */
  marked?: readonly Name[];
  onSelect(name: Name): void;
}

export function Tabs<Name extends string>({ label, names, selected, marked, onSelect }: TabsProps<Name>) {
  const move = (event: KeyboardEvent) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const index = (names.indexOf(selected) + step + names.length) % names.length;
    onSelect(names[index] as Name);
    ((event.currentTarget as HTMLElement).children[index] as HTMLElement).focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={move}>
      {names.map((name) => (
        <button
          key={name}
          type="button"
          role="tab"
          class={marked?.includes(name) ? "marked" : undefined}
          aria-selected={name === selected}
          tabIndex={name === selected ? 0 : -1}
          onClick={() => onSelect(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

export type Problem = Pick<Diagnostic, "severity" | "message"> & Partial<Diagnostic>;

export function Problems({ problems, onPick }: { problems: readonly Problem[]; onPick(problem: Diagnostic): void }) {
  return (
    <ul class="problems" aria-label="Problems" hidden={problems.length === 0}>
      {problems.map((problem, index) => (
        <li key={index}>
          <button type="button" class="row" disabled={!problem.line} onClick={() => onPick(problem as Diagnostic)}>
            <span class={`severity ${problem.severity}`}>{problem.severity}</span>
            <span>{visible(problem.message)}</span>
            {problem.line && <span class="faint">line {problem.line}</span>}
          </button>
        </li>
      ))}
    </ul>
  );
}
