// What is known of common programs, for judging how much a pattern lets through.
import { programName } from "../../shell/arguments.ts";

export type Words = readonly string[];

export const setOf = (names: string): ReadonlySet<string> => new Set(names.trim().split(/\s+/));

/** Starts of commands, separated by commas. */
export class Phrases {
  readonly #byProgram = new Map<string, Words[]>();

  constructor(phrases: string) {
    for (const phrase of phrases.split(",")) {
      const [program = "", ...rest] = phrase.trim().split(" ");
      this.#byProgram.set(program, [...(this.#byProgram.get(program) ?? []), rest]);
    }
  }

  /** How many words the first phrase that fits takes up, or 0. */
  lengthIn([path = "", ...args]: Words): number {
    const rest = this.#byProgram.get(nameOf(path))?.find((words) => words.every((word, at) => word === args[at]));
    return rest ? rest.length + 1 : 0;
  }
}

/** Without its folder or version: `/usr/bin/python3.12` is `python`, and `eslint@9` is `eslint`. */
export function nameOf(path: string): string {
  return programName(path).replace(/(?<=^(?:python|pypy|pip))[\d.]+$|(?<=.)@.*/, "");
}

/** Their first operand is the code to run. With none, it comes from an option or from their input. */
export const INTERPRETERS = setOf(`
  sh bash zsh dash ksh ash fish csh tcsh source . pwsh powershell cmd osascript
  python pypy node nodejs tsx ts-node ruby perl php lua rscript java
`);

/** Package managers and version managers that fetch or find the command that follows, and run it. */
export const LAUNCHERS = new Phrases(`
  npx, pnpx, bunx, uvx, npm exec, npm x, pnpm exec, pnpm dlx, yarn exec, yarn dlx, bun x, python -m, pipx run, uv run,
  poetry run, pipenv run, pdm run, bundle exec, go tool, mise exec, mise x, rtk proxy, rtk
`);

/** They run the command that follows with other rights, arguments or surroundings. */
export const WRAPPERS = setOf(`
  sudo doas su pkexec env xargs parallel eval exec command builtin busybox timeout nice nohup time watch stdbuf setsid
`);

/** They take one subcommand or script name, which gets the remaining arguments. */
export const TOOLCHAINS = setOf(`
  npm pnpm yarn bun deno go cargo dotnet swift zig dart flutter mix composer biome ruff next vite manage.py
`);

/** Toolchain subcommands whose first operand names a script or a program of the project. */
export const SCRIPT_RUNNERS = new Phrases(`
  npm run, npm run-script, pnpm run, yarn run, bun run, deno task, deno run, composer run, go run
`);

/** They take any number of tasks, so `make test *` would cover `make test deploy`. */
export const TASK_RUNNERS = new Phrases(`
  make, just, task, rake, mvn, mvnw, gradle, gradlew, sbt, mise run, turbo run, zig build,
  gmake, ninja, ant, gulp, grunt, mage, invoke, setup.py
`);

/** Some subcommand or option of theirs runs any program. */
export const MULTI_TOOLS = setOf(`
  git gh docker podman kubectl uv pip pipx poetry bundle mise aws gcloud az terraform
`);

/** They run any program if their last arguments say so, whatever the first ones are. */
export const OPEN_ENDED = new Phrases(`
  find, sed, awk, gawk, ssh, docker run, docker exec, docker compose run, docker compose exec, podman run, podman exec,
  kubectl exec, kubectl run, deno eval, git -c, git bisect run, git submodule foreach, psql, mysql, sqlite3
`);

export const DESTRUCTIVE = setOf(`
  rm rmdir unlink rimraf trash mv cp ln dd tee truncate shred chmod chown chgrp rsync kill pkill killall dropdb
`);
