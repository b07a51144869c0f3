// Runs the generated commands that a policy exempts, and reports what they did wrong.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { disk } from "../../bindings/host/disk.ts";
import { Policy } from "../../bindings/policy/policy.ts";
import { bash, engine, REFERENCE } from "../support/workspace.ts";
import { commandsFrom } from "./commands.ts";
import { canRun, optionsOf } from "./options.ts";
import { runTraced } from "./sandbox.ts";
import { violationsOf } from "./violations.ts";
import { layOut } from "./world.ts";

const BATCH = 1000;
const KILLED = 137;

/** The reference policy, and a rule for a folder whose files have ordinary names. */
function policyFor({ cwd, home }) {
  const global = JSON.parse(REFERENCE);
  global.permission.path[`${cwd}/private/*`] = "deny";
  return Policy.load(engine, { global }, { cwd, home, platform: "linux", disk });
}

/** Up to `count` exempt commands that have not been seen. */
async function drawExempt(count, draw, policy, seen) {
  const commands = [];
  for (let tries = 0; commands.length < count && tries < 100 * BATCH; tries++) {
    const command = draw();
    if (seen.has(command) || (await policy.decide(bash(command))).action !== "allow") continue;
    seen.add(command);
    commands.push(command);
  }
  if (commands.length === 0) throw new Error("The generator has no new exempt command.");
  return commands;
}

export async function consultOracle({ profiles, count, seed }) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "wicket-oracle-")));
  const report = { ran: 0, succeeded: 0, timedOut: 0, findings: [] };
  try {
    const world = layOut(root);
    const policy = await policyFor(world);
    const draw = commandsFrom(await optionsOf(profiles.filter(canRun), world), seed);
    const seen = new Set();
    while (report.ran < count) {
      // Whatever ran before may have changed the workspace.
      rmSync(root, { recursive: true });
      layOut(root);
      for (const result of await runTraced(
        world,
        await drawExempt(Math.min(BATCH, count - report.ran), draw, policy, seen),
      )) {
        const violations = violationsOf(result, policy, world);
        if (violations.length > 0)
          report.findings.push({ command: result.command, violations: violations.slice(0, 3) });
        report.ran++;
        report.succeeded += Number(result.status === 0);
        report.timedOut += Number(result.status === KILLED);
      }
    }
    return report;
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
