// One child agent, from its start to its end: its process, its task, and the messages between it and its parent.
import type { MessageEndEvent } from "@earendil-works/pi-coding-agent";
import type { Entry } from "../gate/review/transcript.ts";
import {
  CHILD_TOOLS,
  describeLetter,
  doneSchema,
  type Letter,
  reminderPrompt,
  taskPrompt,
  toParentSchema,
  unreadNotice,
} from "./child-tools.ts";
import { type Fieldnotes, slugOf } from "./fieldnotes.ts";
import { type Delivery, type Installation, PiProcess } from "./pi-process.ts";
import type { Plan } from "./plan.ts";
import type { Judge, OwnToolAnswer } from "./protocol.ts";
import { MINUTE, type Settings } from "./settings.ts";
import { after, newId, type Outcome, type Question, Task } from "./task.ts";
import { retained, Transcript } from "./transcript.ts";

type Message = MessageEndEvent["message"];

/** Each one stays in the parent's conversation. */
const MOST_UNPROMPTED_LETTERS = 20;

/** The parent's gate, as it judges one child. */
export interface ChildGate extends Judge {
  /** Why the circuit breaker has tripped, if it has. */
  readonly tripped: string | undefined;
  /** Takes note of a message, and gives its parts with who wrote each. */
  hear(message: Message): Entry[];
  endTurn(): void;
  close(): void;
}

/** What a child needs of the parent's session. */
export interface Keeper {
  readonly installation: Installation;
  readonly notes: Fieldnotes;
  gateFor(child: Child): ChildGate;
  settingsIn(directory: string): Settings;
  deliver(child: Child, letter: Letter): void;
  remind(child: Child, task: Task, question: Question): void;
  changed(): void;
}

export class Child {
  readonly id: string;
  readonly label: string | undefined;
  readonly plan: Plan;
  readonly transcript = new Transcript();
  readonly startedAt = Date.now();
  readonly process: PiProcess;
  /** Set once its process is gone. */
  end: { readonly at: number; readonly cause: string } | undefined;
  /** The latest one. */
  task: Task | undefined;
  readonly #keeper: Keeper;
  readonly #gate: ChildGate;
  #isReady = false;
  #isBusy = false;
  /** Prompts that were sent and have yet to show in its conversation. */
  #unread = 0;
  #wasReminded = false;
  #lettersSincePrompt = 0;
  #strayLimit: NodeJS.Timeout | undefined;
  /** Why its latest reply broke off. */
  #replyProblem: string | undefined;
  /** Other calls of the same reply may still be running, so `shepherd_done` takes effect when the turn ends. */
  #declared: Outcome | undefined;
  /** What it has given `shepherd_done`, in case the task ends some other way. */
  #summary = "";

  constructor(keeper: Keeper, plan: Plan, label?: string) {
    this.id = newId(slugOf(plan.name));
    this.label = label;
    this.plan = plan;
    this.#keeper = keeper;
    this.#gate = keeper.gateFor(this);
    this.process = new PiProcess(keeper.installation, plan, {
      hello: () => ({ plan, ownTools: this.isAgent ? CHILD_TOOLS : [] }),
      call: (event) => this.#gate.call(event),
      result: (event) => this.#gate.result(event),
      ownTool: ({ name, input }) => this.#answer(name, input),
      said: (text) => this.transcript.stream(text),
      message: (message) => this.#hear(message),
      turnEnded: () => this.#endTurn(),
      settled: () => this.#settle(),
    });
    this.process.ready.then((isReady) => {
      this.#isReady = isReady;
      keeper.changed();
    });
    this.process.ended.then((cause) => {
      this.end = { at: Date.now(), cause: retained(cause) };
      this.#gate.close();
      this.task?.stop("failed", this.end.cause);
      keeper.changed();
    });
  }

  /** A Markdown agent can take tasks and messages. A profile runs once. */
  get isAgent(): boolean {
    return this.plan.prompt.kind === "agent";
  }

  get openTask(): Task | undefined {
    return this.task?.outcome ? undefined : this.task;
  }

