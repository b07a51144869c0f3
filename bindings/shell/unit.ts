// One simple command, with all that the policy needs to know about it.
import type { Operator } from "../kernel/splitter.ts";
import type { Arg } from "./arguments.ts";
import type { Directories } from "./directories.ts";

export interface FileRedirect {
  readonly target: Arg;
  readonly reads: boolean;
  readonly writes: boolean;
}

/** Where standard output goes: to the agent, into a substitution or another descriptor, or to the next stage of a pipeline. */
export interface Output {
  readonly kind: "agent" | "captured" | "pipe";
  /** The next stage, if it is one simple command. */
  reader?: Unit | undefined;
}

export interface Unit {
  /** As written. */
  readonly text: string;
  /** The program and its arguments, without assignments and transparent prefixes. Empty if there is no program. */
  args: readonly Arg[];
  /** The same with its globs expanded. */
  expanded: readonly Arg[];
  /** The command as it stood before each transparent prefix was removed. */
  readonly prefixed: (readonly Arg[])[];
  /** Its assignments that change what runs, each as `NAME=value` or as a name. */
  readonly steering: Arg[];
  readonly redirects: FileRedirect[];
  /** The directories that its globs read, or that `CDPATH` may lead it into. */
  readonly listed: string[];
  readonly directories: Directories;
  /** The readable commands inside an opaque wrapper. */
  readonly inner: Unit[];
  /** Why the program or script cannot be known. */
  opaque: string | undefined;
  /** A variable it expands that seems to hold a secret. */
  secret: string | undefined;
  /** An earlier command may have given its name another meaning. */
  readonly mayBeRedefined: boolean;
  readonly joinedBy: Operator;
  readonly readsPipe: boolean;
  /** The simple command before it in a pipeline, if the pipe holds only that command's standard output. */
  feeder: Unit | undefined;
  readonly output: Output;
}

/** Whether the output goes to the agent, through no filter but those that pass. */
export function reachesAgent(output: Output, passes: (filter: readonly Arg[]) => boolean): boolean {
  let last = output;
  while (last.kind === "pipe" && last.reader && passes(last.reader.args)) last = last.reader.output;
  return last.kind === "agent";
}

export const WRAPS = " runs another command";

/** Whether running another command is all that makes it opaque. */
export function onlyWraps({ opaque }: Unit): boolean {
  return opaque?.endsWith(WRAPS) ?? false;
}
