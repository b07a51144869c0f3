// What the library exports wherever it runs.
export type { Action } from "./kernel/lattice.ts";
export { failedExamples, lint } from "./lint/lint.ts";
export type { ConfigFile, Example, Rule } from "./policy/config/layer.ts";
export type { Config, Settings } from "./policy/config/schema.ts";
export type { Diagnostic } from "./policy/config/source.ts";
export type { Basis, Call, Decision, Declaration, Vote } from "./policy/decision.ts";
export { describeDiagnostic, explain, readOnlyCancelOf } from "./policy/explain.ts";
export type { ConfigSource, Configs, Environment, Policy } from "./policy/policy.ts";
export type { Disk, EntryKind } from "./shell/disk.ts";
