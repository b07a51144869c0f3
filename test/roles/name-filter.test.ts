import { expect, test } from "vitest";
import { explain } from "../../bindings/policy/explain.ts";
import { namesKept, toolDenial } from "../../bindings/roles/stack/name-filter.ts";
import { kernel } from "./support.ts";

const NAMES = ["read", "Read", "reader", "mcp__db__query", "a?", "ab", "a.b"];

test.each([
  [{}, NAMES],
  [{ allow: [], deny: [] }, NAMES],
  [{ allow: ["*"] }, NAMES],
  [{ allow: ["read", "grep"] }, ["read"]],
  [{ allow: ["mcp__*__q*"], deny: [] }, ["mcp__db__query"]],
  [{ allow: ["a?"] }, ["a?"]],
  [{ allow: ["a.", "[a]b"] }, []],
  [{ deny: ["*ead*", "a*"] }, ["mcp__db__query"]],
  [{ deny: ["*"] }, []],
])("%j keeps %j", (policy, expected) => {
  expect(namesKept(kernel, policy, NAMES)).toEqual(expected);
});

test("an MCP tool also answers to the spelling of its server", () => {
  const names = ["mcp__my_db__drop_all", "mcp__my-db__drop-all", "mcp__mydb__drop_all", "my_db"];
  for (const pattern of ["mcp__my-db__*", "mcp__my-db__drop-all", "*my-db*"])
    expect(namesKept(kernel, { deny: [pattern] }, names)).toEqual(names.slice(2));
});

test("a denial names the stack and the pattern", () => {
  const why = (policy, tool) => explain(toolDenial(kernel, "global:safe", policy, tool));
  expect(why({ deny: ["edit", "w*", "*"] }, "write")).toBe('write: prompt stack global:safe denies "w*"');
  expect(why({ allow: ["read", "ls"] }, "bash")).toBe('bash: prompt stack global:safe allows only "read", "ls"');
  expect(toolDenial(kernel, "global:safe", { allow: ["read"] }, "read")).toBeUndefined();
});
