// All that a child is started with. A profile and a Markdown agent both come down to this.
import { sha256 } from "../gate/digest.ts";
import type { Message } from "../roles/compile/messages.ts";
import type { ModelName, ThinkingLevel } from "../roles/profile/schema.ts";

/** Exactly what the model is sent first. The last message is the task. */
export interface CompiledPrompt {
  readonly kind: "profile";
  readonly system: string;
  readonly messages: readonly Message[];
}

/** How Pi's own prompt is changed. */
export interface AgentPrompt {
  readonly kind: "agent";
  readonly instructions: string;
  readonly omitSystemPrompt: boolean;
  readonly omitPiDocumentation: boolean;
  readonly contextFiles: readonly { readonly path: string; readonly content: string }[];
}

export interface Plan<Prompt = CompiledPrompt | AgentPrompt> {
  /** An agent's name, or a profile's selector with its scope. */
  readonly name: string;
  /** With no link in it. */
  readonly cwd: string;
  readonly mode: "print" | "rpc";
  readonly model: ModelName;
  readonly thinkingLevel: ThinkingLevel;
  readonly tools: readonly string[];
  /** Whether Pi reads its own settings from the directory's `.pi`. */
  readonly usesProjectSettings: boolean;
  readonly prompt: Prompt;
  readonly fingerprint: string;
}

/** A frozen copy, so that what was approved is what runs. */
export function seal<Draft extends Omit<Plan, "fingerprint">>(draft: Draft): Draft & Pick<Plan, "fingerprint"> {
  const fingerprint = sha256(JSON.stringify(draft, (key, value) => (key === "timestamp" ? undefined : value)));
  return JSON.parse(JSON.stringify({ ...draft, fingerprint }), (_, value) => Object.freeze(value));
}

const ISOLATION = ["session", "extensions", "skills", "prompt-templates", "themes", "context-files"];

/** Pi's command line. It loads nothing that the plan does not name. */
export function argumentsFor(plan: Omit<Plan, "name" | "cwd" | "prompt" | "fingerprint">): string[] {
  return [
    ...(plan.mode === "rpc" ? ["--mode", "rpc"] : ["--print"]),
    ...ISOLATION.map((name) => `--no-${name}`),
    plan.usesProjectSettings ? "--approve" : "--no-approve",
    ...(plan.tools.length > 0 ? ["--tools", plan.tools.join(",")] : ["--no-tools"]),
    ...["--model", `${plan.model.provider}/${plan.model.id}`, "--thinking", plan.thinkingLevel],
  ];
}
