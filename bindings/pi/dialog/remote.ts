// The approval dialog for RPC clients, which draw Pi's plain `select` and `input`.
import type { Person } from "../../gate/approval.ts";
import { visible } from "../../policy/explain.ts";
import type { Context, Runtime } from "../runtime.ts";
import { type Content, contentOf, LABELS } from "./content.ts";

const LONGEST_BODY = 4000;

function titleOf({ title, body, reasons, patterns, complaint }: Content): string {
  const whole = body.map((line) => line.map(({ text }) => text).join("")).join("\n");
  const hidden = whole.length - LONGEST_BODY;
  const shown =
    hidden > 0
      ? `${whole.slice(0, LONGEST_BODY / 2)}\n[${hidden} characters are not shown]\n${whole.slice(-LONGEST_BODY / 2)}`
      : whole;
  return [
    title,
    shown,
    "",
    ...reasons.map((reason) => `Why: ${reason}`),
    patterns ? `Pattern: ${patterns}` : [],
    complaint ?? [],
  ]
    .flat()
    .join("\n");
}

export function remotePerson(runtime: Runtime, context: Context, signal: AbortSignal): Person {
  const { ui } = context;
  return {
    async choose(question) {
      const labels = question.choices.map((choice) => LABELS[choice]);
      const answer = await ui.select(titleOf(contentOf(runtime, question, context)), labels, { signal });
      return question.choices.find((choice) => LABELS[choice] === answer);
    },
    write: (label, initial) => ui.input(label, visible(initial), { signal }),
  };
}
