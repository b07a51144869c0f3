// The plan for a Markdown agent: its model, and the tools and context that its parent may pass on.
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Agent } from "../../delegation/agent-file.ts";
import { CHILD_TOOLS } from "../../delegation/child-tools.ts";
import { seal } from "../../delegation/plan.ts";
import { FILE_TOOLS, isShellTool, SHELL_TOOLS } from "../../policy/config/schema.ts";
import { READING_TOOLS } from "../../policy/defaults.ts";
import { brief, visible } from "../../policy/explain.ts";
import type { Policy } from "../../policy/policy.ts";
import { DEFAULT_TOOLS, dependsOnDirectory, readPiFacts } from "../../scope/pi-settings.ts";
import { findModel, problemWithModel } from "../models.ts";
import { type Context, shortPath } from "../runtime.ts";
import type { Delegation } from "./delegation.ts";

const PROMPT_FILES = [".pi/SYSTEM.md", ".pi/APPEND_SYSTEM.md"];
const PI_TOOLS: readonly string[] = [...FILE_TOOLS, ...SHELL_TOOLS];

function modelFor({ model: name, file }: Agent, context: Context) {
  const problem = name === undefined ? undefined : problemWithModel(context, name);
  if (problem) throw new Error(`${shortPath(context, file)} cannot be used: ${visible(problem)}.`);
  const model = name === undefined ? context.model : findModel(context, name);
  if (!model) throw new Error("The parent has no model for the child to inherit.");
  return { provider: model.provider, id: model.id };
}

/** Why a child may not have a tool. It never gets one that its parent lacks, or a shell that its parent does not use. */
function objectionTo(
  tool: string,
  { session, agentDir }: Delegation,
  cwd: string,
  trusted: boolean,
  isMoved: boolean,
): string | undefined {
  const { pi } = session.runtime;
  if (!PI_TOOLS.includes(tool)) return "a child has only Pi's own tools";
  const source = pi.getAllTools().find(({ name }) => name === tool)?.sourceInfo.path;
  // Pi leaves the searching tools off by default, and they show no more than `read` does.
  const isOn = pi.getActiveTools().some((name) => name === tool || (name === "read" && READING_TOOLS.has(tool)));
  if (source === undefined || !isOn || session.stackDenial?.(tool)) return "the parent may not use it";
  if (!isShellTool(tool)) return undefined;
  if (source !== `builtin:${tool}`) return "an extension replaces it in the parent";
  const [parents, { shell }] = [pi.getSettings(), readPiFacts({ cwd, agentDir, trusted })];
  const isSame = parents.shellPath === shell.shellPath && parents.shellCommandPrefix === shell.shellCommandPrefix;
  if (!isSame) return "the parent's shell settings would not hold for it";
  const mayRunOtherCode = isMoved && dependsOnDirectory(shell, process.env.BASH_ENV);
  return mayRunOtherCode ? "the shell's settings could run code from its directory unjudged" : undefined;
}

async function isReadable(policy: Policy | undefined, path: string): Promise<boolean> {
  return !policy || (await policy.decide({ tool: "read", input: { path } })).action === "allow";
}

/** With a project's settings, Pi also reads its prompt files, with no tool call. */
async function hasReadablePrompts(policy: Policy | undefined, cwd: string): Promise<boolean> {
  const files = PROMPT_FILES.map((name) => join(cwd, name)).filter(existsSync);
  return (await Promise.all(files.map((file) => isReadable(policy, file)))).every(Boolean);
}

/** Pi would read these with no tool call. Of one that the gate does not allow, a child gets only its parent's copy. */
async function contextFilesFor(
  { session, agentDir, contextFiles }: Delegation,
  policy: Policy | undefined,
  cwd: string,
) {
  const { loadProjectContextFiles, parseArgs } = session.runtime.agent;
  if (parseArgs(process.argv.slice(2)).noContextFiles) return [];
  const files = loadProjectContextFiles({ cwd, agentDir }).map(async (file) =>
    (await isReadable(policy, file.path)) ? file : (contextFiles.find(({ path }) => path === file.path) ?? []),
  );
  return (await Promise.all(files)).flat();
}

export async function planFor(
  delegation: Delegation,
  policy: Policy | undefined,
  context: Context,
  agent: Agent,
  cwd: string,
) {
  const { trust, runtime } = delegation.session;
  const { name, instructions, omitSystemPrompt, omitPiDocumentation, tools: named = DEFAULT_TOOLS } = agent;
  const usesProjectSettings =
    cwd === context.cwd && trust.decision(context) === true && (await hasReadablePrompts(policy, cwd));
  const ownTools = CHILD_TOOLS.map((tool) => tool.name);
  const wanted = named.filter((tool) => !ownTools.includes(tool));
  const isMoved = realpathSync(cwd) !== realpathSync(context.cwd);
  const objections = wanted.map((tool) => objectionTo(tool, delegation, cwd, usesProjectSettings, isMoved));
  const contextFiles = agent.omitContextFiles ? [] : await contextFilesFor(delegation, policy, cwd);
  const plan = seal({
    name,
    cwd,
    mode: "rpc",
    model: modelFor(agent, context),
    thinkingLevel: runtime.pi.getThinkingLevel(),
    tools: [...wanted.filter((_, index) => !objections[index]), ...ownTools],
    usesProjectSettings,
    prompt: { kind: "agent", instructions, omitSystemPrompt, omitPiDocumentation, contextFiles },
  });
  const withheld = wanted.flatMap((tool, index) =>
    objections[index] ? `It has no ${brief(tool)}: ${objections[index]}.` : [],
  );
  return { plan, withheld };
}
