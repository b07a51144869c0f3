// The live model, thinking level and stack as the text of a profile.
import { setValue } from "../../scope/jsonc-edit.ts";
import { required } from "../result.ts";
import type { ResourceKey } from "../selector.ts";
import type { Setup } from "./apply.ts";
import { PROFILE_TYPE, type Profile, stackKeyFor } from "./schema.ts";

/** The rest of an `existing` file stays as it is written, comments included. */
export function captureProfile({ scope, id }: ResourceKey, setup: Setup, existing?: string): string {
  const { model, thinkingLevel } = setup;
  if (!model) throw new Error("There is no model to save; choose one with /model.");
  const stack = setup.promptStack === null ? null : required(stackKeyFor(scope, setup.promptStack));
  const promptStack = stack?.scope === scope ? stack.id : setup.promptStack;
  if (existing === undefined) {
    const profile: Profile = { schemaVersion: 1, type: PROFILE_TYPE, id, model, thinkingLevel, promptStack };
    return `${JSON.stringify(profile, null, 2)}\n`;
  }
  const values = { "model.provider": model.provider, "model.id": model.id, thinkingLevel, promptStack };
  return Object.entries(values).reduce((text, [path, value]) => setValue(text, path.split("."), value), existing);
}
