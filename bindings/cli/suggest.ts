// `wicket suggest`.
import { createInterface } from "node:readline";
import { withRules } from "../gate/remember/saved-rules.ts";
import { describeOffer, describeSuggestions } from "../history/describe.ts";
import { isFrom } from "../history/history.ts";
import { gatherNeeds } from "../history/needs.ts";
import { type Destination, fragmentOf, type Suggestion, suggest } from "../history/suggest.ts";
import { readWorkspace } from "../host/workspace.ts";
import { counted, visible } from "../policy/explain.ts";
import { saveFile, textIfRead } from "../scope/files.ts";
import { requireContained } from "../scope/forge.ts";
import { globalConfigPath, projectConfigPath, type Scope } from "../scope/locations.ts";
import { printNotes, untrustedNote } from "./configs.ts";
import { Exit, UsageError } from "./exit.ts";
import { openHistory, policiesOf, policyIn, topOf, withProgress } from "./history.ts";

interface Options {
  readonly json?: boolean | undefined;
  readonly top?: string | undefined;
  readonly project?: boolean | undefined;
  readonly apply?: boolean | undefined;
}

/** Each rule is saved at its yes, so that stopping half way loses none. */
async function offer(rules: readonly Suggestion[], file: string, original: string | undefined): Promise<void> {
  const input = createInterface({ input: process.stdin, terminal: false });
  const answers = input[Symbol.asyncIterator]();
  let text = original;
  let added = 0;
  try {
    for (const rule of rules) {
      process.stdout.write(`\n${describeOffer(rule)}\nAllow it? [y/N/q] `);
      const answer = ((await answers.next()).value ?? "q").trim();
      if (/^q(?:uit)?$/i.test(answer)) break;
      if (!/^y(?:es)?$/i.test(answer)) continue;
      const edited = withRules(text ?? "", [rule]);
      saveFile(file, text, edited);
      text = edited;
      added++;
    }
  } finally {
    input.close();
    process.stdout.write(`\nAdded ${counted(added, "rule")} to ${visible(file)}.\n`);
  }
}

export async function runSuggest(scope: Scope, paths: readonly string[], options: Options): Promise<Exit> {
  const { json, project, apply } = options;
  const top = topOf(options.top);
  if (apply && (json || paths.includes("-")))
    throw new UsageError("--apply asks about each rule, so it goes with neither --json nor - as a file.");
  if (project && untrustedNote(scope))
    throw new UsageError("This project has a config, so --project needs --trust-project.");
  const layer = project ? "project" : "global";
  const file = project ? projectConfigPath(scope.cwd) : globalConfigPath(scope.agentDir);
  if (project && apply) requireContained(scope.cwd, file);

  const history = openHistory(scope, paths, project ? isFrom(scope.cwd) : undefined);
  const workspace = readWorkspace(scope);
  const policies = policiesOf(workspace);
  const policy = await policies();
  printNotes(scope, workspace, policy);
  if (policy.isBroken) throw new Error("A config has errors. Fix them first.");

  const config = workspace.configs[layer];
  const text = textIfRead(config);
  const destination: Destination = {
    layer,
    text: text ?? "",
    policyWith: (text, origin) =>
      policyIn({ ...workspace, configs: { ...workspace.configs, [layer]: { file, text } } }, origin),
  };
  const found = await suggest(await gatherNeeds(withProgress(history), policies), policy, destination, top);
  process.stdout.write(`${json ? JSON.stringify(fragmentOf(found.rules), null, 2) : describeSuggestions(found)}\n`);
  if (found.rules.length === 0 || json) return Exit.Success;
  if (apply) await offer(found.rules, file, text);
  else process.stdout.write("Nothing was changed. --apply asks about each rule, and --json prints them as a config.\n");
  return Exit.Success;
}
