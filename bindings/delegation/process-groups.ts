// Pi runs each command in a process group of its own, which outlives a Pi that is killed.

const SWEEP_MILLISECONDS = 500;

/** Returns whether the group exists. */
function signalGroup(leader: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return leader > 1 && process.kill(-leader, signal);
  } catch {
    return false;
  }
}

export class ProcessGroups {
  readonly #leaders = new Set<number>();
  #sweeper: NodeJS.Timeout | undefined;

  add(leader: number): void {
    this.#leaders.add(leader);
    // The number of a group that has ended may be given to a stranger.
    this.#sweeper ??= setInterval(() => {
      for (const known of this.#leaders) if (!signalGroup(known, 0)) this.#leaders.delete(known);
    }, SWEEP_MILLISECONDS).unref();
  }

  kill(): void {
    clearInterval(this.#sweeper);
    this.#sweeper = undefined;
    for (const leader of this.#leaders) signalGroup(leader, "SIGKILL");
    this.#leaders.clear();
  }
}
