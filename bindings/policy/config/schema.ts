// The config file: the one source of its types, its defaults and its JSON Schema.
import * as z from "zod/mini";
import { ACTIONS } from "../../kernel/lattice.ts";

export const GROUPS = [
  "search",
  "vcs-read",
  "nav",
  "text-read",
  "print",
  "system",
  "text-tools",
  "meta",
  "vcs-queries",
  "sed",
  "awk",
  "small-tools",
  "builtins",
  "batch",
] as const;
export const RISK_LEVELS = ["low", "medium", "high", "critical"] as const;
export const FILE_TOOLS = ["read", "grep", "find", "ls", "write", "edit"] as const;
export const SHELL_TOOLS = ["bash", "powershell"] as const;
export const isFileTool = (tool: string): boolean => (FILE_TOOLS as readonly string[]).includes(tool);
export const isShellTool = (tool: string): boolean => (SHELL_TOOLS as readonly string[]).includes(tool);
export const PATH_SURFACES = [
  "path_read",
  "path_write",
  "external_directory_read",
  "external_directory_write",
] as const;
/** Each stands for its `_read` and `_write` surfaces. */
export const SHORTHANDS = ["path", "external_directory"] as const;
export const SURFACES = [...SHELL_TOOLS, ...FILE_TOOLS, ...PATH_SURFACES, ...SHORTHANDS] as const;

export function described<Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema {
  const copy = schema.clone();
  z.globalRegistry.add(copy, { description });
  return copy;
}

function setting<Schema extends z.ZodMiniType>(
  schema: Schema,
  value: z.util.NoUndefined<z.output<Schema>>,
  description: string,
) {
  return described(z._default(schema, value), description);
}

/** Every field of a section has a default, so the section has one too. */
function section<Shape extends z.core.$ZodShape>(description: string, shape: Shape) {
  const object = z.strictObject(shape);
  return described(z.prefault(object, {} as z.input<typeof object>), description);
}

function isRegExp(source: string): boolean {
  try {
    return new RegExp(source) instanceof RegExp;
  } catch {
    return false;
  }
}

const toggle = (value: boolean, description: string) => setting(z.boolean(), value, description);
const count = (least: number, value: number, description: string) =>
  setting(z.int().check(z.gte(least)), value, description);
const name = z.string().check(z.regex(/\S/, "must not be empty"));
const names = (description: string) => setting(z.array(name), [], description);
const model = (description: string) => setting(z.nullable(z.string()), null, description);
const effort = setting(
  z.nullable(z.enum(["minimal", "low", "medium", "high", "xhigh", "max"])),
  null,
  "How hard the model thinks. null sends no reasoning option.",
);

export const actionSchema = z.enum(ACTIONS);
const notAllow = z.enum(["review", "ask", "deny"]);

const verdictSchema = z.union([
  actionSchema,
  z.strictObject({ action: actionSchema, reason: described(z.optional(z.string()), "Shown to the agent and to you.") }),
]);
const surface = z.union([verdictSchema, z.record(z.string(), verdictSchema)]);

const profileSchema = z
  .strictObject({
    argv: described(z.array(name).check(z.minLength(1)), "The words that the command starts with."),
    roles: setting(
      z.array(z.enum(["paths", "pattern", "script"])),
      ["paths"],
      "What each operand is; the last role takes the rest. [] allows no operand.",
    ),
    script: setting(
      z.array(z.string().check(z.refine(isRegExp, "is not a valid regular expression"))),
      [],
      "Regular expressions. One must match the whole of each script operand.",
    ),
    optionPolicy: setting(
      z.enum(["deny-list", "allow-list"]),
      "deny-list",
      "With allow-list, only safeOptions may be used.",
    ),
    safeOptions: names("Options that are known to be harmless."),
    unsafeOptions: names("Options that write a file or run a program."),
    nonFileValueOptions: names("Options that take a value that is not a file."),
    onlyWithinRoots: toggle(false, "Require at least one path, and all of them inside the roots."),
    reason: described(z.optional(z.string()), "Why the command only reads."),
  })
  .check(
    z.refine(
      ({ roles, script }) => !roles.includes("script") || script.length > 0,
      'has the role "script" but no "script" patterns',
    ),
  );

const exampleSchema = z.strictObject({
  tool: described(z.optional(name), "By default bash."),
  command: described(z.optional(z.string()), "For a shell."),
  path: described(z.optional(z.string()), "For a file tool."),
  input: described(z.optional(z.record(z.string(), z.unknown())), "The tool's other inputs."),
  expect: described(actionSchema, "The policy's answer, before any reviewer or person."),
});

