// What Wicket costs besides its decisions: start-up, memory, and the number of rules.
import { parseArgs } from "node:util";
import { CLI, PI_CLI } from "../test/support/setup.mjs";
import { configure, createGates, fromRoot, type Gate } from "./gates.ts";
import type { Probe } from "./probe.ts";
import { median } from "./report.ts";
import { createWorkloads } from "./workloads.ts";
import { createWorkspace, inTemporaryFolder, node, type Workspace } from "./workspace.ts";

const RUNS = 41;

/** Takes turns, so that a change in the machine's speed hits all alike. The first round only fills caches. */
function inTurns<Subject, Result>(subjects: Subject[], measure: (subject: Subject) => Result): Result[][] {
  const rounds = Array.from({ length: RUNS + 1 }, () => subjects.map(measure)).slice(1);
  return subjects.map((_, index) => rounds.map((round) => round[index] as Result));
}

function printBeside(names: string[], columns: [unit: string, values: number[]][]): void {
  for (const [index, name] of names.entries()) {
    const cells = columns.map(([unit, values]) => {
      const [base = 0, value = 0] = [values[0], values[index]];
      const change = index === 0 ? "" : `(${value < base ? "" : "+"}${(value - base).toFixed(0)})`;
      return `${value.toFixed(0).padStart(5)} ${unit} ${change}`.padEnd(20);
    });
    console.log(`  ${name.padEnd(24)}${cells.join("")}`.trimEnd());
  }
}

function start(workspace: Workspace, gates: Gate[]): void {
  console.log(`Pi's start to its first decision, and its peak memory with tree-sitter; median of ${RUNS}`);
  const probes = inTurns(gates, ({ folder }): Probe => {
    const extensions = [fromRoot("bench/probe.ts"), folder ?? []].flat().flatMap((path) => ["-e", path]);
    const { stderr } = node(workspace, [
      PI_CLI,
      "-p",
      "--no-session",
      "-ne",
      ...extensions,
      "--model",
      "probe/model",
      "--",
      "Go.",
    ]);
    return JSON.parse(/^probe (.*)/m.exec(stderr)?.[1] ?? "");
  });
  const column = (field: keyof Probe) => probes.map((runs) => median(runs.map((probe) => probe[field])));
  printBeside(
    gates.map(({ name }) => name),
    [
      ["ms", column("firstDecisionMs")],
      ["MB", column("peakMegabytes")],
    ],
  );
}

function command(workspace: Workspace): void {
  console.log(`The whole process, with the reference policy; median of ${RUNS}`);
  const times = inTurns(
    [
      ["-e", "0"],
      [CLI, "check", "git status"],
    ],
    (args) => node(workspace, args).milliseconds,
  );
  printBeside(["node -e 0", "wicket check"], [["ms", times.map(median)]]);
}

function script(workspace: Workspace, gate: Gate, name: string): void {
  const job = JSON.stringify({ gate, workloads: createWorkloads(workspace, undefined) });
  process.stdout.write(node(workspace, ["--expose-gc", fromRoot(`bench/${name}.ts`)], job).stdout);
}

inTemporaryFolder((root) => {
  const { positionals } = parseArgs({ allowPositionals: true });
  const workspace = createWorkspace(root);
  const gates = createGates();
  const wicket = gates.find(({ role }) => role === "wicket") as Gate;
  for (const gate of gates) configure(gate, workspace);
  const parts: Record<string, () => void> = {
    start: () => start(workspace, gates),
    command: () => command(workspace),
    rules: () => script(workspace, wicket, "rule-count"),
    soak: () => {
      for (const gate of gates.filter(({ role }) => role !== "peer")) script(workspace, gate, "soak");
    },
  };
  const unknown = positionals.find((name) => !Object.hasOwn(parts, name));
  if (unknown) throw new Error(`There is no part "${unknown}". Choose from: ${Object.keys(parts).join(", ")}.`);
  for (const name of positionals.length > 0 ? positionals : Object.keys(parts)) parts[name]?.();
});
