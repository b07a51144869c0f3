// The next request to the provider, kept in memory for the editor, without its secrets.
import { redactedPayload } from "../roles/payload.ts";
import type { Runtime } from "../runtime.ts";

export class PayloadCapture {
  text: string | undefined;
  #capturedAt: string | undefined;
  #disarm: (() => void) | undefined;
  readonly #pi: Runtime["pi"];

  constructor({ pi }: Runtime) {
    this.#pi = pi;
  }

  get state() {
    return { isArmed: this.#disarm !== undefined, capturedAt: this.#capturedAt };
  }

  arm(): void {
    this.clear();
    this.#disarm = this.#pi.on("before_provider_request", async ({ payload }, context) => {
      const text = await redactedPayload(payload, context);
      this.clear();
      [this.text, this.#capturedAt] = [text, new Date().toISOString()];
    });
  }

  clear(): void {
    this.#disarm?.();
    [this.#disarm, this.text, this.#capturedAt] = [undefined, undefined, undefined];
  }
}
