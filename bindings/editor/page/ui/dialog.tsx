// Questions and messages, in place of the browser's own.
import { type ComponentChildren, render } from "preact";
import { visible } from "../../../policy/explain.ts";

const TOAST_MILLISECONDS = 4000;

interface Question {
  readonly title: string;
  readonly body: ComponentChildren;
  readonly confirm: string;
  readonly isDangerous?: boolean;
  /** Gets the body's fields. If it throws, the dialog stays open and shows why. */
  readonly action?: (fields: FormData) => unknown;
}

/** Resolves to whether the user agreed. */
export function ask({ title, body, confirm, isDangerous, action }: Question): Promise<boolean> {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  const submit = async (event: SubmitEvent) => {
    event.preventDefault();
    try {
      await action?.(new FormData(event.target as HTMLFormElement));
      dialog.close("yes");
    } catch (error) {
      show((error as Error).message);
    }
  };
  const show = (problem?: string) =>
    render(
      <form onSubmit={submit}>
        <h2>{title}</h2>
        {body}
        <p class="problem" role="alert" hidden={!problem}>
          {visible(problem ?? "")}
        </p>
        <footer>
          <button type="button" onClick={() => dialog.close()}>
            Cancel
          </button>
          <button type="submit" class={isDangerous ? "danger" : "primary"}>
            {confirm}
          </button>
        </footer>
      </form>,
      dialog,
    );
  show();
  dialog.ariaLabel = title;
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      render(null, dialog);
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }),
  );
}

export function mayDiscard(what: string): Promise<boolean> {
  const body = <p>Your changes to {what} are not saved.</p>;
  return ask({ title: "Discard changes?", body, confirm: "Discard", isDangerous: true });
}

let timer: ReturnType<typeof setTimeout> | undefined;

/** An error stays until it is dismissed, or the next message comes. */
function toast(text: string, isError = false): void {
  const place = document.getElementById("toast") as HTMLElement;
  const dismiss = () => render(null, place);
  clearTimeout(timer);
  if (!isError) timer = setTimeout(dismiss, TOAST_MILLISECONDS);
  render(
    <div class={isError ? "failed" : undefined}>
      <span>{visible(text)}</span>
      <button type="button" class="quiet" aria-label="Dismiss" onClick={dismiss}>
        ×
      </button>
    </div>,
    place,
  );
}

/** Tells the user what some work returns, or why it failed. */
export async function attempt(work: () => unknown): Promise<void> {
  try {
    const result = await work();
    if (typeof result === "string") toast(result);
  } catch (error) {
    toast((error as Error).message, true);
  }
}
