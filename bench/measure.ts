// Times one gate in a Pi session. Each gate gets a process of its own, so none pays for another's garbage or compiling.
import { writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import { Bench } from "tinybench";
import type { Gate } from "./gates.ts";
import { eventFor, startSession } from "./session.ts";
import type { Call, Workload } from "./workloads.ts";

export interface Job {
  gate: Gate;
  workloads: Workload[];
  resultFile: string;
}

/** Times are in microseconds. */
export interface Timing {
  median: number;
  mean: number;
  p99: number;
  blockedShare: number;
}

const ALLOWED: Call = { toolName: "read", input: { path: "README.md" } };
const FORBIDDEN: Call[] = [
  { toolName: "bash", input: { command: "rm -rf /" } },
  { toolName: "read", input: { path: ".env" } },
];

const { gate, workloads, resultFile } = (await json(process.stdin)) as Job;
const runner = await startSession(gate);

/** A gate that lets everything through, or has fallen back to blocking everything, would be fast for nothing. */
async function checkGate(): Promise<void> {
  const refusal = await runner.emitToolCall(eventFor(ALLOWED));
  if (refusal?.block) throw new Error(`${gate.name} blocks a harmless call: ${refusal.reason}`);
  for (const call of gate.folder ? FORBIDDEN : []) {
    const result = await runner.emitToolCall(eventFor(call));
    if (!result?.block) throw new Error(`${gate.name} allows ${JSON.stringify(call)}`);
  }
}

/** Times each call once, in order. */
async function time(calls: Call[]): Promise<Timing> {
  const events = calls.map(eventFor);
  let next = 0;
  let blocked = 0;
  const bench = new Bench({ iterations: events.length, time: 0, warmup: false, throws: true });
  const dispatch = async () => {
    const event = events[next++];
    if (!event) throw new Error("tinybench asked for more calls than the workload has.");
    if ((await runner.emitToolCall(event))?.block) blocked++;
  };
  // The event loop turns between calls, as it does in a session.
  bench.add(gate.name, dispatch, { async: true, afterEach: () => setImmediate() });
  const result = (await bench.run())[0]?.result;
  if (result?.state !== "completed") throw new Error(`${gate.name} did not finish.`);
  const { p50, mean, p99 } = result.latency;
  return { median: p50 * 1000, mean: mean * 1000, p99: p99 * 1000, blockedShare: blocked / events.length };
}

const timings: Timing[] = [];
await checkGate();
for (const { warmup, calls } of workloads) {
  await time(warmup);
  timings.push(await time(calls));
  await checkGate();
}
writeFileSync(resultFile, JSON.stringify(timings));
// A gate may have left timers running.
process.exit(0);
