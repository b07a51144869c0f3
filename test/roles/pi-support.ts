// The real Pi with stacks and profiles, and what its scripted models were sent.
import { createPi } from "../support/pi.ts";
import { filesOf } from "./support.ts";

export const ALL_TOOLS = ["bash", "edit", "find", "grep", "ls", "read", "write"];
export const PI_PROMPT = "You are a coding assistant";

/** Commands for what RPC cannot do itself. */
const CONTROLS = `export default (pi) => {
  pi.registerCommand("again", { handler: (_, context) => context.reload() });
  pi.registerCommand("goto", { handler: (id, context) => context.navigateTree(id) });
  pi.registerCommand("seed", { handler: (line) => pi.appendEntry(...JSON.parse(line)) });
  pi.registerCommand("tools", { handler: (line) => pi.setActiveTools(line.split(" ")) });
};`;

const textIn = (content) => (typeof content === "string" ? content : (content ?? []).map(({ text }) => text).join(""));

export function viewOf({ model, messages: [system, ...rest], tools = [], reasoning_effort }) {
  return {
    model,
    effort: reasoning_effort,
    system: textIn(system.content),
    messages: rest.map(({ role, content }) => `${role}: ${textIn(content)}`),
    tools: tools.map((tool) => tool.function.name).sort(),
  };
}

export async function createRolesPi({ project, global, files, extensions = [], ...options } = {}) {
  const pi = await createPi({
    ...options,
    extensions: [CONTROLS, ...extensions],
    files: { ...filesOf({ project, global }), ...files },
  });
  let latest: object | undefined;
  for (const model of [pi.main, pi.reviewer]) {
    model.fallback = (request) => {
      latest = viewOf(request);
      return "Done.";
    };
  }

  function open(...flags) {
    const session = pi.rpc(...flags);
    const entries = async () => (await session.send({ type: "get_entries" })).data;
    return Object.assign(session, {
      /** Sends a prompt, and gives its last request. */
      async ask(prompt = "Go.") {
        latest = undefined;
        await session.prompt(prompt);
        return latest;
      },
      leaf: async () => (await entries()).leafId,
      stored: async (type) =>
        (await entries()).entries.filter(({ customType }) => customType === type).map(({ data }) => data),
    });
  }

  /** One prompt in print mode: its last request, and Pi's warnings. */
  async function once(...flags) {
    latest = undefined;
    const { stderr } = await pi.print("Go.", ...flags);
    return { ...latest, stderr };
  }

  return { ...pi, open, once };
}
