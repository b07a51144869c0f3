// The tool policies that hold in a session. A stack that cannot be used must not hand out the tools that it withholds.
import * as z from "zod/mini";
import type { Catalog } from "../catalog.ts";
import { type Profile, stackKeyFor } from "../profile/schema.ts";
import { isUsable, type Resource, readObject } from "../resource.ts";
import { formatSelector } from "../selector.ts";
import { restricts } from "./name-filter.ts";
import { type NamePolicy, namePolicySchema, type Stack } from "./schema.ts";

export const limitSchema = z.object({ stack: z.string(), tools: namePolicySchema });
export type Limit = z.output<typeof limitSchema>;

const plainPolicy = z
  .strictObject(namePolicySchema.shape)
  .check(z.refine(({ allow, deny }) => !(allow?.length && deny?.length)));
const POLICY_KEY = /["'](?:tools?|allow|deny)["']\s*:/i;

/** Where a broken file seems to have a policy but its meaning is in doubt, no tool is left. */
function salvagedPolicy({ file, text = "" }: Resource<Stack>): NamePolicy {
  const { data } = plainPolicy.safeParse(readObject({ file, text }).written?.tools);
  return data ?? (POLICY_KEY.test(text) ? { deny: ["*"] } : {});
}

export function limitsOfStack(stack: Resource<Stack> | undefined): Limit[] {
  const tools = stack && (isUsable(stack) ? stack.definition.tools : salvagedPolicy(stack));
  return tools && restricts(tools) ? [{ stack: formatSelector(stack.key), tools }] : [];
}

/** The profile may be broken too. */
export function limitsOfProfile({ key, definition, text = "" }: Resource<Profile>, stacks: Catalog<Stack>): Limit[] {
  const named = definition ? definition.promptStack : /"promptStack"\s*:\s*"([^"]*)"/.exec(text)?.[1];
  const stackKey = named ? stackKeyFor(key.scope, named).value : undefined;
  return limitsOfStack(stackKey && stacks.get(stackKey));
}
