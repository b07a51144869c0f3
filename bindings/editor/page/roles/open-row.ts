// Which stack or profile is open, and which of its drafts are unsaved.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Row } from "../../role-protocol.ts";

type Part = "file" | "delegation";
type Wish = { readonly selector: string; readonly file?: string };

export interface Unsaved extends Readonly<Record<Part, boolean>> {
  readonly any: boolean;
  mark(part: Part, isDirty: boolean): void;
  /** Lets the open row go, whatever has been typed in it. */
  abandon(): void;
}

const NOTHING = { file: false, delegation: false };

export function useUnsaved(): Unsaved {
  const [parts, setParts] = useState(NOTHING);
  return {
    ...parts,
    any: parts.file || parts.delegation,
    mark: (part, isDirty) => setParts((now) => (now[part] === isDirty ? now : { ...now, [part]: isDirty })),
    abandon: () => setParts(NOTHING),
  };
}

export function useUnsavedMark({ mark }: Unsaved, part: Part, isDirty: boolean): void {
  useLayoutEffect(() => {
    mark(part, isDirty);
    return () => mark(part, false);
  }, [isDirty]);
}

/** The first row is open until another is asked for. A row outlasts its file for as long as it has a draft. */
export function useOpenRow<Shown extends Row>(
  rows: readonly Shown[],
  unsaved: Unsaved,
): [row: Shown | undefined, open: (wish: Wish) => void] {
  const [wish, setWish] = useState<Wish>();
  const last = useRef<Shown | undefined>(undefined);
  const asked =
    wish && rows.find(({ file, selector }) => (wish.file ? file === wish.file : selector === wish.selector));
  // A wish counts once, or a file that went and came back would displace the open one.
  if (wish) setWish(undefined);
  const found = asked ?? rows.find(({ file }) => file === last.current?.file);
  if (!found && last.current && unsaved.any)
    return [unsaved.file ? { ...last.current, text: undefined } : last.current, setWish];
  last.current = found ?? rows[0];
  return [last.current, setWish];
}