export const configSchema = z.strictObject({
  $schema: z.optional(z.string()),
  enabled: toggle(true, "false lets every call through unjudged."),
  yoloMode: toggle(false, "Turns every ask and review into allow. Denials stand."),
  debugLog: toggle(false, "Also log each call's facts and the reviewer's prompts, which may hold session content."),
  auditLog: section("The log of decisions.", {
    enabled: toggle(true, "Write one line for each decision."),
    retentionDays: count(1, 14, "Days of logs to keep, today included."),
  }),
  gate: setting(
    z.enum(["side-effect", "all"]),
    "side-effect",
    "side-effect judges Pi's built-in tools; all adds custom and MCP tools.",
  ),
  extraTools: names("More tools to judge."),
  onReviewUnavailable: described(
    z.optional(actionSchema),
    "When no review can be had. By default deny, or ask while there is no reviewer.model or a config is broken.",
  ),
  onUnresolvedFacts: setting(
    actionSchema,
    "review",
    "When a program, script or path cannot be known before the command runs.",
  ),
  onAskWithoutUI: setting(actionSchema, "deny", "When nobody can be asked. Anything but allow blocks the call."),
  onMixedCommandActions: setting(notAllow, "deny", "When one command of a call is denied and the others are allowed."),
  reviewer: section("The model that reviews calls.", {
    model: model("provider/model-id, from Pi's models. The session's own model is never used instead."),
    reasoningEffort: effort,
    timeoutMs: count(1, 20_000, "The deadline for one review."),
    maxEvidenceRounds: count(0, 3, "Rounds of read-only tool calls that the reviewer may make."),
    evidenceTools: toggle(true, "Let the reviewer read and search files."),
    transcript: toggle(true, "Show the reviewer the conversation."),
    transcriptBudgetChars: count(0, 24_000, "How much of the conversation it sees."),
    maxAllowRiskLevel: setting(
      z.enum(RISK_LEVELS),
      "medium",
      "A riskier call that the reviewer allows still goes to a person.",
    ),
  }),
  userBashPolicy: section("Commands that you type as !command or !!command.", {
    enabled: toggle(true, "Judge them too."),
    autoReview: toggle(true, "false asks you in place of the reviewer."),
    model: model("null uses reviewer.model."),
    reasoningEffort: effort,
  }),
  classifier: section("Scores the session in the background, and lets reviews be skipped while it looks safe.", {
    enabled: toggle(false, "It allows first and judges afterwards, so it is off by default."),
    model: model("null uses reviewer.model."),
    reasoningEffort: effort,
    timeoutMs: count(1, 15_000, "The deadline for one score."),
    maxLag: count(0, 2, "How many calls old a score may be."),
  }),
  circuitBreaker: section("Ends a run that keeps being denied.", {
    consecutiveDenials: count(0, 3, "Denials in a row. 0 turns this off."),
    recentDenials: count(0, 10, "Denials within the window. 0 turns this off."),
    windowSize: count(0, 50, "The window, in calls."),
  }),
  cache: section("Remembers the reviewer's verdicts, in memory.", {
    enabled: toggle(true, "Reuse a verdict for the same call."),
    ttlMs: count(0, 300_000, "How long a verdict holds."),
    maxEntries: count(0, 200, "How many verdicts are kept."),
  }),
  sessionGrants: section("Approvals that hold until you say something new.", {
    enabled: toggle(true, "Offer them in the dialog."),
  }),
  subagentPolicy: section("Child agents.", {
    enabled: toggle(true, "Give child agents a stricter default."),
    defaultAction: setting(notAllow, "review", "The least that a child's call gets when no rule matches."),
    allowSessionGrants: toggle(false, "Let a child make and use session grants."),
  }),
  workingDirectory: section("What counts as inside the workspace, and which commands only read.", {
    allowRoots: names("More directories that count as inside. ~ and relative paths work."),
    readOnly: section("Commands that are allowed without review.", {
      profiles: setting(z.array(z.enum(GROUPS)), GROUPS.slice(0, 6), "The built-in groups to use."),
      commands: setting(z.array(z.union([name, profileSchema])), [], "Your own profiles, tried before the groups."),
      unsafeOptions: names("Options that cancel the exemption of any command."),
      sinks: names("Files besides the null device that writing to changes nothing."),
    }),
    readOnlyCommands: setting(
      z.array(name),
      ["pwd", "ls", "cat", "head", "tail", "wc", "git status", "git diff", "git log", "git show"],
      "Commands by their first words, tried after the groups. A list replaces the default one.",
    ),
  }),
  permission: described(
    z.optional(
      z.catchall(
        z.object({
          "*": described(z.optional(verdictSchema), "Replaces every default action."),
          ...(Object.fromEntries(SURFACES.map((key) => [key, z.optional(surface)])) as Record<
            (typeof SURFACES)[number],
            z.ZodMiniOptional<typeof surface>
          >),
        }),
        z.optional(surface),
      ),
    ),
    "Rules by surface: an action, or patterns with their actions. The last matching pattern wins.",
  ),
  examples: described(z.optional(z.array(exampleSchema)), "Calls that wicket validate decides. Nothing is run."),
});

/** A config as it is written. */
export type Config = z.input<typeof configSchema>;
export type CustomProfile = z.output<typeof profileSchema>;
/** A config's switches, with defaults filled in. */
export type Settings = Omit<z.output<typeof configSchema>, "$schema" | "permission" | "examples">;
