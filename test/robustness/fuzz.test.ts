// Generated and mutated text through `decide` and what follows it. None of it is ever run.
import fc from "fast-check";
import { expect, test } from "vitest";
import { auditEntry } from "../../bindings/gate/audit/entry.ts";
import { propose } from "../../bindings/gate/remember/patterns.ts";
import { targetsOf } from "../../bindings/gate/remember/targets.ts";
import { Screen } from "../../bindings/gate/screen/screen.ts";
import { explain } from "../../bindings/policy/explain.ts";
import { CASES } from "../cases/cases.ts";
import { runs } from "../kernel/support.ts";
import { PUNCTUATION, script } from "../shell/scripts.ts";
import { randomFrom } from "../support/random.ts";
import { createWorkspace, REFERENCE } from "../support/workspace.ts";
import { commandStarts } from "./plain-reading.ts";

const { policy, actionOf } = createWorkspace();

const DENIED = ["m9 x", "cat .env"];
const STARTS_DENIED = /^(?:m9 x|cat \.env)(?:[ \t\n;&|)]|$)/;
/** Everything else is allowed, so that no other objection can cover up a missed denial. */
const LENIENT = { permission: { "*": "allow", bash: { "*": "allow", "m9 *": "deny" }, path: { "*.env": "deny" } } };
const ODD = [
  ..."\0\x01\x1b\x7f\x85\u2028\ufeff\ufffd\ufffe\uffff",
  "\ud800",
  "\udfff",
  "😀",
  "/",
  "..",
  "?",
  "%",
  "file://",
];

const { numRuns, seed } = runs(3000);
const SCRIPTS = fc.sample(script, runs(100));
const LABELLED = CASES.flatMap(({ tool, input }) => (tool === "bash" ? input.command : []));

// Drawing a whole input from fast-check takes longer than deciding it.
const random = randomFrom(seed);
const below = (bound) => Math.floor(random() * bound);
const pick = (values) => values[below(values.length)];

const piece = () => (below(9) === 0 ? String.fromCharCode(below(0x10000)) : pick(below(4) === 0 ? ODD : PUNCTUATION));
const noise = () => Array.from({ length: below(12) }, () => (below(3) ? piece() : pick(["m1", " a", "cat "]))).join("");
const part = () => (below(5) < 3 ? pick(LABELLED) : below(2) ? pick(SCRIPTS) : noise());
const joint = () => pick(["\n", "; ", " && ", " | ", " & ", " || "]);

function mutated(text, edits) {
  if (edits === 0) return text;
  const at = below(text.length + 1);
  const inserted = piece().repeat(pick([0, 1, 1, 1, 1, 1, 1, 2, 3, 70]));
  return mutated(text.slice(0, at) + inserted + text.slice(at + pick([0, 0, 1, 2, 7])), edits - 1);
}

function drawCall() {
  if (below(20) === 0) return { tool: pick(["read", "edit", "grep"]), input: { path: noise(), glob: noise() } };
  const text = below(3) ? part() + joint() + pick(DENIED) + joint() + part() : part();
  return { tool: below(20) ? "bash" : "powershell", input: { command: mutated(text, below(4)) } };
}

const holdsDenied = (command) => commandStarts(command).some((rest) => STARTS_DENIED.test(rest));

test.each([
  ["a; m9 x", true],
  ['a "$(m9 x)"', true],
  ["if m9 x; then a; fi", true],
  ["a 'b'#; m9 x", true],
  ["a # b; m9 x", false],
  ["a '; m9 x'", false],
  ['a "; m9 x "', false],
  ["a \\; m9 x", false],
  ["a >| m9 x", false],
  ["a <<E\nm9 x\nE", false],
])("the plain reading of %j finds a denied command: %s", (command, expected) => {
  expect(holdsDenied(command)).toBe(expected);
});

test.each(["a &>& m9 x", "a &>| m9 x"])("a redirect that bash does not have is not allowed: %s", async (command) => {
  expect(await actionOf(command, { global: LENIENT })).toBe("review");
});

/** Returns the action. */
async function follow(request, policy) {
  const decision = await policy.decide(request);
  const explanation = explain(decision);
  JSON.stringify(auditEntry({ request, decision, ruling: { allowed: true, source: "policy" } }, policy));
  if (decision.action === "deny") return "deny";
  propose(targetsOf(request, decision, policy.inspector) ?? [], policy.inspector);
  Screen.for(request, policy, decision)?.filter(explanation);
  return decision.action;
}

test("no text makes the gate throw, or allow a denied command", { timeout: 60_000 + numRuns * 10 }, async () => {
  const [lenient, reference] = [await policy({ global: LENIENT }), await policy({ global: REFERENCE })];
  const faults = [];
  let withDenied = 0;
  for (let run = 0; run < numRuns && faults.length < 20; run++) {
    const request = { ...drawCall(), id: "1", origin: "agent" };
    const mustObject = request.tool === "bash" && holdsDenied(request.input.command);
    if (mustObject) withDenied++;
    const result = await follow(request, below(4) ? lenient : reference).catch((error) => error);
    if (result instanceof Error || (mustObject && result === "allow"))
      faults.push(`${result.stack ?? result}: ${JSON.stringify(request.input)}`);
  }
  expect(faults).toEqual([]);
  expect(withDenied).toBeGreaterThan(numRuns / 4);
});
