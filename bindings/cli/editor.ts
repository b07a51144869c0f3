// `wicket editor`.
import { existsSync } from "node:fs";
import type { PolicyHost } from "../editor/server/policy-routes.ts";
import { EditorServer } from "../editor/server/server.ts";
import { readWorkspace, saveConfig } from "../host/workspace.ts";
import { projectConfigPath, type Scope } from "../scope/locations.ts";
import { Exit, UsageError } from "./exit.ts";

const UNTRUSTED = "This project's files are not loaded without --trust-project.";

/** A config that the user creates here needs no flag. */
function policyHost(scope: Scope): PolicyHost {
  let { trusted } = scope;
  return {
    agentDir: scope.agentDir,
    read: () => ({
      ...readWorkspace({ ...scope, trusted }),
      projectLock: !trusted && existsSync(projectConfigPath(scope.cwd)) ? UNTRUSTED : undefined,
    }),
    save(layer, { before, text }) {
      saveConfig(scope, layer, before, text);
      trusted ||= layer === "project";
    },
  };
}

export async function runEditor(scope: Scope, options: { "no-open"?: boolean | undefined }): Promise<Exit> {
  // Pi hands a command's output to the model, also when the user typed it with `!`.
  if (process.env.PI_CODING_AGENT)
    throw new UsageError("Inside Pi the model would see the editor's token. Use /perm ui, or another terminal.");
  const server = await EditorServer.start({ policy: policyHost(scope) });
  const stopped = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  process.stdout.write(`${server.secretUrl("policy")}\n`);
  const hasFailed = !options["no-open"] && !(await server.openBrowser("policy"));
  process.stderr.write(
    `${hasFailed ? "No browser could be started. " : ""}Whoever has this address can change your policy. Ctrl+C stops the editor.\n`,
  );
  await stopped;
  await server.close();
  return Exit.Success;
}
