// What the server and the page say to each other about the policy.
import type { LayerName } from "../policy/config/layer.ts";
import type { Declaration } from "../policy/decision.ts";
import type { Environment } from "../policy/policy.ts";
import type { Disk } from "../shell/disk.ts";

export const VIEWS = ["policy", "stacks", "profiles"] as const;
export type View = (typeof VIEWS)[number];

export interface ConfigState {
  readonly file: string;
  /** Absent if there is no such file, or it is not loaded. */
  readonly text?: string | undefined;
  /** Why it cannot be read, which makes the policy a broken one. */
  readonly error?: string | undefined;
  /** Why it cannot be edited. */
  readonly locked?: string | undefined;
}

export interface PolicyState {
  readonly layers: Readonly<Record<LayerName, ConfigState>>;
  readonly environment: Omit<Environment, "disk">;
  /** What other extensions have said of their tools' inputs. */
  readonly declarations: readonly [tool: string, Declaration][];
  /** What makes decisions differ from what the configs seem to say. */
  readonly notes: readonly string[];
}

/** `before` is the text that the page started from. The server refuses if the file no longer holds it. */
export interface Revision {
  readonly before?: string | undefined;
  readonly text: string;
}

export const DISK_QUESTIONS = ["kind", "linkTarget", "realPath", "list"] as const satisfies (keyof Disk)[];
export type DiskQuestion = readonly [(typeof DISK_QUESTIONS)[number], path: string];
/** JSON has no `undefined`. */
export type DiskAnswer = NonNullable<ReturnType<Disk[DiskQuestion[0]]>> | null;
export const MOST_DISK_QUESTIONS = 5000;
