// A stack's allow or deny list for tools or skills, matched by the kernel.
import { FLAGS, GlobSet } from "../../kernel/glob-set.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { type Decision, vote } from "../../policy/decision.ts";
import type { NamePolicy } from "./schema.ts";

/** The kernel's lanes. */
const [ANY_NAME, MCP_NAME] = [0, 1];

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
    for (const [index, pattern] of patterns.entries()) {
      const rank = patterns.length - 1 - index;
      for (const lane of [ANY_NAME, MCP_NAME]) globs.add(literal(pattern), lane, rank);
      // People write a server's name as their mcp.json has it, and Pi turns its `-` and `.` into `_`.
      globs.add(literal(pattern.replace(/[-.]/g, "_")), MCP_NAME, rank);
    }
    return names.map((name) => {
      const rank = globs.match(literal(name)).best(name.startsWith("mcp__") ? MCP_NAME : ANY_NAME);
      return patterns[patterns.length - 1 - rank];
    });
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
