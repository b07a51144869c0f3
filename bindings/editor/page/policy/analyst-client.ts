// The page's side of the worker.
import type { Backend } from "./backend.ts";
import type { Jobs, Order, Setup } from "./worker.ts";

type ResultOf<Job extends keyof Jobs> = Awaited<ReturnType<Jobs[Job]>>;

export class AnalystClient {
  readonly #worker: Worker;
  #queue: Promise<unknown> = Promise.resolve();

  constructor({ worker, assets, api }: Backend) {
    this.#worker = worker;
    worker.postMessage([assets, api?.token] satisfies Setup);
  }

  /** Jobs run one at a time. */
  run<Job extends keyof Jobs>(signal: AbortSignal, job: Job, ...args: Parameters<Jobs[Job]>): Promise<ResultOf<Job>> {
    const result = this.#queue.then(() => this.#send<ResultOf<Job>>(signal, [job, args]));
    this.#queue = result.catch(() => {});
    return result;
  }

  #send<Result>(signal: AbortSignal, order: Order): Promise<Result> {
    const worker = this.#worker;
    const stop = () => worker.postMessage("stop" satisfies Order);
    signal.throwIfAborted();
    signal.addEventListener("abort", stop);
    return new Promise<Result>((resolve, reject) => {
      worker.onmessage = ({ data }) => ("error" in data ? reject(new Error(data.error)) : resolve(data.value));
      worker.onerror = () => reject(new Error("The worker that decides past calls has failed."));
      worker.postMessage(order);
    }).finally(() => signal.removeEventListener("abort", stop));
  }
}
