// What the server and the page say to each other about stacks and profiles.
import type { ProfileEntry, RunSettings } from "../delegation/profile-config.ts";
import type { Diagnostic } from "../policy/config/source.ts";
import type { Finding } from "../roles/compile/context.ts";
import type { Setup } from "../roles/profile/apply.ts";
import type { sourceState } from "../roles/profile/provenance.ts";
import type { ModelName, Profile, ThinkingLevel } from "../roles/profile/schema.ts";
import type { ResourceKey, ResourceScope } from "../roles/selector.ts";

export interface Row {
  readonly key: ResourceKey;
  /** Qualified. */
  readonly selector: string;
  /** Tells apart two files that claim one ID. */
  readonly file: string;
  readonly text?: string | undefined;
  readonly label?: string | undefined;
  readonly autoActivate: boolean;
  /** The selector of the resource with this ID in the other scope. */
  readonly counterpart?: string | undefined;
  /** For a profile, those of its preflight. */
  readonly diagnostics: readonly Diagnostic[];
}

export interface Delegation {
  readonly file: string;
  readonly entry: ProfileEntry;
  /** What applies where the entry says nothing. */
  readonly inherited: RunSettings;
  readonly diagnostics: readonly Diagnostic[];
}

export interface ProfileRow extends Row {
  readonly definition?: Profile | undefined;
  readonly delegation: Delegation;
}

export interface ModelChoice extends ModelName {
  readonly levels: readonly ThinkingLevel[];
}

export interface RolesState {
  readonly stacks: readonly Row[];
  readonly profiles: readonly ProfileRow[];
  /** Why nothing can be saved or applied. */
  readonly locked?: string | undefined;
  readonly scopes: readonly ResourceScope[];
  readonly slots: readonly string[];
  readonly backends: readonly string[];
  /** Those that have credentials. Without Pi, none are known. */
  readonly models: readonly ModelChoice[];
}

export interface Applied {
  readonly selector: string;
  readonly appliedAt: string;
  readonly source: ReturnType<typeof sourceState>;
  readonly snapshot: Setup;
}

/** What changes without the page's doing, and is cheap to ask for often. */
export interface SessionState {
  readonly isIdle: boolean;
  readonly setup: Setup;
  readonly applied?: Applied | undefined;
  readonly payload: { readonly isArmed: boolean; readonly capturedAt?: string | undefined };
}

export interface Preview {
  readonly system: string;
  readonly tools: readonly string[];
  readonly messages: readonly { readonly role: string; readonly text: string; readonly isGenerated: boolean }[];
  /** Older messages of the conversation that are sent but not listed. */
  readonly unlisted: number;
  readonly findings: readonly Finding[];
}

/** The answer about a draft. */
export interface Checked {
  readonly diagnostics: readonly Diagnostic[];
  /** Of the stack, or of a profile's stack, if it can be compiled. */
  readonly preview?: Preview | undefined;
  /** What a profile would set, if it passes its preflight. */
  readonly setup?: Setup | undefined;
}

export const NEEDS_PI = "This needs a running Pi. Open the editor there, with /preset ui.";
export const AGENT_IS_WORKING = "The agent is working. Try again when it has finished.";
