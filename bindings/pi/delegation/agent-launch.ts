// From a Markdown agent's name to its running child: finding it, and the user's consent.
import { realpathSync, statSync } from "node:fs";
import { sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Agent } from "../../delegation/agent-file.ts";
import { discoverAgents } from "../../delegation/agents.ts";
import type { Child } from "../../delegation/child.ts";
import { projectAgentFolders } from "../../delegation/locations.ts";
import type { Values } from "../../delegation/settings.ts";
import { suggestion } from "../../policy/config/source.ts";
import { brief, explain } from "../../policy/explain.ts";
import type { Policy } from "../../policy/policy.ts";
import { formatModel } from "../../roles/profile/schema.ts";
import { resolveUserPath } from "../../scope/locations.ts";
import type { Context } from "../runtime.ts";
import { planFor } from "./agent-plan.ts";
import type { Delegation } from "./delegation.ts";
import { factLines } from "./wording.ts";

/** Relative to the bundle. */
const BUNDLED = fileURLToPath(new URL("../bindings/delegation/bundled", import.meta.url));
const HOLDS = "agent definitions, which tell a child agent what to do";

export interface SpawnRequest {
  readonly agent: string;
  readonly label?: string | undefined;
  readonly cwd?: string | undefined;
}

export function agentsIn(delegation: Delegation, cwd: string, trusted: boolean, scope?: Values["agentScope"]) {
  const { agentScope, includeBundledAgents } = delegation.settingsIn(cwd);
  const { agentDir } = delegation;
  return discoverAgents({ agentDir, cwd, trusted }, scope ?? agentScope, includeBundledAgents ? BUNDLED : undefined);
}

/** The agents of the parent's own directory. A project's are shown to a model only once the user has agreed. */
export async function listAgents(delegation: Delegation, context: Context, scope?: Values["agentScope"]) {
  const all = agentsIn(delegation, context.cwd, true, scope);
  const isWithheld =
    all.agents.some(({ source }) => source === "project") &&
    !(delegation.session.trust.decision(context) ?? (await delegation.askTrust(context, HOLDS)));
  const { agents, diagnostics } = isWithheld ? agentsIn(delegation, context.cwd, false, scope) : all;
  delegation.report(context, diagnostics);
  return { agents, isWithheld };
}

/** The parent's trust covers its workspace, and the agent folders that it would find itself. */
function isParents({ agentDir }: Delegation, { cwd: workspace }: Context, cwd: string): boolean {
  const own = projectAgentFolders(agentDir, workspace);
  return projectAgentFolders(agentDir, cwd).every(
    (folder) => own.includes(folder) || folder.startsWith(workspace + sep),
  );
}

async function directoryFor(policy: Policy | undefined, context: Context, given = "."): Promise<string> {
  const path = resolveUserPath(context.cwd, given);
  const decision = path === context.cwd ? undefined : await policy?.decide({ tool: "ls", input: { path } });
  if (decision?.action === "deny") throw new Error(`No child may start there: ${explain(decision)}`);
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${brief(path)} is not a directory.`);
  return realpathSync(path);
}

/** One dialog at most: with confirmation waived, a project that nobody has been asked about is asked about now. */
async function requireConsent(
  delegation: Delegation,
  context: Context,
  signal: AbortSignal,
  {
    agent,
    facts,
    cwd,
    trusted,
  }: { agent: Agent; facts: Record<string, string>; cwd: string; trusted: boolean | undefined },
): Promise<void> {
  const { trust, gate } = delegation.session;
  const isWaived = !delegation.settingsIn(cwd).confirmProjectAgents;
  if (isWaived && trusted) return;
  const name = brief(agent.name);
  if (!context.hasUI)
    throw new Error(`${name} is a project's agent, which needs the user's confirmation, and there is nobody to ask.`);
  const content = { title: `Start the project's agent ${name}?`, body: factLines(facts, agent.instructions) };
  const isAgreed = await gate.dialogs.inTurn(signal, async () =>
    isWaived && !signal.aborted && isParents(delegation, context, cwd)
      ? trust.ask(context, HOLDS, signal)
      : delegation.choose(context, signal, content, [
          { value: true, key: "y", label: "Yes, start it" },
          { value: false, key: "n", label: "No" },
        ]),
  );
  if (!isAgreed) throw new Error(`The user did not agree to start ${name}. Do not try another way.`);
}

export async function spawnAgent(
  delegation: Delegation,
  context: Context,
  request: SpawnRequest,
): Promise<{ child: Child; withheld: string[] }> {
  const { session } = delegation;
  const signal = delegation.signalWith(context.signal);
  const loaded = session.policy.current ?? (await session.requirePolicy(context));
  const policy = session.isOn ? loaded : undefined;
  const cwd = await directoryFor(policy, context, request.cwd);
  const trusted = isParents(delegation, context, cwd) ? session.trust.decision(context) : session.trust.saved(cwd);
  const { agents, diagnostics } = agentsIn(delegation, cwd, trusted ?? context.hasUI);
  delegation.report(context, diagnostics);
  const agent = agents.find(({ name }) => name === request.agent);
  if (!agent) {
    const names = agents.flatMap(({ name, source }) => (trusted || source !== "project" ? brief(name) : []));
    throw new Error(
      `There is no agent "${brief(request.agent)}" in ${brief(cwd)}.${suggestion(request.agent, names)} There are: ${names.join(", ") || "none"}.`,
    );
  }

  const { plan, withheld } = await planFor(delegation, policy, context, agent, cwd);
  if (agent.source === "project") {
    const facts = { File: agent.file, Model: formatModel(plan.model), Tools: plan.tools.join(", "), Directory: cwd };
    await requireConsent(delegation, context, signal, { agent, facts, cwd, trusted });
  }
  const child = await delegation.launch(context, plan, signal, request.label);
  const abort = () => child.stop("It was cancelled before it started.");
  signal.addEventListener("abort", abort);
  const isReady = await child.process.ready;
  signal.removeEventListener("abort", abort);
  if (isReady) return { child, withheld };
  await delegation.herd.close(child, "It did not start.");
  throw new Error(`${brief(agent.name)} did not start. ${child.end?.cause}`);
}
