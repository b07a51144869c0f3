// How much `wicket suggest` learns from the first half of a corpus, and how fast `wicket replay` reads. Nothing is run
// but the `wicket` command.
import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { CLI } from "../test/support/setup.mjs";
import { columns, MACHINE } from "./report.ts";
import { type Call, createWorkloads } from "./workloads.ts";
import { createWorkspace, inTemporaryFolder, node, type Workspace, writeFile } from "./workspace.ts";

const USAGE = `Usage: npm run bench:history -- [--corpus FILE]
  --corpus FILE  use the commands in FILE, one {"source": ..., "command": ...} a line, instead of generated ones`;

const REPORT_MEMORY = `data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))`;
const SIZES = [100_000, 1_000_000];
const row = columns(34, 16, "  ");

const asLines = (calls: readonly Call[]) =>
  calls.map(({ toolName, input }) => `${JSON.stringify({ tool: toolName, input })}\n`).join("");
const firstHalf = (calls: readonly Call[]) => calls.slice(0, calls.length >> 1);
const secondHalf = (calls: readonly Call[]) => calls.slice(calls.length >> 1);

function wicket(workspace: Workspace, args: string[], input = "") {
  const { stdout, stderr } = node(workspace, ["--import", REPORT_MEMORY, CLI, ...args], input);
  return { stdout, peakMegabytes: Number(stderr.trim().split("\n").at(-1)) / 1024 };
}

function resetPolicy(workspace: Workspace): void {
  rmSync(workspace.agentDir, { recursive: true, force: true });
  wicket(workspace, ["init"]);
}

/** How many of the later calls are allowed, and denied, once every suggestion from the earlier ones has had a yes. */
function learn(workspace: Workspace, earlier: readonly Call[], later: readonly Call[]) {
  const file = join(workspace.home, "earlier.jsonl");
  const actions = () => JSON.parse(wicket(workspace, ["replay", "--json", "-"], asLines(later)).stdout).actions;
  resetPolicy(workspace);
  const before = actions().allow;
  writeFile(file, asLines(earlier));
  wicket(workspace, ["suggest", "--top", "10", "--apply", file], "y\n".repeat(10));
  const { allow, deny } = actions();
  return { calls: later.length, before, allow, deny };
}

function printShares(name: string, results: readonly ReturnType<typeof learn>[]): void {
  const sum = (field: keyof (typeof results)[number]) => results.reduce((total, result) => total + result[field], 0);
  const shares = (["before", "allow", "deny"] as const).map(
    (field) => `${((100 * sum(field)) / sum("calls")).toFixed(1)}%`,
  );
  console.log(row(name, [sum("calls"), ...shares]));
}

function measureLearning(workspace: Workspace, sources: ReadonlyMap<string, Call[]>): void {
  console.log("Second halves, under the reference policy and ten rules suggested from the first halves");
  console.log(row("source", ["calls", "allowed before", "allowed", "denied"]));
  const results = [...sources].map(([name, calls]) => {
    const result = learn(workspace, firstHalf(calls), secondHalf(calls));
    printShares(name, [result]);
    return result;
  });
  const all = [...sources.values()];
  printShares("all, with ten rules for each", results);
  printShares("all, with ten rules in all", [learn(workspace, all.flatMap(firstHalf), all.flatMap(secondHalf))]);
}

function measureSpeed(workspace: Workspace, name: string, calls: readonly Call[]): void {
  const file = join(workspace.home, "repeated.jsonl");
  const text = asLines(calls);
  let count = 0;
  writeFile(file, "");
  for (const size of SIZES) {
    for (; count < size; count += calls.length) appendFileSync(file, text);
    const start = performance.now();
    const { peakMegabytes } = wicket(workspace, ["replay", file]);
    console.log(
      row(name, [count, Math.round((1000 * count) / (performance.now() - start)), `${peakMegabytes.toFixed(0)} MB`]),
    );
  }
}

function bySource(calls: readonly Call[], corpus: string | undefined): Map<string, Call[]> {
  const lines =
    corpus === undefined
      ? []
      : readFileSync(corpus, "utf8")
          .split("\n")
          .filter((line) => line.trim());
  const sources = new Map<string, Call[]>();
  for (const [index, call] of calls.entries()) {
    const { source = "commands" } = JSON.parse(lines[index] ?? "{}");
    if (!sources.get(source)?.push(call)) sources.set(source, [call]);
  }
  return sources;
}

function measure(root: string): void {
  const options = { corpus: { type: "string" }, help: { type: "boolean", short: "h" } } as const;
  const { corpus, help } = parseArgs({ options }).values;
  if (help) {
    console.log(USAGE);
    return;
  }
  const workspace = createWorkspace(root);
  const [commands = [], fileCalls = []] = createWorkloads(workspace, corpus).map(({ calls }) => calls);
  console.log(`Node ${process.versions.node}, ${MACHINE}\n`);
  measureLearning(workspace, bySource(commands, corpus));

  resetPolicy(workspace);
  console.log("\nwicket replay, the whole process, on the calls repeated. Each one is decided afresh.");
  console.log(row("input", ["calls", "calls a second", "peak memory"]));
  measureSpeed(workspace, "commands", commands);
  measureSpeed(workspace, "file tools", fileCalls);
}

inTemporaryFolder(measure);
