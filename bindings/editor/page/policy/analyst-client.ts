// The page's side of the worker.
import type { Backend } from "./backend.ts";
import type { Jobs, Setup } from "./worker.ts";

type ResultOf<Job extends keyof Jobs> = Awaited<ReturnType<Jobs[Job]>>;

export class AnalystClient {
  readonly #worker: Worker;
  readonly #newest = new Map<keyof Jobs, unknown>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor({ worker, assets, api }: Backend) {
    this.#worker = worker;
    worker.postMessage([assets, api?.token] satisfies Setup);
  }

  /** Jobs run one at a time. One that a newer job of its kind has overtaken is skipped, and gives undefined. */
  run<Job extends keyof Jobs>(job: Job, ...args: Parameters<Jobs[Job]>): Promise<ResultOf<Job> | undefined> {
    this.#newest.set(job, args);
    const result = this.#queue.then(() => (this.#newest.get(job) === args ? this.#send<Job>(job, args) : undefined));
    this.#queue = result.catch(() => {});
    return result;
  }

  #send<Job extends keyof Jobs>(job: Job, args: unknown[]): Promise<ResultOf<Job>> {
    return new Promise((resolve, reject) => {
      this.#worker.onmessage = ({ data }) => ("error" in data ? reject(new Error(data.error)) : resolve(data.value));
      this.#worker.onerror = () => reject(new Error("The worker that decides past calls has failed."));
      this.#worker.postMessage([job, args]);
    });
  }
}
