// `wicket editor`.
import { preferredPort } from "../editor/server/port.ts";
import { EditorServer } from "../editor/server/server.ts";
import { standaloneHost } from "../editor/server/standalone.ts";
import { globalForgeDir } from "../scope/forge.ts";
import type { Scope } from "../scope/locations.ts";
import { Exit, UsageError } from "./exit.ts";

export async function runEditor(scope: Scope, options: { "no-open"?: boolean | undefined }): Promise<Exit> {
  // Pi hands a command's output to the model, also when the user typed it with `!`.
  if (process.env.PI_CODING_AGENT || process.env.PI_SESSION_ID)
    throw new UsageError("Inside Pi the model would see the editor's token. Use /perm ui, or another terminal.");
  const { port, warnings } = preferredPort({ ...scope, globalDir: globalForgeDir() });
  const print = (lead: string) => process.stdout.write(`${lead}${server.secretUrl("policy")}\n`);
  const onAddressUsed = process.stdout.isTTY ? () => print("That address is used up. For another tab: ") : undefined;
  const server: EditorServer = await EditorServer.start({ ...(await standaloneHost(scope)), onAddressUsed }, port);
  const stopped = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  print("");
  if (!options["no-open"] && !(await server.openBrowser("policy"))) warnings.push("No browser could be started.");
  process.stderr.write(
    [...warnings, "Whoever has this address can change your policy. Ctrl+C stops the editor.\n"].join("\n"),
  );
  await stopped;
  await server.close();
  return Exit.Success;
}
