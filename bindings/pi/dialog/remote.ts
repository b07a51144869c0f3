// The approval dialog for RPC clients, which draw Pi's plain `select` and `input`.
import type { Person } from "../../gate/approval.ts";
import { visible } from "../../policy/explain.ts";
import type { Context, Runtime } from "../runtime.ts";
import { type Content, contentOf, type Offer, offersOf } from "./content.ts";

const LONGEST_BODY = 4000;

function titleOf({ title, body, reasons, patterns, complaint }: Content, longest: number): string {
  const whole = body.map((line) => line.map(({ text }) => text).join("")).join("\n");
  const hidden = whole.length - longest;
  const shown =
    hidden > 0
      ? `${whole.slice(0, longest / 2)}\n[${hidden} characters are not shown]\n${whole.slice(-longest / 2)}`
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

export async function chooseRemotely<Value>(
  { ui }: Context,
  signal: AbortSignal,
  content: Content,
  offers: readonly Offer<Value>[],
  longestBody = LONGEST_BODY,
): Promise<Value | undefined> {
  const answer = await ui.select(
    titleOf(content, longestBody),
    offers.map(({ label }) => label),
    { signal },
  );
  return offers.find(({ label }) => label === answer)?.value;
}

export function remotePerson(runtime: Runtime, context: Context, signal: AbortSignal): Person {
  const { ui } = context;
  return {
    choose: (question) => chooseRemotely(context, signal, contentOf(runtime, question, context), offersOf(question)),
    write: (label, initial) => ui.input(label, visible(initial), { signal }),
  };
}
