// A prepared plan's approval, and its run to the end.
import type { Child } from "../../delegation/child.ts";
import type { RunSettings } from "../../delegation/profile-config.ts";
import { describeDuration, type Outcome } from "../../delegation/task.ts";
import { textOf } from "../../roles/compile/messages.ts";
import { formatModel } from "../../roles/profile/schema.ts";
import type { Context } from "../runtime.ts";
import type { Delegation } from "./delegation.ts";
import type { Prepared } from "./profiles.ts";
import { factLines } from "./wording.ts";

export function describeRunSettings({ backend, timeout }: RunSettings): string {
  return `${backend.id} (${backend.source}), timeout ${describeDuration(timeout.milliseconds)} (${timeout.source})`;
}

export function fullPrompt({ plan: { prompt } }: Prepared): string {
  return [
    `[system]\n${prompt.system}`,
    ...prompt.messages.map((message) => `[${message.role}]\n${textOf(message)}`),
  ].join("\n\n");
}

export function factsOf(prepared: Prepared): Record<string, string> {
  const { plan, stack, warnings } = prepared;
  return {
    Profile: `${plan.name}, stack ${stack ?? "none"}`,
    Model: `${formatModel(plan.model)}, thinking ${plan.thinkingLevel}`,
    Tools: plan.tools.join(", ") || "none",
    In: plan.cwd,
    Limits: "your policy; it runs as your user, with no sandbox",
    Backend: describeRunSettings(prepared),
    Payload: `${Buffer.byteLength(fullPrompt(prepared))} bytes, fingerprint ${plan.fingerprint.slice(0, 16)}`,
    ...(warnings.length > 0 && { Warning: warnings.join(" ") }),
  };
}

export function askApproval(delegation: Delegation, context: Context, signal: AbortSignal, prepared: Prepared) {
  const views = [
    {
      title: `Hand this task to ${prepared.plan.name}?`,
      body: factLines(factsOf(prepared), prepared.task),
      other: "View the full prompt",
    },
    {
      title: `All that ${prepared.plan.name} is sent`,
      body: factLines({}, fullPrompt(prepared)),
      other: "View the summary",
    },
  ] as const;
  return delegation.session.gate.dialogs.inTurn(signal, async () => {
    for (let shown = 0; ; shown++) {
      const view = views[shown % 2 === 0 ? 0 : 1];
      const answer = await delegation.choose(context, signal, view, [
        { value: "approve", key: "y", label: "Approve" },
        { value: "view", key: "v", label: view.other },
        { value: "reject", key: "n", label: "Reject" },
      ]);
      if (answer !== "view") return { approved: answer === "approve", viewedFullPrompt: shown > 0 };
    }
  });
}

/** The time limit starts once there is room for the child. */
export async function runProfile(
  delegation: Delegation,
  context: Context,
  signal: AbortSignal,
  { plan, task: text, timeout }: Prepared,
  onChange?: (child: Child) => void,
): Promise<{ outcome: Outcome; child: Child }> {
  const { herd } = delegation;
  const child = await delegation.launch(context, plan, signal);
  const task = herd.assign(child, text, timeout.milliseconds);
  for (; !task.outcome && !signal.aborted; await herd.change(signal)) onChange?.(child);
  task.stop("cancelled", "It was aborted.");
  return { outcome: await task.done, child };
}
