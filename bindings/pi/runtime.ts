// The running Pi. The bundle imports none of Pi's modules itself, or it could load a second copy of them.
import { homedir } from "node:os";
import { sep } from "node:path";
import type * as Ai from "@earendil-works/pi-ai";
import type * as Agent from "@earendil-works/pi-coding-agent";
import type * as Tui from "@earendil-works/pi-tui";
import { visible } from "../policy/explain.ts";

export interface Runtime {
  readonly pi: Agent.ExtensionAPI;
  readonly agent: typeof Agent;
  readonly tui: typeof Tui;
  readonly ai: typeof Ai;
  /** Runs a module as Pi runs an extension, and gives its exports. */
  readonly evalModule: (source: string, file: string) => Promise<unknown>;
}

export type Context = Agent.ExtensionContext;

const MOST_PROBLEMS_SHOWN = 5;

/** Tells the user, on standard error where there is no UI. */
export function tell(context: Context | undefined, text: string, level: "info" | "warning" | "error" = "info"): void {
  if (context?.hasUI) context.ui.notify(text, level);
  else console.warn(text);
}

export function firstProblems(lines: readonly string[], most = MOST_PROBLEMS_SHOWN): string[] {
  return [...lines.slice(0, most), ...(lines.length > most ? ["wicket validate lists the rest."] : [])];
}

/** Tells the user what some work returns, or why it failed. */
export async function tellResult(context: Context, work: () => string | Promise<string>): Promise<void> {
  try {
    const text = await work();
    if (text) tell(context, text);
  } catch (error) {
    tell(context, visible((error as Error).message), "error");
  }
}

/** A failed completion would end Pi, as when an update has replaced code that is not loaded yet. Enter reports it. */
export function completions<Items>(
  complete: (line: string) => Promise<Items>,
): (line: string) => Promise<Items | null> {
  return (line) => complete(line).catch(() => null);
}

/** For display: from the workspace or the home folder, where it is inside one. */
export function shortPath({ cwd }: Context, path: string): string {
  if (path.startsWith(cwd + sep)) return visible(path.slice(cwd.length + 1));
  return visible(path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path);
}

export function textIn(content: string | readonly { type: string; text?: string }[]): string {
  return typeof content === "string" ? content : content.flatMap(({ text }) => text ?? []).join("\n");
}
