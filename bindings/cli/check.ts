// `wicket check`: one call explained, or a batch of them.
import { once } from "node:events";
import { isObject, lineBatches, parseLine } from "../history/lines.ts";
import { loadWorkspace, readWorkspace } from "../host/workspace.ts";
import { toolSlip } from "../policy/config/layer.ts";
import { FILE_TOOLS, isFileTool, isShellTool, SHELL_TOOLS } from "../policy/config/schema.ts";
import type { Call, Decision } from "../policy/decision.ts";
import { describeDecision, explain, readOnlyCancelOf, visible } from "../policy/explain.ts";
import type { Policy } from "../policy/policy.ts";
import type { Scope } from "../scope/locations.ts";
import { printNotes } from "./configs.ts";
import { Exit, UsageError } from "./exit.ts";

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UsageError(`The input is not JSON (${(error as Error).message}).`);
  }
}

function callFrom(tool: string, operands: readonly string[]): Call {
  const [operand] = operands;
  if (operands.length > 1)
    throw new UsageError('Give the command as one argument, in quotes: wicket check "git status".');
  if (isShellTool(tool)) {
    if (operand === undefined) throw new UsageError('Give a command to check: wicket check "git status".');
    return {
      tool,
      input: operand.startsWith('{"') ? (parseJson(operand) as Call["input"]) : { command: operand },
    };
  }
  if (operand === undefined) return { tool, input: {} };
  const input = isFileTool(tool) && !operand.startsWith("{") ? { path: operand } : parseJson(operand);
  if (!isObject(input)) throw new UsageError("The input must be a JSON object.");
  return { tool, input };
}

async function openPolicy(scope: Scope): Promise<Policy> {
  const workspace = readWorkspace(scope);
  const policy = await loadWorkspace(workspace);
  printNotes(scope, workspace, policy);
  return policy;
}

/** A call whose input its tool would not take is a mistake of the caller's, not a decision. */
function requireValid(decision: Decision): Decision {
  const basis = decision.votes[0]?.basis;
  if (basis?.kind === "invalid") throw new UsageError(`${basis.cause}.`);
  return decision;
}

/** A mistyped tool is not gated, so its calls are allowed, which could pass for the policy's answer. */
function noteSlip(tool: string): void {
  const note = toolSlip(tool, [...SHELL_TOOLS, ...FILE_TOOLS]);
  if (note) process.stderr.write(`${visible(note)}\n`);
}

function toJson(decision: Decision): string {
  const { action, adjustment, votes } = decision;
  return JSON.stringify({
    action,
    reason: explain(decision),
    readOnlyCancel: readOnlyCancelOf(decision),
    adjustment,
    votes,
  });
}

export async function check(
  scope: Scope,
  operands: readonly string[],
  options: { tool?: string; json?: boolean },
): Promise<Exit> {
  const { tool = "bash" } = options;
  noteSlip(tool);
  const call = callFrom(tool, operands);
  const decision = requireValid(await (await openPolicy(scope)).decide(call));
  process.stdout.write(`${options.json ? toJson(decision) : describeDecision(decision)}\n`);
  return decision.action === "allow" ? Exit.Success : Exit.Negative;
}

function callIn(line: string): Call {
  const value = parseLine(line);
  if (!isObject(value) || typeof value.tool !== "string" || !isObject(value.input)) {
    throw new UsageError('The line must be an object with a string "tool" and an object "input".');
  }
  return { tool: value.tool, input: value.input };
}

export async function checkBatch(scope: Scope): Promise<Exit> {
  const policy = await openPolicy(scope);
  const tools = new Set<string>();
  let exit = Exit.Success;
  let number = 0;
  for await (const lines of lineBatches(process.stdin)) {
    let answers = "";
    for (const line of lines) {
      number++;
      if (line.trim() === "") continue;
      try {
        const call = callIn(line);
        if (!tools.has(call.tool)) noteSlip(call.tool);
        tools.add(call.tool);
        answers += `${toJson(requireValid(policy.decideNow(call) ?? (await policy.decide(call))))}\n`;
      } catch (error) {
        answers += `${JSON.stringify({ error: (error as Error).message, line: number })}\n`;
        exit = Exit.WrongCall;
      }
    }
    if (!process.stdout.write(answers)) await once(process.stdout, "drain");
  }
  return exit;
}
