// The menu of `/shepherd settings`. Each change is saved at once, and the menu is then read anew from the files.
import type { SettingItem } from "@earendil-works/pi-tui";
import {
  AGENT_SCOPES,
  changeSetting,
  deactivateProjectScope,
  describeSetting,
  readProjectFile,
  SETTING_NAMES,
  saveProjectSettings,
  type Values,
} from "../../delegation/settings.ts";
import { visible } from "../../policy/explain.ts";
import { type Context, tell } from "../runtime.ts";
import type { Delegation } from "./delegation.ts";

type Value = Values[keyof Values];

const SCOPE = "projectScope";
const CHOICES: Partial<Record<keyof Values, readonly Value[]>> = {
  agentScope: AGENT_SCOPES,
  timeout: [1, 2, 5, 10, 20, 30, 60],
  staleWaitThreshold: [0, 1, 2, 5, 10, 15, 30],
};
const CREATED = `Created .shepherd/config.json. To commit it without the fieldnotes, put
.shepherd/* and !.shepherd/config.json in .gitignore.`;
const TRUST_DECISION =
  "Ask before a project's agent starts. A trust decision: it is saved in your own file, and holds in every workspace.";

function shown(value: Value): string {
  if (typeof value === "number") return value > 0 ? `${value} min` : "off";
  return typeof value === "boolean" ? (value ? "on" : "off") : value;
}

/** A number from the file that the menu does not offer takes its place in the cycle. */
function choicesFor(name: keyof Values, current: Value): Value[] {
  const choices = [...(CHOICES[name] ?? [true, false])];
  if (choices.map(shown).includes(shown(current))) return choices;
  return [...choices, current].sort((a, b) => Number(a) - Number(b));
}

function itemsFor(
  delegation: Delegation,
  cwd: string,
): Required<Pick<SettingItem, "id" | "label" | "description" | "currentValue" | "values">>[] {
  const settings = delegation.settingsIn(cwd);
  const user = readProjectFile(cwd).source.exists ? "user (project file dormant)" : "user";
  const scope = {
    id: SCOPE,
    label: SCOPE,
    description:
      "project: .shepherd/config.json replaces your own settings in this workspace. user: its values are kept, and unused.",
    currentValue: settings.projectScope ? "project" : user,
    values: [user, "project"],
  };
  const rest = SETTING_NAMES.map((id) => ({
    id,
    label: id === "confirmProjectAgents" ? `${id} (user only)` : id,
    description: id === "confirmProjectAgents" ? TRUST_DECISION : describeSetting(id),
    currentValue: shown(settings[id]),
    values: choicesFor(id, settings[id]).map(shown),
  }));
  return [scope, ...rest];
}

/** Returns what the user should know about the change, if anything. */
function save(delegation: Delegation, cwd: string, id: string, text: string): string | undefined {
  if (id === SCOPE && text === "project")
    return saveProjectSettings(cwd) ? CREATED : "This workspace now uses .shepherd/config.json.";
  if (id === SCOPE)
    return deactivateProjectScope(cwd)
      ? "Your own settings apply again. The project's file keeps its values."
      : undefined;
  const name = id as keyof Values;
  const value = choicesFor(name, delegation.settingsIn(cwd)[name]).find((choice) => shown(choice) === text);
  if (value === undefined) return undefined;
  changeSetting(delegation.agentDir, cwd, name, value);
  if (name === "fieldnotes") return "The change to fieldnotes takes effect in the next session.";
  if (name === "confirmProjectAgents" && !value)
    return "Agents of every project that you trust now start without a question.";
  if (name === "agentScope" && value !== "user") return "Agents that this repository controls can now be started.";
  return undefined;
}

function change(delegation: Delegation, context: Context, id: string, text: string): void {
  try {
    const notice = save(delegation, context.cwd, id, text);
    if (notice) tell(context, notice);
  } catch (error) {
    tell(context, `Not saved: ${visible((error as Error).message)}`, "error");
  }
}

function showInTerminal(delegation: Delegation, context: Context): Promise<void> {
  const { agent, tui } = delegation.session.runtime;
  return context.ui.custom<void>((screen, theme, _, done) => {
    const items = itemsFor(delegation, context.cwd);
    const onChange = (id: string, text: string) => {
      change(delegation, context, id, text);
      for (const [index, fresh] of itemsFor(delegation, context.cwd).entries())
        Object.assign(items[index] as SettingItem, fresh);
    };
    const list = new tui.SettingsList(items, items.length, agent.getSettingsListTheme(), onChange, done, {
      enableSearch: true,
    });
    const border = new agent.DynamicBorder((text) => theme.fg("border", text));
    return {
      capturesViewportInput: true,
      // Without its blank rows the whole list fits a terminal of 24, with room for a notice.
      render: (width) => [border, list, border].flatMap((part) => part.render(width)).filter(Boolean),
      invalidate: () => list.invalidate(),
      handleInput(data) {
        list.handleInput(data);
        screen.requestRender();
      },
    };
  });
}

async function showRemotely(delegation: Delegation, context: Context): Promise<void> {
  const options = { signal: delegation.signalWith(undefined) };
  for (;;) {
    const items = itemsFor(delegation, context.cwd);
    const rows = items.map(({ label, currentValue }) => `${label}: ${currentValue}`);
    const item = items[rows.indexOf((await context.ui.select("Workspace settings", rows, options)) ?? "")];
    if (!item) return;
    const text = await context.ui.select(`${item.label}\n${item.description}`, item.values, options);
    if (text !== undefined && item.values.includes(text)) change(delegation, context, item.id, text);
  }
}

export async function openSettings(delegation: Delegation, context: Context): Promise<string> {
  const show = context.mode === "tui" ? showInTerminal : showRemotely;
  if (!context.hasUI)
    return itemsFor(delegation, context.cwd)
      .map(({ id, currentValue }) => `${id}: ${currentValue}`)
      .join("\n");
  await delegation.session.gate.dialogs.inTurn(delegation.signalWith(undefined), () => show(delegation, context));
  return "";
}
