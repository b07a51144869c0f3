import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { Task } from "../../bindings/delegation/task.ts";

function taskOf(child) {
  const task = new Task(
    "a",
    60_000,
    () => child.lastWords,
    async () => child.retire(),
  );
  return { task, child: new WeakRef(child) };
}

test("a finished task keeps its report, and lets go of its child", async () => {
  const { task, child } = taskOf({ lastWords: "Half way.", retire() {} });
  task.stop("cancelled", "It was closed.");
  await task.done;
  await setImmediate();
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  expect([task.outcome.report, child.deref()]).toEqual(["Half way.", undefined]);
});
