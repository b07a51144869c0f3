// Pi's models, thinking level and tools, as a profile needs them.
import type { Kernel } from "../../kernel/kernel.ts";
import type { Agent, Setup } from "../../roles/profile/apply.ts";
import type { Capabilities } from "../../roles/profile/preflight.ts";
import type { Context, Runtime } from "../runtime.ts";
import type { Selection } from "./selection.ts";

export function capabilitiesIn({ pi, ai }: Runtime, { modelRegistry }: Context, kernel: Kernel): Capabilities {
  return {
    kernel,
    tools: pi.getAllTools().map(({ name }) => name),
    model({ provider, id }) {
      const model = modelRegistry.find(provider, id);
      return (
        model && {
          hasCredentials: modelRegistry.hasConfiguredAuth(model),
          levels: ai.getSupportedThinkingLevels(model),
        }
      );
    },
  };
}

export function setupIn({ pi }: Runtime, { model }: Context, { selector }: Selection): Setup {
  return {
    model: model && { provider: model.provider, id: model.id },
    thinkingLevel: pi.getThinkingLevel(),
    promptStack: selector ?? null,
  };
}

export function agentIn(runtime: Runtime, context: Context, selection: Selection, setStack: Agent["setStack"]): Agent {
  const { pi } = runtime;
  return {
    get setup() {
      return setupIn(runtime, context, selection);
    },
    async setModel({ provider, id }) {
      const model = context.modelRegistry.find(provider, id);
      if (model) await pi.setModel(model);
    },
    setThinkingLevel: (level) => pi.setThinkingLevel(level),
    setStack,
  };
}
