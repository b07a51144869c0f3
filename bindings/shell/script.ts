// A command line as a tree.
import type { Command } from "../kernel/splitter.ts";

export type Script = readonly Statement[];

export interface Statement {
  readonly command: Command;
  readonly compound: Compound | undefined;
  /** A string is a script that is still to be parsed. */
  readonly substitutions: readonly (Script | string)[];
}

export type Compound =
  | { readonly kind: "group" | "subshell"; readonly body: Script }
  | { readonly kind: "function"; readonly name: string; readonly body: Script }
  /** Any of the parts may run, in order. `words` are expanded but are not commands. */
  | {
      readonly kind: "branches" | "loop";
      readonly words: Script;
      readonly parts: Script[];
      readonly variable?: string;
      /** The variable takes each of the words in turn, as in `for` but not `select`. */
      readonly takesEach?: boolean;
    };
