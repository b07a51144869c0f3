// Races the gates through Pi's `tool_call` dispatch, one after another, on the same calls.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { VERSION } from "@earendil-works/pi-coding-agent";
import { configure, createGates, type Gate } from "./gates.ts";
import type { Job, Timing } from "./measure.ts";
import { MACHINE, median, table } from "./report.ts";
import { createLoops, createWorkloads, type Workload } from "./workloads.ts";
import { createWorkspace, inTemporaryFolder, type Workspace } from "./workspace.ts";

const USAGE = `Usage: npm run bench -- [--corpus FILE] [--rounds N] [--only GATE]... [--profile FOLDER]
  --corpus FILE     time the commands in FILE, one {"command": ...} a line, instead of generated ones
  --rounds N        let the gates take turns N times, and give the median of each figure
  --only GATE       time only this gate
  --profile FOLDER  write a CPU profile of each gate there; this slows the gates down`;

const OPTIONS = {
  corpus: { type: "string" },
  rounds: { type: "string", default: "1" },
  only: { type: "string", multiple: true },
  profile: { type: "string" },
  help: { type: "boolean", short: "h" },
} as const;

function selectGates(only: string[] | undefined): Gate[] {
  const gates = createGates();
  const names = gates.map(({ name }) => name);
  const unknown = only?.find((name) => !names.includes(name));
  if (unknown !== undefined) throw new Error(`No gate is called "${unknown}". Choose from: ${names.join(", ")}.`);
  return gates.filter(({ name }) => only?.includes(name) ?? true);
}

function measure(gate: Gate, workloads: Workload[], workspace: Workspace, profile: string | undefined): Timing[] {
  const { cwd, home, env } = workspace;
  configure(gate, workspace);
  const job: Job = { gate, workloads, resultFile: join(home, "timings.json") };
  const flags = profile
    ? ["--cpu-prof", `--cpu-prof-dir=${resolve(profile)}`, `--cpu-prof-name=${gate.name}.cpuprofile`]
    : [];
  const { status } = spawnSync(process.execPath, [...flags, fileURLToPath(new URL("measure.ts", import.meta.url))], {
    cwd,
    env,
    input: JSON.stringify(job),
    stdio: ["pipe", "inherit", "inherit"],
  });
  if (status !== 0) throw new Error(`Could not time ${gate.name}.`);
  return JSON.parse(readFileSync(job.resultFile, "utf8"));
}

function typical(timings: Timing[]): Timing {
  const of = (figure: keyof Timing) => median(timings.map((timing) => timing[figure]));
  return { median: of("median"), mean: of("mean"), p99: of("p99"), blockedShare: of("blockedShare") };
}

function race(root: string): void {
  const { corpus, rounds, only, profile, help } = parseArgs({ options: OPTIONS }).values;
  if (help) {
    console.log(USAGE);
    return;
  }
  if (!/^[1-9]\d*$/.test(rounds)) throw new Error(`--rounds takes a whole number above 0, not "${rounds}".`);
  const gates = selectGates(only);
  const workspace = createWorkspace(root);
  const workloads = [...createWorkloads(workspace, corpus), createLoops(workspace)];
  console.log(`Pi ${VERSION}, Node ${process.versions.node}, ${MACHINE}`);
  console.log("There is no UI, so a call that needs approval is blocked.\n");
  for (const { name, setup } of gates) console.log(`${name}: ${setup}`);
  const results = Array.from({ length: Number(rounds) }, () =>
    gates.map((gate) => measure(gate, workloads, workspace, profile)),
  );
  for (const [index, { name, calls, warmup }] of workloads.entries()) {
    const rows = gates.map((gate, at) => ({ gate, ...typical(results.map((round) => round[at]?.[index] as Timing)) }));
    console.log(`\n${table(`${name}: ${calls.length} calls, after ${warmup.length} others to warm up`, rows)}`);
  }
}

inTemporaryFolder(race);
