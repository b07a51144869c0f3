// What the routes for stacks and profiles need from Pi or from the command line.
import type { Toolkit } from "../../roles/compile/compiler.ts";
import type { Rehearsal } from "../../roles/compile/rehearsal.ts";
import type { Capabilities } from "../../roles/profile/preflight.ts";
import type { ResourceScope } from "../../roles/selector.ts";
import type { Stack } from "../../roles/stack/schema.ts";
import type { ForgeScope } from "../../scope/forge.ts";
import type { ModelChoice, SessionState } from "../role-protocol.ts";

export interface RunningPi {
  state(): SessionState;
  capabilities(): Capabilities;
  models(): ModelChoice[];
  /** Both read the files again first, and throw if the selector names nothing usable. */
  useStack(selector: string | null): Promise<void>;
  applyProfile(selector: string): Promise<void>;
  readonly payload: { readonly text: string | undefined; arm(): void; clear(): void };
}

export interface RolesHost {
  readonly toolkit: Toolkit;
  /** What to say where `place` is not trusted. */
  readonly untrusted: string;
  readonly pi: RunningPi | undefined;
  place(): ForgeScope | Promise<ForgeScope>;
  rehearse(stack: Stack): Rehearsal;
  /** A file of this scope has been written or removed. */
  changed(scope: ResourceScope): void | Promise<void>;
}
