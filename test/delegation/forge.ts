import { call } from "../support/pi.ts";
import { createFamily } from "./family.ts";

export const BACKENDS = ["pi-subprocess-readonly", "pi-rpc-readonly"];
export const UNATTENDED = { allowAgentInvocationWithoutApproval: true };
export const ON = { enabled: true };
export const run = (profileId = "a", more = {}) => call("forge_subagent", { profileId, task: "Look.", ...more });
export const catalogue = call("forge_subagent_profiles", {});
export const block = (role, content) => ({ kind: "block", id: role, role, content });
export const detailsIn = ({ events }) =>
  events
    .filter(({ type, message }) => type === "message_end" && message.role === "toolResult")
    .map(({ message }) => message.details);

/** The files of one scope. Each profile has a stack of its own ID, unless its stack is null. */
export function scope(name, subagents, stacks = {}, profileFields = {}) {
  const folder = name === "global" ? "../home/.pi/forge" : ".pi/forge";
  const files = { [`${folder}/config.json`]: { subagents } };
  for (const [id, stack] of Object.entries(stacks)) {
    const model = { provider: "scripted", id: "main" };
    files[`${folder}/agent-profiles/${id}.json`] = {
      schemaVersion: 1,
      type: "pi-forge.agent-profile",
      id,
      model,
      thinkingLevel: "low",
      promptStack: stack && id,
      ...profileFields[id],
    };
    if (stack)
      files[`${folder}/prompt-stacks/${id}.json`] = {
        schemaVersion: 1,
        id,
        items: [block("system", `${name} ${id}`)],
        ...stack,
      };
  }
  return files;
}

export async function createForge(files, options = {}) {
  const pi = await createFamily({ shepherd: null, files, ...options });
  pi.child.fallback = "The report.";
  return pi;
}
