// A Pi session in this process, with one gate loaded as Pi loads any package.
import { createAgentSession, DefaultResourceLoader, getAgentDir } from "@earendil-works/pi-coding-agent";
import type { Gate } from "./gates.ts";
import type { Call } from "./workloads.ts";

let callsMade = 0;

export async function startSession(gate: Gate) {
  const resourceLoader = new DefaultResourceLoader({
    cwd: process.cwd(),
    agentDir: getAgentDir(),
    noExtensions: true,
    additionalExtensionPaths: gate.folder ? [gate.folder] : [],
  });
  await resourceLoader.reload();
  const { extensions, errors } = resourceLoader.getExtensions();
  if (extensions.length !== (gate.folder ? 1 : 0))
    throw new Error(`${gate.name} did not load: ${JSON.stringify(errors)}`);
  const tools = ["bash", "read", "write", "edit", "grep", "find", "ls"];
  const { session } = await createAgentSession({ resourceLoader, tools });
  await session.bindExtensions({
    mode: "print",
    onError: ({ event, error }) => {
      throw new Error(`${gate.name} failed in ${event}: ${error}`);
    },
  });
  return session.extensionRunner;
}

/** Dispatching an event only asks the gate; nothing here can execute a tool. */
export function eventFor(call: Call) {
  return { type: "tool_call" as const, toolCallId: `call-${callsMade++}`, ...call };
}
