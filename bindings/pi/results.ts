// What the model gets to see of a call's result.
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname } from "node:path";
import type { ToolResultEvent, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import type { Outcome } from "../gate/outcome.ts";
import { Screen } from "../gate/screen/screen.ts";
import { describeCause, describeSubject, visible } from "../policy/explain.ts";
import type { Policy } from "../policy/policy.ts";
import { GrammarNeeded } from "../shell/syntax.ts";
import type { Batch } from "./batch.ts";
import { realInputOf } from "./real-input.ts";
import { type Context, type Runtime, tell, textIn } from "./runtime.ts";
import type { Session } from "./session.ts";

/** How Pi's bash tool ends an output that it has cut, and the status line that may follow. */
const CUT_NOTICE = /\n\n\[Showing (?:lines|last) [^\n]*?(?:Full output: ([^\n]*))?\](\n\n[^\n]*)?$/;
const LARGEST_SCREENED_FILE = 64 * 2 ** 20;
const STRUCTURED_OUTPUT = { maxBytes: 2 ** 20, maxLines: Infinity };

/** Details can hold a copy of the output, so they go too. */
function replacement(text: string): ToolResultEventResult {
  return { content: [{ type: "text", text }], details: {} };
}

/** The file with a cut output's whole text. A command can print such a notice itself, so only Pi's own names count. */
function fullOutputFile({ content }: ToolResultEvent): string | undefined {
  const file = CUT_NOTICE.exec(textIn(content))?.[1];
  return file && dirname(file) === tmpdir() && /^pi-bash[\w-]*\.log$/.test(basename(file)) ? file : undefined;
}

/** A script is given more of a long output than the model is. */
function scriptOutputOf({ toolName, structuredContent }: ToolResultEvent): string | undefined {
  const { output } = (structuredContent ?? {}) as { output?: unknown };
  return toolName === "bash" && typeof output === "string" ? output : undefined;
}

function screened(event: ToolResultEvent, screen: Screen, { agent }: Runtime): ToolResultEventResult | undefined {
  const text = textIn(event.content);
  const cut = event.toolName === "bash" ? CUT_NOTICE.exec(text) : null;
  const file = cut ? fullOutputFile(event) : undefined;
  const size = file === undefined ? undefined : statSync(file, { throwIfNoEntry: false })?.size;
  const whole = file && size !== undefined && size <= LARGEST_SCREENED_FILE ? readFileSync(file, "utf8") : undefined;
  if (file && whole === undefined) rmSync(file, { force: true });
  const kept = whole === undefined ? screen.filter(text, cut !== null) : screen.filter(whole);
  if (screen.note === "") return undefined;

  let shown = kept;
  if (file && whole !== undefined) {
    writeFileSync(file, kept);
    const { content, truncated } = agent.truncateTail(kept);
    shown = `${content}${truncated ? `\n\n[Showing only the end. Full output: ${file}]` : ""}${cut?.[2] ?? ""}`;
  }
  const result = replacement(`${shown.trimEnd()}\n\n${screen.note}`.trimStart());
  const forScript = scriptOutputOf(event);
  if (forScript === undefined) return result;
  const output = cut ? agent.truncateTail(kept, STRUCTURED_OUTPUT).content : screen.filter(forScript);
  return {
    ...result,
    structuredContent: { ...(event.structuredContent as object), output: `${output}\n${screen.note}` },
  };
}

function withheld(event: ToolResultEvent, why: string): ToolResultEventResult {
  const file = fullOutputFile(event);
  if (file) rmSync(file, { force: true });
  return {
    ...replacement(`Wicket withheld this result: ${why}. Do not try another way; tell the user.`),
    isError: true,
  };
}

async function screenFor(
  { request, decision }: Outcome,
  policy: Policy,
  event: ToolResultEvent,
): Promise<Screen | undefined> {
  const make = () => Screen.for(request, policy, decision, textIn(event.content), scriptOutputOf(event) ?? "");
  try {
    return make();
  } catch (error) {
    if (!(error instanceof GrammarNeeded)) throw error;
    // A policy that was loaded since the call was decided has yet to load the grammar.
    await policy.decide(request);
    return make();
  }
}

export class Results {
  readonly #session: Session;
  readonly #batch: Batch;

  constructor(session: Session, batch: Batch) {
    this.#session = session;
    this.#batch = batch;
  }

  /** Pi ignores a handler that throws, and would show the result whole. */
  async check(event: ToolResultEvent, context: Context): Promise<ToolResultEventResult | undefined> {
    const outcome = this.#batch.outcomeOf(realInputOf(event));
    if (!outcome) return undefined;
    try {
      const policy = this.#session.policy.current ?? (await this.#session.requirePolicy(context));
      return await this.#check(event, outcome, policy, context);
    } catch (error) {
      return withheld(event, `it could not be checked (${visible((error as Error).message)})`);
    }
  }

  async #check(event: ToolResultEvent, outcome: Outcome, policy: Policy, context: Context) {
    const { request, decision } = outcome;
    const objection = await this.#batch.newObjection(outcome, policy);
    if (objection) {
      const problem = `a path changed while the call ran, and it is now to ${describeSubject(objection)} (${describeCause(objection)})`;
      const ruling = { allowed: false, source: "policy", circumstance: "withheld", problem } as const;
      this.#session.record({ request, decision: { ...decision, votes: [objection] }, ruling, endsRun: false }, context);
      tell(context, `Wicket withheld the result of a ${visible(request.tool)} call: ${problem}.`, "warning");
      return withheld(event, problem);
    }
    const screen = await screenFor(outcome, policy, event);
    return screen && screened(event, screen, this.#session.runtime);
  }
}
