// A file's text while it is being edited.
import { useState } from "preact/hooks";
import type { Revision } from "../../protocol.ts";
import { useUnloadGuard } from "./hooks.ts";

export interface Draft extends Revision {
  readonly isDirty: boolean;
  /** The lock for buttons that need a change. */
  readonly unchanged: string | false;
  /** The file has changed since the edit began. */
  readonly isStale: boolean;
  edit(text: string): void;
  discard(): void;
  /** Call this once `text` is in the file. Whatever has been typed since stays a draft. */
  markSaved(): void;
}

/** An untouched draft follows the file. `blank` stands for a file that is not there yet. */
export function useDraft(saved: string | undefined, blank = ""): Draft {
  const [edited, setEdited] = useState<Revision>();
  const pristine = saved ?? blank;
  const isDirty = edited !== undefined && edited.text !== pristine;
  const { before, text } = isDirty ? edited : { before: saved, text: pristine };
  if (edited && !isDirty) setEdited(undefined);
  useUnloadGuard(isDirty);
  return {
    before,
    text,
    isDirty,
    unchanged: !isDirty && "Nothing has changed.",
    isStale: before !== saved,
    edit: (next) => setEdited({ before, text: next }),
    discard: () => setEdited(undefined),
    markSaved: () => setEdited((now) => (now && now.text !== text ? { before: text, text: now.text } : undefined)),
  };
}
