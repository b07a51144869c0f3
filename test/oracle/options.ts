// The options that each installed program says it has, whatever its profile knows.
import { existsSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { isInstalled, runTraced } from "./sandbox.ts";

const OPTION = /(?<![\w-])--?[A-Za-z\d][\w-]*/g;
const BUILTINS = new Set("cd pushd type command : [[ exit break continue wait set export read".split(" "));

export const canRun = ({ argv: [program] }) => BUILTINS.has(program) || isInstalled(program);

function helpCommand([program, subcommand]) {
  if (BUILTINS.has(program)) return `help '${program}'`;
  if (program !== "git") return `env '${program}' --help || '${program}' -h`;
  return `git ${subcommand} -h; git ${subcommand} --git-completion-helper-all`;
}

function manual(name) {
  const file = `/usr/share/man/man1/${name}.1.gz`;
  if (!existsSync(file)) return "";
  return gunzipSync(readFileSync(file))
    .toString()
    .replace(/\\f[A-Z]|\\&/g, "")
    .replaceAll("\\-", "-");
}

/** By profile. git's short help leaves out most options, so manual pages count too where they are installed. */
export async function optionsOf(profiles, world) {
  const helps = await runTraced(
    world,
    profiles.map(({ argv }) => helpCommand(argv)),
  );
  return new Map(
    profiles.map((profile, index) => {
      const [program, subcommand] = profile.argv;
      const walks = profile.options.some(({ names }) => names.includes("--since"));
      const pages =
        program === "git" ? [`git-${subcommand}`, ...(walks ? ["git-log", "git-rev-list"] : [])] : [program];
      return [profile, [...new Set([helps[index].output, ...pages.map(manual)].join("\n").match(OPTION))]];
    }),
  );
}
