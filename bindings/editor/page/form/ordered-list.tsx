// An array whose elements can be opened, switched off, moved and removed.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { brief } from "../../../policy/explain.ts";
import { Button } from "../ui/parts.tsx";
import type { Cursor } from "./cursor.ts";

interface Props {
  list: Cursor;
  label: string;
  /** A button for each: what it adds, without an ID. */
  additions: Readonly<Record<string, object>>;
  badgeOf(element: Cursor): string;
  summaryOf(element: Cursor): string;
  children(element: Cursor): ComponentChildren;
}

function freeId(elements: readonly Cursor[], stem: string): string {
  const taken = new Set(elements.map((element) => element.at("id").value));
  let number = 1;
  while (taken.has(`${stem}-${number}`)) number++;
  return `${stem}-${number}`;
}

/** The changes to a list. What is open stays open through them. */
function useArrangement(list: Cursor) {
  const { elements } = list;
  const [opened, setOpened] = useState<number | undefined>(0);
  const root = useRef<HTMLOListElement>(null);
  const [focused, setFocused] = useState<{ index: number; selector: string }>();
  // The keyboard's focus follows an element to its new place.
  useLayoutEffect(() => {
    if (focused) root.current?.children[focused.index]?.querySelector<HTMLElement>(focused.selector)?.focus();
  }, [focused]);

  const move = (from: number, to: number) => {
    list.move(from, to);
    const order = [...elements.keys()].toSpliced(from, 1).toSpliced(to, 0, from);
    setOpened(opened === undefined ? undefined : order.indexOf(opened));
    setFocused({ index: to, selector: `[aria-label$=" ${to < from ? "up" : "down"}"]` });
  };
  const remove = (index: number) => {
    elements[index]?.set(undefined);
    setOpened(undefined);
    setFocused({ index: Math.max(index - 1, 0), selector: ".row" });
  };
  const add = (stem: string, fields: object) => {
    list.append({ id: freeId(elements, stem), ...fields });
    setOpened(elements.length);
    setFocused({ index: elements.length, selector: ".fields input" });
  };
  return { root, opened, setOpened, move, remove, add };
}

interface ArrangerProps {
  id: string;
  index: number;
  count: number;
  move(from: number, to: number): void;
  remove(index: number): void;
}

function Arrangers({ id, index, count, move, remove }: ArrangerProps) {
  return (
    <>
      <Button
        kind="quiet"
        label={`Move ${id} up`}
        lock={index === 0 && "It is the first."}
        onClick={() => move(index, index - 1)}
      >
        ↑
      </Button>
      <Button
        kind="quiet"
        label={`Move ${id} down`}
        lock={index === count - 1 && "It is the last."}
        onClick={() => move(index, index + 1)}
      >
        ↓
      </Button>
      <Button kind="quiet" label={`Remove ${id}`} onClick={() => remove(index)}>
        ×
      </Button>
    </>
  );
}

export function OrderedList({ list, label, additions, badgeOf, summaryOf, children }: Props) {
  const { elements } = list;
  const { root, opened, setOpened, move, remove, add } = useArrangement(list);
  const dragged = useRef<number | undefined>(undefined);
  const drop = (event: DragEvent, index: number) => {
    if (dragged.current === undefined) return;
    event.preventDefault();
    if (event.type === "drop") move(dragged.current, index);
  };

  return (
    <>
      <ol class="ordered" aria-label={label} ref={root}>
        {elements.map((element, index) => {
          const id = brief(element.at("id").text, 40);
          const enabled = element.at("enabled");
          return (
            <li
              key={index}
              class={enabled.value === false ? "off" : undefined}
              onDragOver={(event) => drop(event, index)}
              onDrop={(event) => drop(event, index)}
            >
              <header>
                <span
                  class="grip"
                  aria-hidden="true"
                  draggable
                  onDragStart={() => {
                    dragged.current = index;
                  }}
                  onDragEnd={() => {
                    dragged.current = undefined;
                  }}
                />
                <input
                  type="checkbox"
                  aria-label={`Enable ${id}`}
                  checked={enabled.value !== false}
                  onChange={({ currentTarget }) => enabled.set(currentTarget.checked ? undefined : false)}
                />
                <button
                  type="button"
                  class="row"
                  aria-expanded={opened === index}
                  onClick={() => setOpened(opened === index ? undefined : index)}
                >
                  <strong>{id}</strong>
                  <span class="badge">{brief(badgeOf(element), 20)}</span>
                  <span class="summary">{brief(summaryOf(element).replace(/\s+/g, " "))}</span>
                </button>
                <Arrangers {...{ id, index, move, remove }} count={elements.length} />
              </header>
              {opened === index && <div class="fields">{children(element)}</div>}
            </li>
          );
        })}
      </ol>
      <div class="buttons">
        {Object.entries(additions).map(([stem, fields]) => (
          <Button key={stem} onClick={() => add(stem, fields)}>
            Add {stem}
          </Button>
        ))}
      </div>
    </>
  );
}
