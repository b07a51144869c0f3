// The tools with which the parent's model starts Markdown agents, sets them to work, and hears from them.
import * as z from "zod/mini";
import { messageSchema } from "../../delegation/child-tools.ts";
import type { Herd } from "../../delegation/herd.ts";
import { AGENT_SCOPES, MINUTE } from "../../delegation/settings.ts";
import { after, type Task } from "../../delegation/task.ts";
import { described } from "../../policy/config/schema.ts";
import { counted } from "../../policy/explain.ts";
import { nonBlank, optional } from "../../roles/resource.ts";
import { listAgents, spawnAgent } from "./agent-launch.ts";
import type { Delegation } from "./delegation.ts";
import { type Reply, tool } from "./tool.ts";
import {
  childFacts,
  describeAgents,
  describeChild,
  describeHerd,
  describeTask,
  latestLines,
  taskFacts,
} from "./wording.ts";

const agentId = described(z.string(), "An agent's id or label.");
const taskIds = described(
  z.union([z.string(), z.array(z.string()).check(z.minLength(1))]),
  "One task id or several. An agent's id means its latest task.",
);
const minutes = (description: string) => optional(z.number().check(z.positive()), description);

function overview(delegation: Delegation) {
  const { herd } = delegation;
  const schema = z.object({
    action: described(
      z.enum(["agents", "herd", "prune"]),
      "agents: the definitions; herd: this session's children; prune: forget those that have ended.",
    ),
    agentScope: optional(z.enum(AGENT_SCOPES), "Whose definitions to list. Default: as the settings say."),
  });
  const description =
    "List the child agents that you can hand work to. The way: shepherd_spawn, shepherd_delegate, then shepherd_wait or shepherd_watch.";
  return tool("shepherd", description, schema, async ({ action, agentScope }, { context }) => {
    if (action === "prune") return { text: `Forgot ${counted(herd.prune(), "finished agent")}.` };
    if (action === "herd")
      return { text: describeHerd(herd.children), details: { agents: herd.children.map(childFacts) } };
    const found = await listAgents(delegation, context, agentScope);
    const agents = found.agents.map(({ name, description, source, file }) => ({ name, description, source, file }));
    return { text: describeAgents(found), details: { agents } };
  });
}

function spawn(delegation: Delegation) {
  const schema = z.object({
    agent: described(z.string(), "A name that shepherd lists."),
    label: optional(z.string().check(z.maxLength(64)), "What the user sees it as."),
    cwd: optional(z.string(), "Where it works. Default: your own directory."),
  });
  const description = "Start an idle child agent, and get its id. It is held to the same permissions as you are.";
  return tool("shepherd_spawn", description, schema, async (request, { context }) => {
    const { child, withheld } = await spawnAgent(delegation, context, request);
    return {
      text: [`Started ${child.id}. Give it a task with shepherd_delegate.`, ...withheld].join("\n"),
      details: childFacts(child),
    };
  });
}

function delegate(delegation: Delegation) {
  const { herd } = delegation;
  const schema = z.object({
    target: agentId,
    task: described(nonBlank, "All that it needs to know. It sees nothing of your conversation."),
    timeout: minutes("Minutes that the task may take. Default: as the settings say."),
  });
  return tool(
    "shepherd_delegate",
    "Give an idle agent a task. Returns the task's id at once.",
    schema,
    ({ target, task: text, timeout }) => {
      const child = herd.child(target);
      const task = herd.assign(child, text, (timeout ?? delegation.settingsIn(child.plan.cwd).timeout) * MINUTE);
      delegation.ofThisRun.add(child);
      return {
        text: `Gave ${task.id} to ${child.id}. Get its result with shepherd_wait or shepherd_watch.`,
        details: taskFacts(task),
      };
    },
  );
}

function message({ herd, ofThisRun }: Delegation) {
  const schema = z.extend(messageSchema, { target: agentId });
  return tool(
    "shepherd_message",
    "Send an agent a message, or answer its question.",
    schema,
    ({ target, ...letter }) => {
      const child = herd.child(target);
      const messageId = child.tell(letter);
      ofThisRun.add(child);
      return { text: `Sent ${messageId}.`, details: { messageId } };
    },
  );
}

function reportOn(tasks: readonly Task[]): Reply {
  return { text: tasks.map(describeTask).join("\n\n"), details: { tasks: tasks.map(taskFacts) } };
}

