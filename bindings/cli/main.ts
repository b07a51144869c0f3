// The `wicket` command.
import { parseArgs } from "node:util";
import manifest from "../../package.json" with { type: "json" };
import { suggestion } from "../policy/config/source.ts";
import { visible } from "../policy/explain.ts";
import { findAgentDir, type Scope } from "../scope/locations.ts";
import { check, checkBatch } from "./check.ts";
import { Exit, UsageError } from "./exit.ts";

const HELP = `Wicket decides the tool calls of the Pi coding agent.

Usage:
  wicket check COMMAND            Explain the decision for a bash command. Nothing is run.
  wicket check --tool NAME INPUT  The same for another tool. INPUT is a path, or the tool's input as JSON.
  wicket check --batch            Decide JSON Lines of {"tool", "input"} from standard input, one line each.
  wicket validate                 Check the config files for errors and mistakes, and decide their examples.
  wicket init                     Write the reference policy as your global config, if you have none.
  wicket replay [FILE…]           Decide past calls again, and show what interrupts most.
  wicket suggest [FILE…]          Propose the allow rules that would have saved the most interruptions.
  wicket editor                   Serve the browser editor, print its address and open it.

FILE is a Pi session, an audit log, JSON Lines of {"command"}, a folder of those, or - for standard input.
With no FILE, your audit logs are read.

Options:
  --json                 Print JSON. For suggest, that is a config with the rules.
  --trust-project        Also load the config in this directory's .pi folder.
  --config FILE          A draft of the global config: validate checks it, and replay shows what it would change.
  --project-config FILE  The same for the project's config.
  --strict               validate: fail on warnings too.
  --top N                replay, suggest: list N items, in place of 10.
  --project              suggest: rules for this project's config, from this project's calls.
  --apply                suggest: ask about each rule, and save those that get a yes.
  --no-open              editor: only print the address.
  -h, --help             Show this text.
  -v, --version          Show the version.

Exit status:
  0  allow, or all is well
  1  review, ask or deny; a config has errors or an example fails; init found a config
  2  a wrong call, a file that cannot be read, or a bad line in a batch
`;

const OPTIONS = {
  json: { type: "boolean" },
  batch: { type: "boolean" },
  tool: { type: "string" },
  config: { type: "string" },
  "project-config": { type: "string" },
  strict: { type: "boolean" },
  top: { type: "string" },
  project: { type: "boolean" },
  apply: { type: "boolean" },
  "no-open": { type: "boolean" },
  "trust-project": { type: "boolean" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
} as const;

type Values = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>["values"];

interface Command {
  readonly options: readonly (keyof Values)[];
  readonly takesOperands: boolean;
  run(scope: Scope, operands: readonly string[], values: Values): Promise<Exit>;
}

/** Only `check` is loaded at the start, since scripts call it for every command. */
const COMMANDS: Readonly<Record<string, Command>> = {
  check: {
    options: ["json", "tool", "batch"],
    takesOperands: true,
    run(scope, operands, values) {
      if (!values.batch) return check(scope, operands, values);
      if (operands.length > 0 || values.tool !== undefined)
        throw new UsageError("wicket check --batch takes no such arguments.");
      return checkBatch(scope);
    },
  },
  validate: {
    options: ["json", "config", "project-config", "strict"],
    takesOperands: false,
    run: async (scope, _, values) => (await import("./validate.ts")).validate(scope, values),
  },
  init: { options: [], takesOperands: false, run: async (scope) => (await import("./init.ts")).init(scope) },
  replay: {
    options: ["json", "config", "project-config", "top"],
    takesOperands: true,
    run: async (...given) => (await import("./replay.ts")).runReplay(...given),
  },
  suggest: {
    options: ["json", "top", "project", "apply"],
    takesOperands: true,
    run: async (...given) => (await import("./suggest.ts")).runSuggest(...given),
  },
  editor: {
    options: ["no-open"],
    takesOperands: false,
    run: async (scope, _, values) => (await import("./editor.ts")).runEditor(scope, values),
  },
};

async function run(): Promise<Exit> {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  const [name, ...operands] = positionals;
  if (values.help || values.version || name === "help") {
    process.stdout.write(values.version ? `${manifest.version}\n` : HELP);
    return Exit.Success;
  }
  const names = Object.keys(COMMANDS);
  if (name === undefined) throw new UsageError(`Name a command: ${names.join(", ")}.`);
  if (!names.includes(name)) throw new UsageError(`There is no command "${name}".${suggestion(name, names)}`);

  const command = COMMANDS[name] as Command;
  const { "trust-project": trusted = false, ...own } = values;
  const stray = Object.keys(own).find((option) => !command.options.some((known) => known === option));
  if (stray !== undefined) throw new UsageError(`wicket ${name} takes no --${stray}.`);
  if (operands.length > 0 && !command.takesOperands) throw new UsageError(`wicket ${name} takes no such arguments.`);
  return command.run({ cwd: process.cwd(), agentDir: findAgentDir(), trusted }, operands, values);
}

// A reader such as `head` may stop listening.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(error.code === "EPIPE" ? process.exitCode : Exit.WrongCall),
);

try {
  process.exitCode = await run();
} catch (error) {
  const { message, code } = error as NodeJS.ErrnoException;
  const isUsage = error instanceof UsageError || code?.startsWith("ERR_PARSE_ARGS");
  process.stderr.write(`wicket: ${visible(message)}\n${isUsage ? "See wicket --help.\n" : ""}`);
  process.exitCode = Exit.WrongCall;
}
