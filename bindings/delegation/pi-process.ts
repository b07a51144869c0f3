// One child `pi` process: starting it with nothing but the gate loaded, prompting it, and ending all that it started.
import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { finished } from "node:stream/promises";
import { setTimeout as delay } from "node:timers/promises";
import { argumentsFor, type Plan } from "./plan.ts";
import { ProcessGroups } from "./process-groups.ts";
import type { Answer, Call, Listener, Parent } from "./protocol.ts";

export interface Installation {
  /** The program and arguments that start Pi. */
  readonly command: readonly [string, ...string[]];
  /** The one extension that a child loads. */
  readonly extension: string;
  readonly agentDir: string;
}

export type Delivery = "steer" | "followUp";

const START_MILLISECONDS = 60_000;
const STOP_MILLISECONDS = 2000;
const LONGEST_ERRORS = 2000;

export class PiProcess {
  /** Whether it has started under the gate. False if it ended first. */
  readonly ready: Promise<boolean>;
  /** Why it ended. By then nothing that it started is left. */
  readonly ended: Promise<string>;
  isStopping = false;
  readonly #process: ChildProcessWithoutNullStreams;
  readonly #mode: Plan["mode"];
  readonly #groups = new ProcessGroups();
  #problem: string | undefined;
  #errors = "";
  #isGreeted = false;
  #deadline: NodeJS.Timeout | undefined;

  constructor({ command: [program, ...args], extension, agentDir }: Installation, plan: Plan, listener: Listener) {
    const child: ChildProcess = spawn(program, [...args, ...argumentsFor(plan), "--extension", extension], {
      cwd: plan.cwd,
      env: { ...process.env, PI_CODING_AGENT_DIR: agentDir, PWD: plan.cwd },
      stdio: ["pipe", "pipe", "pipe", "ipc"],
      detached: process.platform !== "win32",
      windowsHide: true,
    });
    this.#process = child as ChildProcessWithoutNullStreams;
    this.#mode = plan.mode;
    if (child.pid) this.#groups.add(child.pid);
    this.ended = this.#watch();
    this.#deadline = setTimeout(() => this.#fail("It did not start within a minute."), START_MILLISECONDS);
    this.ready = new Promise((resolve) => {
      const started = () => {
        if (!this.isStopping) clearTimeout(this.#deadline);
        resolve(true);
      };
      const hello = () => {
        this.#isGreeted = true;
        // In print mode Pi starts its session only once it has read the prompt.
        if (plan.mode === "print") resolve(true);
        return listener.hello();
      };
      this.#serve({ ...listener, hello, started, spawned: (pid) => this.#groups.add(pid) });
      this.ended.then(() => resolve(false));
    });
  }

  /** Nothing is sent to a child that has not shown that it has the gate. */
  async prompt(message: string, streamingBehavior: Delivery): Promise<void> {
    if (!(await this.ready) || this.isStopping) return;
    const { stdin } = this.#process;
    if (this.#mode === "print") stdin.end(message);
    else stdin.write(`${JSON.stringify({ type: "prompt", message, streamingBehavior })}\n`);
  }

  /** The child leaves when its channel closes, just as it does when the parent dies. */
  stop(): Promise<string> {
    if (this.isStopping) return this.ended;
    this.isStopping = true;
    clearTimeout(this.#deadline);
    this.#deadline = setTimeout(() => this.#process.kill("SIGKILL"), this.#isGreeted ? STOP_MILLISECONDS : 0);
    if (this.#process.connected) this.#process.disconnect();
    return this.ended;
  }

  #fail(problem: string): void {
    this.#problem ??= problem;
    this.stop();
  }

  #serve(parent: Parent): void {
    this.#process.on("message", async ({ id, name, argument }: Call) => {
      if (this.isStopping && name !== "spawned") return;
      try {
        const value = await parent[name](argument as never);
        if (id !== undefined && this.#process.connected) this.#process.send({ id, value } satisfies Answer, () => {});
      } catch (error) {
        this.#fail(`Wicket could not answer it: ${(error as Error).message}`);
      }
    });
  }

  /** Pi reports a prompt that it refuses only on its standard output. */
  #readOutput(): void {
    const { stdin, stdout, stderr } = this.#process;
    // A write fails when the child has died, and its exit says why.
    stdin.on("error", () => {});
    stderr.setEncoding("utf8").on("data", (text: string) => {
      this.#errors = (this.#errors + text).slice(-LONGEST_ERRORS);
    });
    if (this.#mode === "print") return void stdout.resume();
    createInterface({ input: stdout }).on("line", (line) => {
      const refusal = /^\{"type":"response",.*"success":false,"error":("(?:[^"\\]|\\.)*")\}$/.exec(line)?.[1];
      if (refusal) this.#fail(`Its Pi refused the prompt: ${JSON.parse(refusal)}`);
    });
  }

  async #watch(): Promise<string> {
    const child = this.#process;
    const heardAll = new Promise((resolve) => child.once("disconnect", resolve));
    const exit = new Promise<string>((resolve) => {
      child.on("error", ({ message }) => child.pid === undefined && resolve(`could not be started (${message})`));
      child.once("exit", (code, signal) => resolve(signal ? `was killed by ${signal}` : `exited with code ${code}`));
    });
    if (child.pid !== undefined) this.#readOutput();
    const how = await exit;
    if (child.pid !== undefined) {
      const drained = Promise.allSettled([heardAll, finished(child.stderr)]);
      await Promise.race([drained, delay(STOP_MILLISECONDS, undefined, { ref: false })]);
    }
    this.isStopping = true;
    clearTimeout(this.#deadline);
    this.#groups.kill();
    for (const stream of child.stdio ?? []) stream?.destroy();
    return this.#problem ?? `Its process ${how}. ${this.#errors}`.trim();
  }
}
