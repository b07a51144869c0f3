// Files between the page and the user's machine, and their names.
import { useRef } from "preact/hooks";
import { visible } from "../../../policy/explain.ts";
import { attempt, mayDiscard } from "./dialog.tsx";
import type { Draft } from "./draft.ts";
import { Button, Note } from "./parts.tsx";

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export async function textIn(file: File): Promise<string> {
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not UTF-8 text; save it as UTF-8.`);
  }
}

export interface Folders {
  readonly cwd: string;
  readonly home: string;
}

/** For display: from the workspace or the home folder, where it is inside one. */
export function shortPath(path: string, { cwd, home }: Folders): string {
  const isIn = (folder: string) => path.startsWith(folder) && /[/\\]/.test(path.charAt(folder.length));
  return visible(isIn(cwd) ? path.slice(cwd.length + 1) : isIn(home) ? `~${path.slice(home.length)}` : path);
}

interface PickerProps {
  children: string;
  multiple?: boolean;
  lock?: string | undefined;
  onPick(files: [File, ...File[]]): unknown;
}

export function FilePicker({ children, multiple, lock, onPick }: PickerProps) {
  const input = useRef<HTMLInputElement>(null);
  const picked = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const [first, ...rest] = currentTarget.files ?? [];
    currentTarget.value = "";
    if (first) void attempt(() => onPick([first, ...rest]));
  };
  return (
    <>
      <Button lock={lock} onClick={() => input.current?.click()}>
        {children}
      </Button>
      <input ref={input} type="file" hidden multiple={multiple} onChange={picked} />
    </>
  );
}

export async function revert(draft: Draft, name: string): Promise<void> {
  if (await mayDiscard(name)) draft.discard();
}

export function StaleNote({ draft, name }: { draft: Draft; name: string }) {
  if (!draft.isStale) return null;
  return (
    <Note tone="warning">
      <span>This file has changed on disk since you began, so your draft will not be saved over it.</span>
      <Button onClick={() => download(name, draft.text)}>Download draft</Button>
      <Button onClick={() => revert(draft, name)}>Load file</Button>
    </Note>
  );
}