/** Tells whether a child's question is open. One that another task had asked before now does not count. */
function watchQuestions(herd: Herd, awaited: readonly Task[]): () => boolean {
  const asking = () => herd.children.flatMap(({ task }) => (task?.question?.askedBy === "child" ? task : []));
  const earlier = asking().flatMap((task) => (awaited.includes(task) ? [] : task.question));
  return () => asking().some(({ question }) => !earlier.includes(question));
}

function wait(delegation: Delegation) {
  const { herd } = delegation;
  const schema = z.object({ id: taskIds, timeout: minutes("Stop waiting after this many minutes. The tasks go on.") });
  const description =
    "Wait until the tasks have ended, and get their reports. Returns early if an agent asks you something, or the user speaks.";
  // A steering message reaches the model only once its tool calls have returned.
  let steering = new AbortController();
  delegation.session.runtime.pi.on("input", ({ streamingBehavior }) => {
    if (streamingBehavior !== "steer") return;
    steering.abort();
    steering = new AbortController();
  });
  return tool("shepherd_wait", description, schema, async ({ id, timeout }, invocation) => {
    const tasks = [id].flat().map((name) => herd.task(name));
    const children = herd.children.filter(({ openTask }) => openTask && tasks.includes(openTask));
    const isAsked = watchQuestions(herd, tasks);
    const patience = new AbortController();
    const timer = timeout === undefined ? undefined : after(timeout * MINUTE, () => patience.abort());
    const aborted = delegation.signalWith(invocation.signal);
    const signal = AbortSignal.any([aborted, patience.signal, steering.signal]);
    while (tasks.some(({ outcome }) => !outcome) && !isAsked() && !signal.aborted) await herd.change(signal);
    clearTimeout(timer);
    if (aborted.aborted) await Promise.all(children.map((child) => child.stop("The parent's run was aborted.")));
    await Promise.all(tasks.map(({ outcome, done }) => outcome && done));
    return reportOn(tasks);
  });
}

function watch(delegation: Delegation) {
  const watched = new WeakSet<Task>();
  const description = "Have each task's result sent to you as a message when it ends. Returns at once.";
  return tool("shepherd_watch", description, z.object({ id: taskIds }), ({ id }) => {
    const tasks = [id].flat().map((name) => delegation.herd.task(name));
    for (const task of tasks) {
      if (watched.has(task)) continue;
      watched.add(task);
      // Whoever cancelled a task does not want it to wake the model.
      task.done.then(({ status }) =>
        delegation.post("shepherd.task.result", describeTask(task), taskFacts(task), {
          triggerTurn: status !== "cancelled",
          deliverAs: "followUp",
        }),
      );
    }
    return { text: `Watching ${tasks.map((task) => task.id).join(", ")}.` };
  });
}

/** A task can be asked about after its child's row has gone. */
export function statusOf({ herd }: Delegation, id: string): Reply {
  const known = herd.knownTask(id);
  if (known && !herd.has(known.childId)) return reportOn([known]);
  const child = herd.child(id);
  const task = known ?? child.task;
  return { text: [describeChild(child), task ? describeTask(task) : []].flat().join("\n"), details: childFacts(child) };
}

export async function closeChild({ herd }: Delegation, id: string): Promise<Reply> {
  const known = herd.knownTask(id);
  if (known && !herd.has(known.childId)) return { text: `${known.childId} is closed already.` };
  const child = herd.child(id);
  const task = child.openTask;
  await herd.close(child, "Its agent was closed.");
  return {
    text: [`Closed ${child.id}.`, task ? describeTask(task) : []].flat().join("\n"),
    details: childFacts(child),
  };
}

export function registerShepherdTools(delegation: Delegation): void {
  const byId = z.object({ id: agentId });
  const reading = z.object({ name: agentId, lines: optional(z.int().check(z.positive()), "Default: 40.") });
  const tools = [
    ...[overview, spawn, delegate, message, wait, watch].map((make) => make(delegation)),
    tool("shepherd_status", "Get an agent's state, and that of its latest task.", byId, ({ id }) =>
      statusOf(delegation, id),
    ),
    tool("shepherd_read", "Read the end of an agent's transcript.", reading, ({ name, lines }) => ({
      text: latestLines(delegation.herd.child(name), lines),
    })),
    tool("shepherd_close", "End an agent, and cancel its open task.", byId, ({ id }) => closeChild(delegation, id)),
  ];
  for (const definition of tools) delegation.session.runtime.pi.registerTool(definition);
}