  get #report(): string {
    return this.#summary || this.transcript.lastWords;
  }

  get state() {
    if (this.process.isStopping) return this.task?.outcome?.status ?? "exited";
    if (!this.#isReady) return "starting";
    if (this.openTask?.question) return "waiting";
    return this.openTask || this.#isBusy ? "working" : "idle";
  }

  /** `limit` is in milliseconds. */
  assign(text: string, limit: number): Task {
    this.#requireRunning();
    if (this.openTask)
      throw new Error(`${this.id} is still on ${this.openTask.id}. Wait for it, or spawn another agent.`);
    const { notes } = this.#keeper;
    const task = new Task(
      this.id,
      limit,
      () => this.#report,
      async (outcome) => {
        await this.#retire(outcome);
        if (note) notes.close(note, outcome);
        this.#keeper.changed();
      },
    );
    const note = notes.open({ id: task.id, plan: this.plan, text });
    this.task = task;
    this.#wasReminded = false;
    this.#summary = "";
    this.transcript.beginTask();
    this.#prompt(this.isAgent ? taskPrompt(task.id, text, note) : text);
    return task;
  }

  /** Sends the child a message of its parent's, and returns that message's id. */
  tell(fields: Omit<Letter, "id">): string {
    this.#requireRunning();
    if (!this.isAgent) throw new Error(`${this.id} is a profile's run, and takes no messages.`);
    const letter = this.#post("parent", fields);
    this.#wasReminded = false;
    this.#prompt(describeLetter("the parent agent", letter), letter.delivery);
    return letter.id;
  }

  /** Cancels its task and ends its process. */
  async stop(problem: string): Promise<void> {
    this.task?.stop("cancelled", problem);
    await this.#halt();
    await this.task?.done;
  }

  #halt(): Promise<unknown> {
    this.#gate.close();
    return this.process.stop();
  }

  /** Only a child that ended its task itself is known to have stopped working. */
  async #retire({ problem }: Outcome): Promise<void> {
    const { keepOpen, stayOpen } = this.#keeper.settingsIn(this.plan.cwd);
    const staysOpen = this.isAgent && keepOpen && stayOpen;
    if (staysOpen && problem === undefined) this.#limitStrayWork();
    else await this.#halt();
  }

  /** A message can set a child to work that has no task, and so no clock. */
  #limitStrayWork(): void {
    clearTimeout(this.#strayLimit);
    if (!this.#isBusy || this.openTask) return;
    this.#strayLimit = after(this.#keeper.settingsIn(this.plan.cwd).timeout * MINUTE, () => this.#halt()).unref();
  }

  #requireRunning(): void {
    if (this.process.isStopping) throw new Error(`${this.id} has ended (${this.state}). Spawn another agent.`);
  }

  #requireTask(id: string | undefined): Task {
    const task = this.openTask;
    if (!task || (id && id !== task.id)) throw new Error(`${this.id} has no open task${id ? ` ${id}` : ""}.`);
    return task;
  }

  #prompt(text: string, delivery: Delivery = "followUp"): void {
    this.#unread++;
    this.#lettersSincePrompt = 0;
    this.#isBusy = true;
    this.process.prompt(text, delivery);
    this.#limitStrayWork();
    this.#keeper.changed();
  }

  /** Any message from the side that was asked is its reply, unless it names another message. */
  #post(from: Question["askedBy"], fields: Omit<Letter, "id">): Letter {
    const task = fields.taskId ? this.#requireTask(fields.taskId) : this.openTask;
    const open = task?.question;
    const isReply = open && open.askedBy !== from && (fields.replyTo || open.id) === open.id;
    const letter = { ...fields, id: newId("message"), taskId: task?.id, replyTo: isReply ? open.id : fields.replyTo };
    if (isReply) task.resume();
    if (task && fields.expectsReply) {
      const question = { id: letter.id, text: retained(letter.message), askedBy: from, since: Date.now() };
      task.await(question, this.#keeper.settingsIn(this.plan.cwd), () => this.#keeper.remind(this, task, question));
    }
    return letter;
  }

  #answer(tool: string, input: unknown): OwnToolAnswer {
    try {
      if (tool === "shepherd_done") {
        const { taskId, status, summary } = doneSchema.parse(input);
        const { id } = this.#requireTask(taskId);
        this.#summary = retained(summary?.trim() ?? "") || this.#summary;
        // A follow-up arrives only when the run ends, and the child would be gone by then.
        if (this.#unread > 0) return { text: unreadNotice(id), terminate: true };
        this.#declared = { status, report: this.#report };
        return { text: `${id} is ${status}.`, terminate: true };
      }
      if (++this.#lettersSincePrompt > MOST_UNPROMPTED_LETTERS)
        throw new Error("That is too many messages. Put the rest in your report.");
      const letter = this.#post("child", toParentSchema.parse(input));
      this.#keeper.deliver(this, letter);
      this.#keeper.changed();
      return { text: `Sent ${letter.id}.`, terminate: letter.expectsReply === true };
    } catch (error) {
      return { text: (error as Error).message, isError: true };
    }
  }

  #hear(message: Message): void {
    if (message.role === "user") this.#unread--;
    if (message.role === "assistant") {
      const { stopReason, errorMessage = stopReason } = message;
      const problem = stopReason === "length" ? "it reached its limit on output" : errorMessage;
      this.#replyProblem = stopReason === "stop" || stopReason === "toolUse" ? undefined : problem;
    }
    this.transcript.add(this.#gate.hear(message));
    this.#keeper.changed();
  }

  #endTurn(): void {
    const { tripped } = this.#gate;
    this.#gate.endTurn();
    if (this.#declared && this.#unread === 0) this.task?.finish(this.#declared);
    this.#declared = undefined;
    if (!tripped) return;
    this.task?.stop("blocked", tripped);
    this.#halt();
  }

  #settle(): void {
    if (this.#unread > 0) return;
    this.#isBusy = false;
    this.#limitStrayWork();
    const task = this.openTask;
    if (task && this.#replyProblem) task.stop("failed", retained(`Its model failed: ${this.#replyProblem}`));
    else if (!this.isAgent) task?.finish({ status: "completed", report: this.transcript.lastWords });
    else if (task && !task.question) this.#urge(task);
    this.#keeper.changed();
  }

  /** An idle child would otherwise hold its task until the timeout. */
  #urge(task: Task): void {
    if (this.#wasReminded) task.stop("failed", "It stopped twice without calling shepherd_done.");
    else this.#prompt(reminderPrompt(task.id));
    this.#wasReminded = true;
  }
}
