// The time of a decision under 100 rules and under 10,000.
import { json } from "node:stream/consumers";
import fc from "fast-check";
import { Bench } from "tinybench";
import type * as Library from "../bindings/node.ts";
import type { Job } from "./measure.ts";

const COUNTS = [100, 10_000];
const { loadPolicy }: typeof Library = await import(new URL("../dist/node.js", import.meta.url).href);
const { workloads } = (await json(process.stdin)) as Omit<Job, "resultFile">;

/** Many of them start or end as the calls do, and a fifth start with a wildcard. */
function permission(count: number) {
  const words = fc.sample(fc.stringMatching(/^[a-z]{4,9}$/), { seed: 1, numRuns: count, unbiased: true });
  const rules = (patterns: ((word: string) => string)[], parity: number) =>
    Object.fromEntries(
      words.flatMap((word, index) =>
        index % 2 === parity ? [[patterns[index % patterns.length]?.(word + index), "ask"]] : [],
      ),
    );
  return {
    bash: rules(
      [(w) => `${w} *`, (w) => `git ${w} *`, (w) => `npm run ${w}*`, (w) => `rm -rf ${w}/*`, (w) => `* --${w} *`],
      0,
    ),
    path: rules(
      [(w) => `src/${w}/*`, (w) => `src/*/${w}.ts`, (w) => `~/${w}/*`, (w) => `/srv/${w}`, (w) => `*/${w}/*`],
      1,
    ),
  };
}

const policies = [];
for (const count of COUNTS) {
  const global = JSON.stringify({ permission: permission(count) }, null, 2);
  const started = performance.now();
  const policy = await loadPolicy({ global });
  console.log(`${count} rules load in ${(performance.now() - started).toFixed(0)} ms`);
  await policy.decide({ tool: "bash", input: { command: "(true)" } });
  policies.push(policy);
}
for (const { name, calls } of workloads) {
  const bench = new Bench({ iterations: calls.length, time: 0, warmupIterations: calls.length, throws: true });
  let next = 0;
  for (const [index, policy] of policies.entries()) {
    bench.add(String(index), () => {
      const { toolName: tool, input } = calls[next++ % calls.length] as (typeof calls)[number];
      policy.decideNow({ tool, input });
    });
  }
  const [few = 0, many = 0] = bench
    .runSync()
    .map(({ result }) => (result.state === "completed" ? result.latency.mean * 1000 : Number.NaN));
  console.log(`  ${name.padEnd(24)}mean ${few.toFixed(1)} µs, then ${many.toFixed(1)} µs: ${(many / few).toFixed(1)}x`);
}
