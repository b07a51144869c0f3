// A stack's allow or deny list for tools or skills, matched by the kernel.
import { FLAGS, GlobSet } from "../../kernel/glob-set.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { type Decision, vote } from "../../policy/decision.ts";
import type { NamePolicy } from "./schema.ts";

/** Only `*` is special here, so `?` becomes a character that the kernel matches as itself. */
function literal(text: string): string {
  return text.replaceAll("?", FLAGS);
}

/** The first pattern that each name matches. */
export function matchNames(
  kernel: Kernel,
  patterns: readonly string[],
  names: readonly string[],
): (string | undefined)[] {
  const globs = new GlobSet(kernel);
  try {
    for (const [index, pattern] of patterns.entries()) globs.add(literal(pattern), 0, patterns.length - 1 - index);
    return names.map((name) => patterns[patterns.length - 1 - globs.match(literal(name)).best(0)]);
  } finally {
    globs.release();
  }
}

export function restricts({ allow = [], deny = [] }: NamePolicy = {}): boolean {
  return deny.length > 0 || (allow.length > 0 && !allow.includes("*"));
}

export function namesKept(kernel: Kernel, policy: NamePolicy | undefined, names: readonly string[]): string[] {
  if (!restricts(policy)) return [...names];
  const { allow = [], deny = [] } = policy ?? {};
  const isDenyList = deny.length > 0;
  const matches = matchNames(kernel, isDenyList ? deny : allow, names);
  return names.filter((_, index) => (matches[index] === undefined) === isDenyList);
}

/** The denial of a tool that a stack excludes. A stack never allows anything, so otherwise it has no decision. */
export function toolDenial(kernel: Kernel, stack: string, policy: NamePolicy, tool: string): Decision | undefined {
  if (namesKept(kernel, policy, [tool]).length > 0) return undefined;
  const [pattern] = matchNames(kernel, policy.deny ?? [], [tool]);
  const cause =
    pattern === undefined
      ? ({ list: "allow", patterns: policy.allow ?? [] } as const)
      : ({ list: "deny", patterns: [pattern] } as const);
  const verdict = { action: "deny", basis: { kind: "stack", stack, ...cause } } as const;
  return { action: "deny", adjustment: undefined, votes: [vote("tool", tool, verdict)] };
}
