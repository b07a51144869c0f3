// Checks on what the reference policy makes of commands in a throwaway workspace. No command is ever run.
import { expect, test } from "vitest";
import { createWorkspace, REFERENCE } from "../support/workspace.ts";

export function referenceWorkspace() {
  const workspace = createWorkspace();
  const decide = (command) => workspace.decide(command, { global: REFERENCE });
  const actionOf = async (command) => (await decide(command)).action;
  const allows = (commands) =>
    test.for(commands)("allows %j", async (command) => expect(await actionOf(command)).toBe("allow"));
  const stops = (commands) =>
    test.for(commands)("stops %j", async (command) => expect(await actionOf(command)).not.toBe("allow"));
  return { ...workspace, decideByReference: decide, allows, stops };
}
