// How time and memory grow when an input becomes ten times as large, at each step that Pi takes for a call.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { GCProfiler, getHeapStatistics } from "node:v8";
import { askPerson, type Question } from "../bindings/gate/approval.ts";
import { auditEntry } from "../bindings/gate/audit/entry.ts";
import { Grants } from "../bindings/gate/remember/grants.ts";
import { Screen } from "../bindings/gate/screen/screen.ts";
import { disk } from "../bindings/host/disk.ts";
import { lint } from "../bindings/lint/lint.ts";
import { contentOf } from "../bindings/pi/dialog/content.ts";
import type { Context, Runtime } from "../bindings/pi/runtime.ts";
import { createEngine } from "../bindings/policy/engine.ts";
import { Policy } from "../bindings/policy/policy.ts";
import { columns, median } from "./report.ts";
import { FOLDER_SIZES, type Input, SHAPES } from "./shapes.ts";
import { createWorkspace, type Workspace, writeFile } from "./workspace.ts";

const FACTOR = 10;
/** Linear growth is 10x and quadratic growth 100x. Caches and garbage add some, and a busy machine adds more. */
const MOST_GROWTH = 25;
/** Below these, a ratio is noise. */
const LEAST = { milliseconds: 2, megabytes: 2 };
const ROUNDS = 9;
const row = columns(32, 11);

type Cost = typeof LEAST;
type Steps = Record<string, () => unknown>;

const asset = (path: string) => readFileSync(new URL(`../${path}`, import.meta.url));
const engine = createEngine(async (name) => asset(`dist/${name}`));
const agent = await import(
  new URL("../node_modules/@earendil-works/pi-coding-agent/dist/index.js", import.meta.url).href
);
const REFERENCE = asset("schemas/reference.json").toString();

async function stepsFor({ call, config, output = "" }: Input, { cwd, home }: Workspace): Promise<Steps> {
  const global = typeof config === "object" ? JSON.stringify(config, null, 2) : (config ?? REFERENCE);
  const load = () => Policy.load(engine, { global }, { cwd, home, platform: process.platform, disk });
  const policy = await load();
  const request = { ...call, id: "1", origin: "agent" } as const;
  const decision = await policy.decide(request);
  const basis = decision.votes[0]?.basis;
  if (basis?.kind === "limit") {
    console.log(`The next shape is past a limit: ${basis.cause}.`);
    process.exitCode = 1;
  }

  let question: Question | undefined;
  const choose = async (asked: Question) => {
    question = asked;
    return undefined;
  };
  const person = { choose, write: async () => undefined };
  const { signal } = new AbortController();
  const approval = {
    request,
    decision,
    policy,
    person,
    signal,
    background: {},
    grants: new Grants(),
    configs: () => [],
  };
  const ruling = { allowed: true, source: "human" } as const;
  return {
    ...(config !== undefined && { load, lint: () => lint(policy) }),
    decide: () => policy.decideNow(request),
    audit: () => JSON.stringify(auditEntry({ request, decision, ruling, endsRun: false }, policy)),
    patterns: () => askPerson(approval),
    dialog: () => contentOf({ agent } as Runtime, question as Question, { cwd } as Context),
    screen: () => Screen.for(request, policy, decision)?.filter(output),
  };
}

/**
 * The least processor time of several rounds. Memory is all that the step allocates on the heap, at the median, since a
 * round in which V8 sweeps old garbage reads too low.
 */
async function costOf(step: () => unknown): Promise<Cost> {
  let least = Infinity;
  const allocated: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const collections = new GCProfiler();
    collections.start();
    const [heap, start] = [getHeapStatistics().used_heap_size, process.cpuUsage()];
    await step();
    const { user, system } = process.cpuUsage(start);
    const milliseconds = (user + system) / 1000;
    let bytes = getHeapStatistics().used_heap_size - heap;
    for (const { beforeGC, afterGC } of collections.stop().statistics)
      bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
    least = Math.min(least, milliseconds);
    allocated.push(bytes / 2 ** 20);
    if (milliseconds > 500) break;
  }
  return { milliseconds: least, megabytes: median(allocated) };
}

function growthOf(small: Cost, large: Cost, measure: keyof Cost): number {
  return large[measure] / Math.max(small[measure], LEAST[measure] / FACTOR);
}

/** Prints each shape's slowest step, and any that grows too fast. */
async function measure(root: string, wanted: RegExp): Promise<void> {
  const workspace = createWorkspace(root);
  for (const size of FOLDER_SIZES)
    for (let index = 0; index < size; index++) writeFile(join(workspace.cwd, `many/${size}/f${index}.txt`), "");
  console.log(row("shape", ["usual size", "step", "ms", "ms at 10x", "time", "memory"]));
  for (const { name, usual, make } of SHAPES.filter(({ name }) => wanted.test(name))) {
    const [few, many] = [await stepsFor(make(usual), workspace), await stepsFor(make(usual * FACTOR), workspace)];
    const rows = [];
    for (const [step, run] of Object.entries(many)) {
      const [large, small] = [await costOf(run), await costOf(few[step] as typeof run)];
      const growth = [growthOf(small, large, "milliseconds"), growthOf(small, large, "megabytes")];
      rows.push({ step, small, large, growth, isSteep: Math.max(...growth) > MOST_GROWTH });
    }
    rows.sort((a, b) => b.large.milliseconds - a.large.milliseconds);
    for (const { step, small, large, growth, isSteep } of rows.filter(({ isSteep }, index) => isSteep || index === 0)) {
      const times = [small, large].map(({ milliseconds }) => milliseconds.toFixed(2));
      console.log(
        row(name, [
          usual,
          step,
          ...times,
          ...growth.map((ratio) => `${ratio.toFixed(0)}x`),
          isSteep ? "too steep" : "",
        ]),
      );
      if (isSteep) process.exitCode = 1;
    }
  }
}

await measure(process.argv[2] as string, new RegExp(process.argv[3] ?? ""));
