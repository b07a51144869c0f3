// What macros and slots are given. Trusted modules see these very objects.
import type { Diagnostic } from "../../policy/config/source.ts";
import type { SlotItem, Stack } from "../stack/schema.ts";
import type { Helpers } from "./helpers.ts";
import type { Variables } from "./variables.ts";

/** A diagnostic with no place in a file. */
export type Finding = Pick<Diagnostic, "severity" | "message">;

export interface Skill {
  readonly name: string;
  readonly description: string;
  readonly filePath: string;
  readonly disableModelInvocation?: boolean;
}

/** What Pi builds its own system prompt from. */
export interface PromptOptions {
  readonly cwd: string;
  readonly selectedTools?: readonly string[];
  readonly hiddenTools?: readonly string[];
  readonly toolSnippets?: Readonly<Record<string, string>>;
  readonly toolGuidelines?: Readonly<Record<string, readonly string[]>>;
  readonly promptGuidelines?: readonly string[];
  readonly appendSystemPrompt?: string;
  readonly contextFiles?: readonly { readonly path: string; readonly content: string }[];
  readonly skills?: readonly Skill[];
}

export interface Runtime {
  readonly options: PromptOptions;
  readonly latestUserMessage: string;
  readonly now: Date;
  readonly model?: { readonly provider: string; readonly id: string; readonly api?: string } | undefined;
  /** Where Pi keeps its own documentation. */
  readonly piDocs?: { readonly readme: string; readonly docs: string; readonly examples: string };
  /** Pi's extension context, for modules. */
  readonly ctx?: unknown;
}

export interface RenderContext {
  readonly stack: Stack;
  readonly runtime: Runtime;
  readonly helpers: Helpers;
  readonly variables: Variables;
}

export interface MacroContext extends RenderContext {
  readonly name: string;
  readonly rawArgs: readonly string[];
  /** Empty if there is no such argument. */
  expandArg(index: number): string;
  /** The arguments from `index` on, with `::` between them. */
  expandJoinedArgs(index: number): string;
}

export interface SlotContext extends RenderContext {
  readonly item: SlotItem;
  readonly options: Readonly<Record<string, unknown>>;
  readonly diagnostics: Finding[];
  format(): "xml" | "plain";
}

export type Render<Context> = (context: Context) => string | undefined;
