// Notices a run that keeps being denied.
import type { Settings } from "../policy/config/schema.ts";

export class Breaker {
  isTripped = false;
  consecutive = 0;
  #calls = 0;
  /** The numbers of the denied calls within the window. */
  #denials: number[] = [];

  get recent(): number {
    return this.#denials.length;
  }

  record(allowed: boolean, { consecutiveDenials, recentDenials, windowSize }: Settings["circuitBreaker"]): void {
    this.#calls++;
    this.consecutive = allowed ? 0 : this.consecutive + 1;
    if (!allowed && recentDenials > 0) this.#denials.push(this.#calls);
    while ((this.#denials[0] ?? Infinity) <= this.#calls - windowSize) this.#denials.shift();
    if (consecutiveDenials > 0 && this.consecutive >= consecutiveDenials) this.isTripped = true;
    if (recentDenials > 0 && this.recent >= recentDenials) this.isTripped = true;
  }
}
