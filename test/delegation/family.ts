// A real parent `pi` and its real children, each with a scripted model of its own.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { bash, call, createPi } from "../support/pi.ts";
import { ScriptedModel } from "../support/scripted-model.ts";

export const SECRET = "API_KEY=hunter2hunter2";
export const LONG_COMMAND = bash("sleep 600 & echo $$ $! > pids.tmp; mv pids.tmp pids; wait");
export const toolsOf = (request) => (request.tools ?? []).map((tool) => tool.function.name);
export const textOf = ({ content }) =>
  typeof content === "string" ? content : (content ?? []).map(({ text }) => text).join("");
/** What the tool calls so far gave a model. */
export const resultsIn = (request) => request.messages.filter(({ role }) => role === "tool").map(textOf);

export const spawn = (agent, more = {}) => call("shepherd_spawn", { agent, label: "a", ...more });
export const delegate = (task = "Do it.", more = {}) => call("shepherd_delegate", { target: "a", task, ...more });
export const wait = (more = {}) => call("shepherd_wait", { id: "a", ...more });
export const done = (summary = "Did it.", status = "completed") => call("shepherd_done", { status, summary });
export const ask = (message) => call("shepherd_message", { target: "parent", message, expectsReply: true });

/** A zombie has ended, though nobody has collected it. */
export function isRunning(pid) {
  return /^[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout.trim());
}

export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 30 });

/** `shepherd` is the user's workspace settings; null leaves the file out. */
export async function createFamily({ shepherd = {}, ...options } = {}) {
  const pi = await createPi(options);
  const [parent, child] = [new ScriptedModel("Done."), new ScriptedModel(done())];
  pi.main.fallback = (request) =>
    (toolsOf(request).some((name) => /^(shepherd_spawn|forge_)/.test(name)) ? parent : child).answer(request);
  if (shepherd) pi.write(join(pi.agentDir, "pi-shepherd/config.json"), shepherd);

  const pidFile = pi.write(join(pi.home, "pids"), "");
  const recorder = `if (process.send) require("node:fs").appendFileSync(${JSON.stringify(pidFile)}, process.pid + "\\n");`;
  pi.env.NODE_OPTIONS = `--require ${JSON.stringify(pi.write(join(pi.home, "record.cjs"), recorder))}`;
  const childPids = () => pi.read(pidFile).split("\n").filter(Boolean).map(Number);

  /** The parent hands one task to an agent, and waits for it. */
  const handOver = (agent, more = {}) => parent.script(spawn(agent, more), delegate(), wait());
  function expectNoChildren() {
    expect(childPids()).not.toEqual([]);
    expect(childPids().filter(isRunning)).toEqual([]);
  }
  return { ...pi, parent, child, childPids, handOver, expectNoChildren };
}
