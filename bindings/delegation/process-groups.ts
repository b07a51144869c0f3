// Pi runs each command in a session and a process group of its own, which outlive a Pi that is killed.
import { readdirSync, readFileSync } from "node:fs";

const SWEEP_MILLISECONDS = 500;

/** Returns whether the group exists. */
function signalGroup(leader: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return leader > 1 && process.kill(-leader, signal);
  } catch {
    return false;
  }
}

/** `timeout` and job control start further groups in a command's session. Only Linux says which. */
function groupsBySession(): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  const attempt = <Value>(read: () => Value) => {
    try {
      return read();
    } catch {
      return undefined;
    }
  };
  for (const pid of attempt(() => readdirSync("/proc"))?.filter(Number) ?? []) {
    const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, "latin1")) ?? "";
    const [, group, session] = /^.*\) \S \d+ (\d+) (\d+) /s.exec(stat)?.map(Number) ?? [];
    if (group && session) groups.set(session, [...(groups.get(session) ?? []), group]);
  }
  return groups;
}

export class ProcessGroups {
  readonly #leaders = new Set<number>();
  #sweeper: NodeJS.Timeout | undefined;

  add(leader: number): void {
    this.#leaders.add(leader);
    this.#sweeper ??= setInterval(() => this.#sweep(), SWEEP_MILLISECONDS).unref();
  }

  /** The number of a session that has ended may be given to a stranger. */
  #sweep(): void {
    const ended = [...this.#leaders].filter((leader) => !signalGroup(leader, 0));
    if (ended.length === 0) return;
    const groups = groupsBySession();
    for (const leader of ended) if (!groups.has(leader)) this.#leaders.delete(leader);
  }

  kill(): void {
    clearInterval(this.#sweeper);
    this.#sweeper = undefined;
    if (this.#leaders.size === 0) return;
    const groups = groupsBySession();
    for (const leader of this.#leaders)
      for (const group of new Set([leader, ...(groups.get(leader) ?? [])])) signalGroup(group, "SIGKILL");
    this.#leaders.clear();
  }
}
