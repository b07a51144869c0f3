// Pi's models and read-only tools, for the reviewer and the classifier.
import type { Models } from "../gate/review/models.ts";
import { conversationIn } from "./conversation.ts";
import { type Context, type Runtime, textIn } from "./runtime.ts";

/** A model's id may itself hold slashes. */
export function findModel({ modelRegistry }: Context, name: string) {
  const [, provider, id] = /^([^/]+)\/(.+)$/.exec(name) ?? [];
  return provider && id ? modelRegistry.find(provider, id) : undefined;
}

export function problemWithModel(context: Context, name: string): string | undefined {
  if (!name.includes("/")) return `the model "${name}" is not of the form provider/model-id`;
  const model = findModel(context, name);
  if (!model) return `Pi has no model ${name}`;
  return context.modelRegistry.hasConfiguredAuth(model) ? undefined : `Pi has no credentials for ${name}`;
}

export function modelsIn({ pi, agent }: Runtime, context: Context, isSubagent: boolean): Models {
  return {
    problemWith: (name) => problemWithModel(context, name),
    conversation: () => conversationIn(context, isSubagent),
    async reply({ model: name, reasoningEffort: reasoning }, request, signal) {
      const model = findModel(context, name);
      if (!model) throw new Error(`Pi has no model ${name}`);
      // With no level, `streamSimple` would switch thinking off, and only it maps a level to each API's field.
      const reply = await (reasoning === null
        ? context.modelRegistry.complete(model, request, { signal })
        : context.modelRegistry.streamSimple(model, request, { reasoning, signal }).result());
      if (reply.usage.totalTokens > 0)
        pi.appendUsage({ kind: "wicket-review", provider: model.provider, model: model.id, usage: reply.usage });
      return reply;
    },
    evidenceTools: () =>
      agent.createReadOnlyTools(context.cwd).map(({ name, description, parameters, execute }) => ({
        name,
        description,
        parameters,
        run: async (input, signal) => textIn((await execute("wicket-evidence", input, signal)).content),
      })),
  };
}
