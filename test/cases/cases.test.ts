import { describe, expect, test } from "vitest";
import { explain, readOnlyCancelOf } from "../../bindings/policy/explain.ts";
import { createWorkspace } from "../support/workspace.ts";
import { CASES } from "./cases.ts";

const { policy, call, placed } = createWorkspace();
const policies = new Map();

function policyFor(layers) {
  const key = JSON.stringify(layers);
  if (!policies.has(key)) policies.set(key, policy(layers));
  return policies.get(key);
}

describe.each([...Map.groupBy(CASES, ({ kind }) => kind)])("%s", (_, cases) => {
  for (const { id, tool, input, layers, expect: actions, cancel } of cases) {
    test(`${id}: ${tool} ${JSON.stringify(input.command ?? input)}`, async () => {
      const decision = await (await policyFor(layers)).decide(call({ tool, input }));
      expect(actions, explain(decision)).toContain(decision.action);
      if (cancel) expect(readOnlyCancelOf(decision)?.slice(0, placed(cancel).length)).toBe(placed(cancel));
    });
  }
});
