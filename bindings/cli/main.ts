#!/usr/bin/env node
// The `wicket` command.
import { parseArgs } from "node:util";
import manifest from "../../package.json" with { type: "json" };
import { suggestion } from "../policy/config/source.ts";
import { visible } from "../policy/explain.ts";
import { findAgentDir, type Scope } from "../scope/locations.ts";
import { check, checkBatch } from "./check.ts";
import { Exit, UsageError } from "./exit.ts";
import { init } from "./init.ts";
import { validate } from "./validate.ts";

const HELP = `Wicket decides the tool calls of the Pi coding agent.

Usage:
  wicket check COMMAND            Explain the decision for a bash command. Nothing is run.
  wicket check --tool NAME INPUT  The same for another tool. INPUT is a path, or the tool's input as JSON.
  wicket check --batch            Decide JSON Lines of {"tool", "input"} from standard input, one line each.
  wicket validate                 Check the config files.
  wicket init                     Write the reference policy as your global config, if you have none.

Options:
  --json           Print the decision or the problems as JSON.
  --trust-project  Also load the config in this directory's .pi folder.
  -h, --help       Show this text.
  -v, --version    Show the version.

Exit status:
  0  allow, or all is well
  1  review, ask or deny; a config has errors; init found a config
  2  a wrong call, or a bad line in a batch
`;

const OPTIONS = {
  json: { type: "boolean" },
  batch: { type: "boolean" },
  tool: { type: "string" },
  "trust-project": { type: "boolean" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
} as const;

const COMMANDS = ["check", "validate", "init"];

async function run(): Promise<Exit> {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  const [command, ...operands] = positionals;
  if (values.help || values.version || command === "help") {
    process.stdout.write(values.version ? `${manifest.version}\n` : HELP);
    return Exit.Success;
  }
  if (command === undefined) throw new UsageError("Name a command: check, validate or init.");
  if (!COMMANDS.includes(command))
    throw new UsageError(`There is no command "${command}".${suggestion(command, COMMANDS)}`);

  const scope: Scope = { cwd: process.cwd(), agentDir: findAgentDir(), trusted: values["trust-project"] ?? false };
  if (command === "check" && !values.batch) return check(scope, operands, values);
  if (operands.length > 0 || values.tool !== undefined || (values.batch && command !== "check")) {
    throw new UsageError(`wicket ${command}${command === "check" ? " --batch" : ""} takes no such arguments.`);
  }
  if (command === "check") return checkBatch(scope);
  return command === "validate" ? validate(scope, values.json ?? false) : init(scope);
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
