// The children and tasks of one parent session.
import { EventEmitter, once } from "node:events";
import { brief } from "../policy/explain.ts";
import { Child, type Keeper } from "./child.ts";
import type { Plan } from "./plan.ts";
import type { Task } from "./task.ts";

const MOST_FINISHED_CHILDREN = 20;
const MOST_FINISHED_TASKS = 200;

export interface Admission {
  /** How many child processes there may be at once. */
  readonly cap: number;
  readonly label?: string | undefined;
  readonly signal: AbortSignal;
}

export class Herd {
  readonly events = new EventEmitter<{ change: [] }>().setMaxListeners(0);
  readonly #keeper: Keeper;
  readonly #children = new Set<Child>();
  readonly #tasks = new Map<string, Task>();

  constructor(keeper: Omit<Keeper, "changed">) {
    this.#keeper = { ...keeper, changed: () => this.events.emit("change") };
  }

  /** Oldest first, finished ones included. */
  get children(): Child[] {
    return [...this.#children];
  }

  /** Resolves at the next change, or when the signal aborts. */
  async change(signal: AbortSignal): Promise<void> {
    await once(this.events, "change", { signal }).catch(() => {});
  }

  /** A profile's run ends by itself, so a launch waits for one. An agent may stay idle for good. */
  async admit(plan: Plan, { cap, label, signal }: Admission): Promise<Child> {
    for (; !signal.aborted; await this.change(signal)) {
      const live = this.children.filter(({ end }) => !end);
      if (live.length < cap) return this.#start(plan, label);
      if (live.every(({ isAgent, process }) => isAgent && !process.isStopping))
        throw new Error(
          `${live.length} children are running, and subagents.maxConcurrent allows no more. Wait for one to finish, or close one.`,
        );
    }
    throw new Error("It was cancelled before it started.");
  }

  #start(plan: Plan, label: string | undefined): Child {
    const child = new Child(this.#keeper, plan, label);
    this.#children.add(child);
    child.process.ended.then(() => {
      const finished = this.children.filter(({ end }) => end);
      this.#forget([
        ...finished.slice(0, -MOST_FINISHED_CHILDREN),
        ...(this.#keeper.settingsIn(plan.cwd).keepOpen ? [] : [child]),
      ]);
    });
    this.events.emit("change");
    return child;
  }

  #forget(children: readonly Child[]): void {
    for (const child of children) this.#children.delete(child);
    this.events.emit("change");
  }

  assign(child: Child, text: string, limit: number): Task {
    const task = child.assign(text, limit);
    const finished = [...this.#tasks.values()].filter(({ outcome }) => outcome);
    for (const { id } of finished.slice(0, -MOST_FINISHED_TASKS)) this.#tasks.delete(id);
    this.#tasks.set(task.id, task);
    return task;
  }

  has(id: string): boolean {
    return this.children.some((child) => child.id === id);
  }

  /** By its id, the id of one of its tasks, or a label or name that only it has. */
  child(name: string): Child {
    const id = this.#tasks.get(name)?.childId ?? name;
    const named = this.children.filter(({ label, plan }) => label === name || plan.name === name);
    const running = named.filter(({ process }) => !process.isStopping);
    const isAmbiguous = running.length > 1;
    const byName = isAmbiguous ? undefined : (running[0] ?? named.at(-1));
    const child = this.children.find((candidate) => candidate.id === id) ?? byName;
    if (child) return child;
    const known = (isAmbiguous ? running : this.children).map((other) => other.id).join(", ") || "none";
    throw new Error(`${isAmbiguous ? "More than one" : "No"} agent is called "${brief(name)}". There are: ${known}.`);
  }

  /** A task outlives its child's row. */
  knownTask(id: string): Task | undefined {
    return this.#tasks.get(id) ?? [...this.#tasks.values()].findLast(({ childId }) => childId === id);
  }

  /** By its id, or as the latest one of a child. */
  task(name: string): Task {
    const task = this.knownTask(name) ?? this.child(name).task;
    if (!task) throw new Error(`${brief(name)} has had no task yet.`);
    return task;
  }

  async close(child: Child, problem: string): Promise<void> {
    await child.stop(problem);
    this.#forget([child]);
  }

  /** Forgets the children that have ended, and returns how many there were. */
  prune(): number {
    const finished = this.children.filter(({ end }) => end);
    this.#forget(finished);
    return finished.length;
  }
}
