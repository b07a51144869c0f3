// `/preset`.
import { brief, counted, visible } from "../../policy/explain.ts";
import type { Catalog } from "../../roles/catalog.ts";
import { type Message, textOf } from "../../roles/compile/messages.ts";
import { required } from "../../roles/result.ts";
import { formatSelector, isOptOut } from "../../roles/selector.ts";
import { isEnabled, type Stack } from "../../roles/stack/schema.ts";
import { uiCommand } from "../editor/entry.ts";
import { Subcommands } from "../subcommands.ts";
import {
  listing,
  loaded,
  problemLines,
  readArguments,
  type Subcommand,
  selectorOffers,
  tally,
  verdictOn,
} from "./command-parts.ts";
import { UNTRUSTED } from "./library.ts";
import { importSilly, migrate } from "./preset-files.ts";
import { rehearse } from "./requests.ts";
import type { Roles } from "./roles.ts";

const NO_STACKS = "There are no prompt stacks in .pi/forge/prompt-stacks or ~/.pi/forge/prompt-stacks.";
const MOST_HISTORY_SHOWN = 6;

const completeStack: Subcommand["complete"] = ({ library }, _, typed) => selectorOffers(library.catalogs.stacks, typed);

function describeSelection({ selection: { selector, problem, heldNote }, tools, runtime }: Roles): string {
  const active = runtime.pi.getActiveTools();
  const narrowed = active.length < tools.baseline.length ? ` Tools: ${active.join(", ") || "none"}.` : "";
  const selected = problem ? `${selector} is selected, but out of use. ${problem}` : `Active stack: ${selector}.`;
  return visible(`${selector ? selected : "No stack is active."}${heldNote}${narrowed}`);
}

function describeFindings(findings: Roles["findings"]): string[] {
  return [...new Set(findings.map(({ severity, message }) => visible(`${severity}: ${message}`)))];
}

const list: Subcommand = {
  description: "List the stacks",
  run(roles, context) {
    const { catalogs, isTrusted } = roles.library;
    const rows = listing(context, catalogs.stacks, (resource) => ({
      isMarked: resource === roles.selection.active,
      facts: resource.definition ? [counted(resource.definition.items.filter(isEnabled).length, "item")] : [],
      diagnostics: resource.diagnostics,
    }));
    return [
      describeSelection(roles),
      ...(rows.length > 0 ? rows : [NO_STACKS]),
      ...(isTrusted ? [] : [UNTRUSTED]),
    ].join("\n");
  },
};

const use: Subcommand = {
  description: "Select a stack for this branch, or none",
  complete: (...given) => [...completeStack(...given), { value: "none", description: "Switch stacks off" }],
  run(roles, context, line) {
    const [selector = ""] = readArguments(line, "/preset use <stack|none>").words;
    const { catalogs, isTrusted } = roles.library;
    if (!isOptOut(selector) && !isTrusted) throw new Error(UNTRUSTED);
    const stack = isOptOut(selector) ? undefined : usableStack(catalogs.stacks, selector);
    roles.select(context, stack ? formatSelector(stack.key) : null);
    const problems = tally(stack?.diagnostics ?? []);
    return describeSelection(roles) + (problems && ` It has ${problems}: see /preset validate.`);
  },
};

/** The conversation takes a line a message, and only its end is shown. */
function describeMessages(messages: readonly Message[], isGenerated: (message: Message) => boolean): string[] {
  const history = messages.filter((message) => !isGenerated(message));
  const skipped = new Set(history.slice(0, -MOST_HISTORY_SHOWN));
  return messages.flatMap((message) => {
    if (isGenerated(message)) return [`--- ${message.role} ---`, ...textOf(message).split("\n")];
    const heading = message === history[0] ? [`--- history: ${counted(history.length, "message")} ---`] : [];
    return skipped.has(message) ? heading : [...heading, `${message.role}: ${brief(textOf(message), 64)}`];
  });
}

function usableStack(stacks: Catalog<Stack>, selector: string | null | undefined) {
  if (!selector) throw new Error("No stack is active, so name one.");
  return required(stacks.usable(loaded(stacks, selector)));
}

const preview: Subcommand = {
  description: "Show what a stack would send",
  complete: completeStack,
  run(roles, context, line) {
    const { library, selection } = roles;
    const [selector = selection.selector] = readArguments(line, "/preset preview [stack]").words;
    const { key, definition } = usableStack(library.catalogs.stacks, selector);
    const { compilation, tools, system, messages } = rehearse(
      roles,
      context,
      definition,
      context.getSystemPromptOptions(),
    );
    const lines = [
      `Preview of ${formatSelector(key)}. Tools: ${tools.join(", ") || "none"}.`,
      "--- system ---",
      ...system.split("\n"),
      ...describeMessages(messages, (message) => compilation.generated(message)),
    ];
    return [...lines.map(visible), ...describeFindings(compilation.findings)].join("\n");
  },
};

const validate: Subcommand = {
  description: "Check a stack's file, the active one, or else all",
  complete: completeStack,
  async run({ library, selection }, context, line) {
    const [selector = selection.selector] = readArguments(line, "/preset validate [stack]").words;
    const { stacks } = await library.peek(context);
    if (!selector)
      return verdictOn(
        context,
        counted(stacks.all.length, "stack"),
        stacks.all.flatMap((each) => each.diagnostics),
      );
    const { key, diagnostics } = required(stacks.find(selector));
    return verdictOn(context, formatSelector(key), diagnostics);
  },
};

const diagnostics: Subcommand = {
  description: "Show the problems of loading, and of the last prompt",
  run({ library: { catalogs, modules }, findings }, context) {
    const loading = [...modules.diagnostics, ...catalogs.stacks.all.flatMap((stack) => stack.diagnostics)];
    const sections = { Loading: problemLines(context, loading), "The last prompt": describeFindings(findings) };
    return Object.entries(sections)
      .flatMap(([title, lines]) => (lines.length > 0 ? [`${title}:`, ...lines] : `${title}: no problems.`))
      .join("\n");
  },
};

const reload: Subcommand = {
  description: "Read modules, stacks and profiles again",
  async run(roles, context) {
    await roles.reload(context, true);
    const { catalogs, modules } = roles.library;
    const read = { stack: catalogs.stacks.all, profile: catalogs.profiles.all, module: modules.files };
    const counts = Object.entries(read).map(([noun, { length }]) => counted(length, noun));
    const problems = tally([...modules.diagnostics, ...read.stack.flatMap((stack) => stack.diagnostics)]);
    return `Read ${counts.join(", ")}${problems && `, with ${problems}: see /preset diagnostics`}. ${describeSelection(roles)}`;
  },
};

export const PRESET = new Subcommands<Roles>("preset", {
  list,
  use,
  preview,
  validate,
  diagnostics,
  reload,
  ui: uiCommand("stacks"),
  status: { ...list, description: "The same as list" },
  "import-silly": importSilly,
  "migrate-stacks": migrate,
});
