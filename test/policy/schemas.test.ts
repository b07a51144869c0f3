import { readFileSync } from "node:fs";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { jsonSchema } from "../../bindings/policy/config/json-schema.ts";
import { createWorkspace, REFERENCE } from "../support/workspace.ts";

const { policy } = createWorkspace();
const EXAMPLE = readFileSync(new URL("../../schemas/example.jsonc", import.meta.url), "utf8");

/** The dotted name of each value that is not an object. */
function leaves(value, name = "") {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return [[name, value]];
  return Object.entries(value).flatMap(([key, inner]) => leaves(inner, name ? `${name}.${key}` : key));
}

test("the committed JSON Schema is current (npm test -- test/policy/schemas -u renews it)", async () => {
  await expect(jsonSchema()).toMatchFileSnapshot("../../schemas/wicket.schema.json");
});

test("the reference policy is strict JSON, and has no problems", async () => {
  expect(JSON.parse(REFERENCE).$schema).toBe("./wicket.schema.json");
  expect((await policy({ global: REFERENCE })).diagnostics).toEqual([]);
});

test("the reference policy allows nothing by a wildcard, and leaves the failure branches alone", async () => {
  const { rules, settings } = await policy({ global: REFERENCE });
  expect(rules.filter(({ action, pattern }) => action === "allow" && /[*?]/.test(pattern))).toEqual([]);
  expect(settings.onReviewUnavailable).toBe("ask");
});

test("the manual lists every setting", async () => {
  const manual = readFileSync(new URL("../../docs/configuration.md", import.meta.url), "utf8");
  for (const [name] of leaves((await policy()).settings)) expect(manual).toContain(`| \`${name}\` `);
});

test("the example has no problems", async () => {
  expect((await policy({ global: EXAMPLE })).diagnostics).toEqual([]);
});

test("the example shows every setting, and each switch at its default", async () => {
  const shown = new Map(leaves(parse(EXAMPLE)));
  for (const [name, value] of leaves((await policy()).settings)) {
    // Its default depends on the reviewer, so the example has it in a comment.
    if (name === "onReviewUnavailable") expect(EXAMPLE).toContain(`"${name}":`);
    else expect(shown.get(name), name).toEqual(Array.isArray(value) ? expect.any(Array) : value);
  }
});
