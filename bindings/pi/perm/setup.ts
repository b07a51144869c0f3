// `/perm setup`: chooses the reviewer, and writes the reference policy.
import { referencePolicy, withReferencePolicy } from "../../host/reference-policy.ts";
import { hasErrorIn } from "../../policy/config/source.ts";
import { visible } from "../../policy/explain.ts";
import { readText, saveFile } from "../../scope/files.ts";
import { setValue } from "../../scope/jsonc-edit.ts";
import { globalConfigPath } from "../../scope/locations.ts";
import { problemWithModel } from "../models.ts";
import { type Context, shortPath } from "../runtime.ts";
import type { Subcommand } from "./subcommand.ts";

const NO_REVIEWER = "No reviewer: ask me instead";
const UNCHANGED = "Nothing was changed.";

function modelNames({ modelRegistry }: Context): string[] {
  return modelRegistry.getAvailable().map(({ provider, id }) => `${provider}/${id}`);
}

/** Null for no reviewer, and undefined if the user backs out. */
async function chooseModel(context: Context, given: string): Promise<string | null | undefined> {
  const problem = given && problemWithModel(context, given);
  if (problem) throw new Error(`Cannot use it: ${problem}.`);
  if (given) return given;
  if (!context.hasUI) throw new Error("Name the reviewer: /perm setup provider/model-id");
  const title = "Which model should review the calls that no rule settles? A small, fast one will do.";
  const choice = await context.ui.select(title, [...modelNames(context), NO_REVIEWER]);
  return choice === NO_REVIEWER ? null : choice;
}

async function completed(text: string, context: Context): Promise<string> {
  const whole = withReferencePolicy(text);
  const detail = "It asks before risky commands and denies destructive ones. Your own settings and rules still win.";
  return whole !== text && (await context.ui.confirm("Add the reference policy to your config?", detail))
    ? whole
    : text;
}

export const setup: Subcommand = {
  description: "Choose a reviewer and a starting policy",
  complete: (_, context) => modelNames(context).map((value) => ({ value })),
  async run(session, context, argument) {
    const file = globalConfigPath(session.runtime.agent.getAgentDir());
    const { diagnostics } = await session.requirePolicy(context);
    const existing = readText(file);
    if ((existing && "error" in existing) || hasErrorIn(file, diagnostics)) {
      throw new Error(`${file} has errors, which /perm status lists. Fix them first.`);
    }
    const model = await chooseModel(context, argument.trim());
    if (model === undefined) return UNCHANGED;
    const text = existing ? await completed(existing.text, context) : referencePolicy();
    saveFile(file, existing?.text, setValue(text, ["reviewer", "model"], model));
    await session.refresh(context);
    const reviewer =
      model === null ? "You decide what no rule settles." : `${visible(model)} reviews what no rule settles.`;
    return `${existing ? "Updated" : "Wrote the reference policy to"} ${shortPath(context, file)}.\n${reviewer}`;
  },
};
