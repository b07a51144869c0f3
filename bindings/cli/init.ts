// `wicket init`.
import { writeReferencePolicy } from "../host/reference-policy.ts";
import { visible } from "../policy/explain.ts";
import { globalConfigPath, type Scope } from "../scope/locations.ts";
import { Exit } from "./exit.ts";

export function init({ agentDir }: Scope): Exit {
  const file = globalConfigPath(agentDir);
  if (!writeReferencePolicy(file)) {
    process.stderr.write(`${visible(file)} exists already, and was left as it is.\n`);
    return Exit.Negative;
  }
  process.stdout.write(`Wrote the reference policy to ${visible(file)}.\n`);
  return Exit.Success;
}
