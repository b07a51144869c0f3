// The tool policies that hold in a session. A stack that cannot be used must not hand out the tools that it withholds.
import { type ParseError, parse } from "jsonc-parser";
import * as z from "zod/mini";
import type { Catalog } from "../catalog.ts";
import { type Profile, stackKeyFor } from "../profile/schema.ts";
import { isUsable, type Resource } from "../resource.ts";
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
function salvagedPolicy(text: string): NamePolicy {
  const errors: ParseError[] = [];
  const { data } = plainPolicy.safeParse(parse(text, errors, { allowTrailingComma: true })?.tools);
  if (data && errors.length === 0) return data;
  return POLICY_KEY.test(text) ? { deny: ["*"] } : {};
}

export function limitsOfStack(stack: Resource<Stack> | undefined): Limit[] {
  const tools = stack && (isUsable(stack) ? stack.definition.tools : salvagedPolicy(stack.text ?? ""));
  return tools && restricts(tools) ? [{ stack: formatSelector(stack.key), tools }] : [];
}

/** The profile may be broken too. */
export function limitsOfProfile({ key, text = "" }: Resource<Profile>, stacks: Catalog<Stack>): Limit[] {
  const named: unknown = parse(text)?.promptStack;
  const stackKey = typeof named === "string" ? stackKeyFor(key.scope, named).value : undefined;
  return limitsOfStack(stackKey && stacks.get(stackKey));
}
