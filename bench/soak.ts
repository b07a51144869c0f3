// Sends a million calls through a gate in a Pi session, and prints the memory in use along the way.
import { json } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import type { Job } from "./measure.ts";
import { eventFor, startSession } from "./session.ts";

const CALLS = 1_000_000;
const REPORTS = 5;

const { gate, workloads } = (await json(process.stdin)) as Omit<Job, "resultFile">;
const runner = await startSession(gate);
const calls = workloads.flatMap((workload) => workload.calls).map((call) => JSON.stringify(call));

console.log(`Memory of a session, with the gate: ${gate.name}`);
for (let made = 1; made <= CALLS; made++) {
  // No two calls are the same, so that anything kept by input or by path would grow.
  const call = JSON.parse((calls[made % calls.length] as string).replace(/\.ts\b/, `${made}.ts`));
  await runner.emitToolCall(eventFor(call));
  if (made % 1000 === 0) await setImmediate();
  if (made % (CALLS / REPORTS) !== 0) continue;
  globalThis.gc?.();
  const { heapUsed, rss } = process.memoryUsage();
  console.log(
    `  after ${String(made).padStart(7)} calls: heap ${(heapUsed / 2 ** 20).toFixed(1)} MB, resident ${(rss / 2 ** 20).toFixed(0)} MB`,
  );
}
process.exit(0);
