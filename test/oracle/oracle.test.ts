import { describe, expect, onTestFinished, test } from "vitest";
import { Role } from "../../bindings/kernel/profile-table.ts";
import { BUILT_IN } from "../../bindings/policy/read-only/catalog.ts";
import { consultOracle } from "./oracle.ts";

const count = Number(process.env.ORACLE_COMMANDS ?? 3000);
const seed = Number(process.env.FUZZ_SEED ?? 1);

/** Changes a built-in profile for the length of one test. */
function broken(name, change) {
  const profile = BUILT_IN.find(({ argv }) => argv.join(" ") === name);
  const original = { ...profile };
  onTestFinished(() => void Object.assign(profile, original));
  return Object.assign(profile, change(profile));
}

const without =
  (name) =>
  ({ options }) => ({ options: options.filter(({ names }) => !names.includes(name)) });

describe.runIf(process.platform === "linux")("the oracle", () => {
  test("sees no exempt command write, start another program or show a secret", { timeout: 0 }, async () => {
    const { findings, ...counts } = await consultOracle({ profiles: BUILT_IN, count, seed });
    console.log(counts, ...findings.map((finding) => `\n${JSON.stringify(finding)}`));
    expect(findings.length).toBe(0);
    // A command that fails on its arguments proves little.
    expect(counts.succeeded).toBeGreaterThan(count / 3);
  });

  test.for([
    ["write", "sort", "forgets -o", without("-o")],
    ["program", "awk", "takes any script", () => ({ acceptsScript: () => true })],
    ["leak", "grep", "forgets that -h hides names", without("-h")],
    ["read", "od", "takes its files for patterns", () => ({ roles: [Role.Filter] })],
  ])("finds a %s when the profile of %s %s", { timeout: 300_000 }, async ([kind, name, , change]) => {
    const { findings } = await consultOracle({ profiles: [broken(name, change)], count: 300, seed: 1 });
    expect(findings.flatMap(({ violations }) => violations)).toContainEqual(expect.stringMatching(`^${kind}:`));
  });
});
