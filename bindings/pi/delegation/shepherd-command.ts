// `/shepherd`.
import { brief, counted } from "../../policy/explain.ts";
import { readArguments } from "../roles/command-parts.ts";
import { type SubcommandOf, Subcommands } from "../subcommands.ts";
import { agentsIn, listAgents, spawnAgent } from "./agent-launch.ts";
import type { Delegation } from "./delegation.ts";
import { openSettings } from "./settings-menu.ts";
import { closeChild, statusOf } from "./shepherd-tools.ts";
import { describeAgents, describeHerd, latestLines } from "./wording.ts";

type Subcommand = SubcommandOf<Delegation>;

function aboutChild(
  name: string,
  description: string,
  run: (delegation: Delegation, id: string) => Promise<string> | string,
): Subcommand {
  return {
    description,
    run(delegation, _, id) {
      if (id.trim() === "") throw new Error(`Use: /shepherd ${name} <agent>`);
      return run(delegation, id.trim());
    },
    complete: ({ herd }) =>
      herd.children.map(({ id, label, state }) => ({
        value: id,
        description: brief([label ?? [], state].flat().join(", ")),
      })),
  };
}

const agents: Subcommand = {
  description: "List the agents that can be started",
  run: async (delegation, context) => describeAgents(await listAgents(delegation, context)),
};

const spawn: Subcommand = {
  description: "Start an idle agent",
  async run(delegation, context, line) {
    const [agent = "", label] = readArguments(line, "/shepherd spawn <agent> [label]").words;
    const { child, withheld } = await spawnAgent(delegation, context, { agent, label });
    return [`Started ${child.id}. The model can now give it a task.`, ...withheld].join("\n");
  },
  complete(delegation, context) {
    const { agents } = agentsIn(delegation, context.cwd, delegation.session.trust.decision(context) ?? true);
    return agents.map(({ name, description }) => ({ value: brief(name), description: brief(description, 80) }));
  },
};

export const SHEPHERD = new Subcommands<Delegation>("shepherd", {
  settings: { description: "Change this workspace's settings", run: openSettings },
  agents,
  list: agents,
  herd: { description: "List this session's children", run: ({ herd }) => describeHerd(herd.children) },
  spawn,
  status: aboutChild("status", "Show a child's state and report", (delegation, id) => statusOf(delegation, id).text),
  read: aboutChild("read", "Show the end of a child's transcript", ({ herd }, id) => latestLines(herd.child(id))),
  close: aboutChild("close", "End a child", async (delegation, id) => (await closeChild(delegation, id)).text),
  prune: {
    description: "Clear away the children that have ended",
    run: ({ herd }) => `Cleared ${counted(herd.prune(), "finished agent")}.`,
  },
});
