// The worker's entry: its first message sets the analyst up, and each later one is a job.
import { Analyst } from "./analyst.ts";

export type Jobs = Pick<Analyst, "read" | "impact" | "suggestions">;
export type Setup = ConstructorParameters<typeof Analyst>;

self.onmessage = (first: MessageEvent<Setup>) => {
  const analyst = new Analyst(...first.data);
  self.onmessage = async ({ data: [job, args] }: MessageEvent<[keyof Jobs, unknown[]]>) => {
    try {
      postMessage({ value: await Reflect.apply(analyst[job], analyst, args) });
    } catch (error) {
      postMessage({ error: (error as Error).message });
    }
  };
};
