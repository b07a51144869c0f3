// The parts of a call that asked, each as the surface and the text that a rule for it must match.
import { isFileTool } from "../../policy/config/schema.ts";
import { type Call, commandsIn, type Decision, type Vote } from "../../policy/decision.ts";
import type { Inspector } from "../../policy/inspector.ts";
import { plainSpelling } from "../../policy/spellings.ts";
import { Locator } from "../../shell/disk.ts";
import type { Unit } from "../../shell/unit.ts";
import { needsPerson, objects } from "../outcome.ts";

export interface Target {
  readonly surface: string;
  readonly kind: "command" | "file" | "directory" | "tool";
  /** A command's plain spelling, or a real path. */
  readonly text: string;
  readonly vote: Vote;
  readonly unit?: Unit;
}

/** Units that are written alike can differ in what their variables hold, so each vote takes the next one. */
function takeUnit(units: Unit[], { subject }: Vote): Unit | undefined {
  const index = units.findIndex(({ text }) => text === subject);
  return index < 0 ? undefined : units.splice(index, 1)[0];
}

function targetOf(vote: Vote, { tool }: Call, units: Unit[], locator: Locator): Target | undefined {
  const { object, subject, direction } = vote;
  const onPath = (surface: string, path: string): Target => {
    const { real, kind } = locator.locate(path);
    return { surface, kind: kind === "directory" ? kind : "file", text: real, vote };
  };
  if (object === "command") {
    if (tool === "powershell") return { surface: tool, kind: "command", text: subject, vote };
    const unit = takeUnit(units, vote);
    return unit?.args.length ? { surface: "bash", kind: "command", text: plainSpelling(unit), vote, unit } : undefined;
  }
  if (object === "pipeline" || vote.unresolved) return undefined;
  if (object === "redirect") return onPath("write", subject);
  if (object !== "tool") return onPath(`${object === "path" ? "path" : "external_directory"}_${direction}`, subject);
  return isFileTool(tool)
    ? onPath(tool, subject.slice(tool.length + 1))
    : { surface: tool, kind: "tool", text: tool, vote };
}

/** One for each vote that objects: undefined for a part that no rule can name. */
export function objectingParts(call: Call, { votes }: Decision, inspector: Inspector): (Target | undefined)[] {
  const units = commandsIn(call).flatMap((command) => inspector.unitsOf(command));
  const locator = new Locator(inspector.place);
  return votes.flatMap((vote) => {
    if (objects(vote)) return [targetOf(vote, call, units, locator)];
    if (vote.object === "command") takeUnit(units, vote);
    return [];
  });
}

/** Undefined if some part can only be approved once. */
export function targetsOf(call: Call, decision: Decision, inspector: Inspector): Target[] | undefined {
  if (needsPerson(decision) || decision.votes.some(({ action }) => action === "deny")) return undefined;
  const targets = objectingParts(call, decision, inspector);
  return targets.every((target) => target !== undefined) ? targets : undefined;
}
