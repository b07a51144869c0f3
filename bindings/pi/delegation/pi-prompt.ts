// Pi's own system prompt as a profile's child would have it, known before any child is started.
import type { Profile } from "../../roles/profile/schema.ts";
import type { Context, Runtime } from "../runtime.ts";

/** Pi does not export what builds its prompt, so a session that is never prompted is asked for it. */
export async function piPromptFor({ agent }: Runtime, context: Context, { model: name }: Profile, tools: string[]) {
  const [cwd, agentDir, settingsManager] = [
    context.cwd,
    agent.getAgentDir(),
    agent.SettingsManager.inMemory({}, { projectTrusted: false }),
  ];
  const without = { noExtensions: true, noSkills: true, noPromptTemplates: true, noThemes: true, noContextFiles: true };
  const resourceLoader = new agent.DefaultResourceLoader({ cwd, agentDir, settingsManager, ...without });
  await resourceLoader.reload();
  const model = context.modelRegistry.find(name.provider, name.id);
  const modelRuntime = await agent.ModelRuntime.create({ modelsPath: null, refreshOnCreate: false });
  const sessionManager = agent.SessionManager.inMemory(cwd);
  const { session } = await agent.createAgentSession({
    cwd,
    agentDir,
    model,
    modelRuntime,
    tools,
    resourceLoader,
    settingsManager,
    sessionManager,
  });
  try {
    const definitions = tools.flatMap((tool) => session.getToolDefinition(tool) ?? []);
    const options = {
      cwd,
      selectedTools: tools,
      toolSnippets: Object.fromEntries(definitions.map((tool) => [tool.name, tool.promptSnippet ?? ""])),
      toolGuidelines: Object.fromEntries(definitions.map((tool) => [tool.name, tool.promptGuidelines ?? []])),
      appendSystemPrompt: resourceLoader.getAppendSystemPrompt().join("\n\n"),
    };
    return { base: session.systemPrompt, options, model };
  } finally {
    session.dispose();
  }
}
