// The worker's entry: its first message sets the analyst up, and each later one is a job, or calls the last one off.
import { Analyst } from "./analyst.ts";

export type Jobs = Pick<Analyst, "read" | "impact" | "suggestions">;
export type Setup = ConstructorParameters<typeof Analyst>;
export type Order = [job: keyof Jobs, args: unknown[]] | "stop";

self.onmessage = (first: MessageEvent<Setup>) => {
  const analyst = new Analyst(...first.data);
  let running: AbortController | undefined;
  self.onmessage = async ({ data }: MessageEvent<Order>) => {
    if (data === "stop") return running?.abort();
    running = new AbortController();
    analyst.signal = running.signal;
    try {
      postMessage({ value: await Reflect.apply(analyst[data[0]], analyst, data[1]) });
    } catch (error) {
      postMessage({ error: (error as Error).message });
    }
  };
};
