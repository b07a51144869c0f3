// The built-in slots that render as text.
import { formatModel } from "../profile/schema.ts";
import type { Render, SlotContext } from "./context.ts";

type Slot = Render<SlotContext>;

const EXPLORE_WITH_BASH = "Use bash for file operations like ls, rg, find";
const PI_GUIDELINES = ["Be concise in your responses", "Show file paths clearly when working with files"];
const SKILLS_HOW_TO =
  "Each skill below holds instructions for one kind of task. When a task fits a skill's description, read its file " +
  "first. Paths inside a skill are relative to that file's folder.";

function element(tag: string, lines: readonly string[], indent = "  "): string[] {
  return [`<${tag}>`, ...lines.map((line) => indent + line), `</${tag}>`];
}

/** A hidden tool is reached only through another, so Pi's own prompt leaves it out too. */
function declaredTools({ helpers, stack, runtime }: SlotContext): string[] {
  return helpers.selectedToolNames(stack, runtime).filter((name) => !runtime.options.hiddenTools?.includes(name));
}

const tools: Slot = (context) => {
  const { escapeXml, plainBullet } = context.helpers;
  const listed = declaredTools(context)
    .map((name) => ({ name, snippet: context.runtime.options.toolSnippets?.[name] ?? "" }))
    .filter(({ snippet }) => snippet || context.options.onlyWithSnippets !== true);
  const isPlain = context.format() === "plain";
  const lines = listed.map(({ name, snippet }) => {
    if (!isPlain) return `<tool name="${escapeXml(name)}">${escapeXml(snippet)}</tool>`;
    return snippet ? plainBullet(name, snippet) : `- ${name}`;
  });
  if (lines.length === 0) lines.push("(none)");
  return (isPlain ? ["Available tools:", ...lines] : element("available_tools", lines)).join("\n");
};

const toolGuidelines: Slot = (context) => {
  const { options, runtime } = context;
  const names = declaredTools(context);
  const needsHint = names.includes("bash") && !["grep", "find", "ls"].some((name) => names.includes(name));
  const guidelines = [
    needsHint ? `${EXPLORE_WITH_BASH}${options.piStyle === true ? "" : "."}` : "",
    ...names.flatMap((name) => runtime.options.toolGuidelines?.[name] ?? []),
    ...(runtime.options.promptGuidelines ?? []),
    ...(options.includePiDefaultGuidelines === true ? PI_GUIDELINES : []),
  ];
  const bullets = [...new Set(guidelines.map((line) => line.trim()))].filter(Boolean).map((line) => `- ${line}`);
  if (bullets.length === 0) return "";
  if (context.format() === "xml") return element("tool_guidelines", bullets, "").join("\n");
  const heading = typeof options.heading === "string" ? options.heading : "Tool guidelines:";
  return (heading ? [heading, ...bullets] : bullets).join("\n");
};

const skills: Slot = ({ helpers, stack, runtime, options, format }) => {
  const { escapeXml, plainBullet } = helpers;
  const kept = helpers.selectedSkills(stack, runtime);
  const cannotRead = options.requireReadTool === true && !helpers.selectedToolNames(stack, runtime).includes("read");
  if (kept.length === 0 || cannotRead) return "";
  const fields = kept.map(({ name, description, filePath }) => ({ name, description, location: filePath }));
  const asXml = (skill: Record<string, string>) =>
    element(
      "skill",
      Object.entries(skill).map(([tag, text]) => `<${tag}>${escapeXml(text)}</${tag}>`),
    );
  const lines =
    format() === "xml"
      ? element("available_skills", fields.flatMap(asXml))
      : [
          "Available skills:",
          ...fields.map(({ name, description, location }) =>
            plainBullet(name, `${description}\nLocation: ${location}`),
          ),
        ];
  return [SKILLS_HOW_TO, "", ...lines].join("\n");
};

const projectContext: Slot = ({ helpers, runtime, format }) => {
  const files = runtime.options.contextFiles ?? [];
  if (files.length === 0) return "";
  if (format() === "plain") {
    const sections = files.map(({ path, content }) => `Path: ${path}\n${helpers.indentPlainBlock(content, "  ")}`);
    return ["Project context:", ...sections].join("\n\n");
  }
  const sections = files.map(
    ({ path, content }) =>
      `<project_instructions path="${helpers.escapeXml(path)}">\n${content}\n</project_instructions>`,
  );
  return element("project_context", sections, "").join("\n");
};

const variables: Slot = ({ helpers: { escapeXml, plainBullet }, variables, options, format }) => {
  const included = { static: options.includeStatic, session: options.includeSession, turn: options.includeTurn };
  const isXml = format() === "xml";
  const groups = (["static", "session", "turn"] as const).flatMap((scope) => {
    const values = included[scope] === false ? {} : variables.valuesOf(scope);
    const lines = Object.keys(values)
      .sort()
      .map((name) => {
        const text = variables.toPromptText(values[name]);
        return isXml ? `<var name="${escapeXml(name)}">${escapeXml(text)}</var>` : plainBullet(name, text);
      });
    if (lines.length === 0) return [];
    return isXml ? element(scope, lines) : [`${scope}:`, ...lines];
  });
  if (groups.length === 0) return "";
  return (isXml ? element("variables", groups) : ["Variables:", ...groups]).join("\n");
};

const date: Slot = ({ helpers, runtime: { now }, options }) =>
  `Current date: ${helpers.formatDate(now)}${options.includeTime === true ? `\nCurrent time: ${helpers.formatTime(now)}` : ""}`;

const cwd: Slot = ({ helpers, runtime }) => `Current working directory: ${helpers.normalizePath(runtime.options.cwd)}`;

const piDocs: Slot = ({ runtime: { piDocs } }) =>
  piDocs &&
  [
    "Pi documentation (for questions about Pi itself; read the relevant pages in full before you change it):",
    `- Main documentation: ${piDocs.readme}`,
    `- Additional docs: ${piDocs.docs}`,
    `- Examples: ${piDocs.examples}`,
  ].join("\n");

export const SLOTS: Readonly<Record<string, Slot>> = {
  tools,
  "tool-guidelines": toolGuidelines,
  skills,
  "project-context": projectContext,
  variables,
  date,
  cwd,
  "date-cwd": (context) => `${date(context)}\n${cwd(context)}`,
  "active-model": ({ runtime: { model } }) => `Current model: ${model ? formatModel(model) : "(none)"}`,
  "append-system-prompt": ({ runtime }) => runtime.options.appendSystemPrompt,
  "pi-docs": piDocs,
};
