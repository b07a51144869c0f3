// Which commands are everyday development work, and how much of each a pattern may leave open. It lists what is known
// to be routine, since no list of what destroys or publishes could be complete.
import {
  DESTRUCTIVE,
  INTERPRETERS,
  LAUNCHERS,
  nameOf,
  OPEN_ENDED,
  Phrases,
  SCRIPT_RUNNERS,
  setOf,
  TASK_RUNNERS,
  TOOLCHAINS,
  type Words,
  WRAPPERS,
} from "./programs.ts";

/** These do one job, whatever follows. */
const ONE_JOB = new Phrases(`
  mkdir, touch, true, false, sleep, basename, dirname, seq,
  tsc, tsgo, vue-tsc, eslint, prettier, oxlint, stylelint, vitest, jest, mocha, playwright test, node --test,
  pytest, unittest, mypy, pyright, black, flake8, pylint, isort, pip list, pip show,
  gofmt, gofumpt, goimports, staticcheck, govulncheck, golangci-lint run, go list, go doc, go version, go mod tidy,
  rustfmt, cargo tree, cargo metadata, javac, rspec, rubocop, phpunit, shellcheck, npm ls, npm view, npm outdated,
  terraform validate, terraform fmt, tofu validate, tofu fmt, helm lint, buf lint,
  git add, git commit, git status, docker ps, docker images,
  gh pr view, gh pr list, gh pr diff, gh pr checks, gh pr status, gh issue view, gh issue list, gh repo view,
  gh run view, gh run list, gh run watch
`);

/** Routine with plain names and these options. Others would write a file, run a program or overwrite a branch. */
const AS_WRITTEN = new Phrases("git diff, git log, git show, git fetch, git pull, go env, tox, nox");
const PLAIN_WORD = /^(?:\w[\w./~^-]*|-\d+|--(?:stat|oneline|cached|staged|name-only|rebase|ff-only|all|tags))$/;

/** A script, task or subcommand is routine if a part of its name is one of these, and no part is weighty. */
const ROUTINE = setOf(`
  test tests spec e2e coverage bench lint clippy vet check typecheck types tsc verify validate analyze
  fmt format prettier eslint build compile generate codegen doc
`);
const WEIGHTY =
  /deploy|publish|release|push|upload|ship|clean|reset|drop|delete|destroy|remove|prune|purge|wipe|nuke|erase|truncat|teardown|rollback|rollout|promote|submit|migrat|seed|install|sudo|kill|(?:\b|_)(?:rm|disk|drive)(?:\b|_)/i;
/** After an unknown program, `test` or `build` may as well be a folder, a host or a database. These hardly are. */
const PLAINLY_VERBS = setOf("lint typecheck fmt vet validate check status");

/** Options before a subcommand that only choose a package or a folder, or how much is printed. */
const QUIET_FLAGS = setOf("-s --silent -q --quiet -r --recursive --no-pager -y --yes --no-install --bun --");
const PLACE_OPTIONS = setOf("-C --prefix --cwd --dir --filter --workspace");
const TASK_OPTION = /^(?:-[qsB]|-j\d*|--(?:quiet|silent|offline|no-daemon|stacktrace|info)|-Dtest=[\w.#]+)$/;

const NAME = /^\w[\w:.-]*$/;
const PROJECT_FILE = /^(?:\.\/)?(?:\w[\w.-]*\/)*\w[\w-]*\.\w+$/;
const MOST_LAUNCHERS = 3;

function isRoutine(name: string): boolean {
  return NAME.test(name) && !WEIGHTY.test(name) && name.split(/[:._-]/).some((part) => ROUTINE.has(part));
}

/** The index of the first word from `start` on that is not a harmless option. */
function afterOptions(words: Words, start: number): number {
  let index = start;
  for (let word = words[index]; word !== undefined; word = words[index]) {
    if (PLACE_OPTIONS.has(word)) index += 2;
    else if (QUIET_FLAGS.has(word) || PLACE_OPTIONS.has(word.replace(/=.*/s, ""))) index++;
    else break;
  }
  return index;
}

function isRoutineScript(path: string): boolean {
  return PROJECT_FILE.test(path) && !WEIGHTY.test(path) && isRoutine(nameOf(path));
}

/** How many words say what the command does. `Infinity` if it is routine only as it stands. */
function fixedWords(words: Words, launchers = 0): number | undefined {
  const [path = "", first = ""] = words;
  const program = nameOf(path);
  const inside = (start: number): number | undefined => {
    const fixed = launchers < MOST_LAUNCHERS ? fixedWords(words.slice(start), launchers + 1) : undefined;
    return fixed && start + fixed;
  };
  if (path.startsWith("-") || DESTRUCTIVE.has(program) || WRAPPERS.has(program) || OPEN_ENDED.lengthIn(words))
    return undefined;
  if (LAUNCHERS.lengthIn(words)) return inside(afterOptions(words, LAUNCHERS.lengthIn(words)));
  if (INTERPRETERS.has(program) && !ONE_JOB.lengthIn(words)) return PROJECT_FILE.test(first) ? inside(1) : undefined;
  if (TASK_RUNNERS.lengthIn(words)) {
    const tasks = words.slice(TASK_RUNNERS.lengthIn(words));
    // Only make's default task is a build by convention, and with no task sbt obeys its input.
    const isNamed = program === "make" || tasks.some(isRoutine);
    return isNamed && tasks.every((word) => isRoutine(word) || TASK_OPTION.test(word)) ? Infinity : undefined;
  }

  const subcommand = program === "git" || TOOLCHAINS.has(program) ? afterOptions(words, 1) : 1;
  const bare = [path, ...words.slice(subcommand)];
  const skipped = subcommand - 1;
  if (ONE_JOB.lengthIn(bare)) return skipped + ONE_JOB.lengthIn(bare);
  if (AS_WRITTEN.lengthIn(bare))
    return bare.every((word) => PLAIN_WORD.test(word) && !WEIGHTY.test(word)) ? Infinity : undefined;
  if (TOOLCHAINS.has(program)) {
    const name = SCRIPT_RUNNERS.lengthIn(bare) ? afterOptions(words, subcommand + 1) : subcommand;
    if (isRoutine(words[name] ?? "")) return name + 1;
    // These also run an installed program by its name.
    return /^(?:pnpm|yarn|bun)$/.test(program) && ONE_JOB.lengthIn(words.slice(name)) ? inside(name) : undefined;
  }
  if (isRoutineScript(path)) return 1;
  // An unknown program may take more verbs after this one, as in `gulp lint deploy`.
  return words.length === 2 && PLAINLY_VERBS.has(first) && !WEIGHTY.test(path) ? Infinity : undefined;
}

/** The pattern for a routine command: its first words and ` *`, or all of it. Undefined for any other command. */
export function routinePattern(words: Words): string | undefined {
  const fixed = fixedWords(words);
  const start = words.slice(0, fixed).join(" ");
  if (fixed === undefined || /[*?]/.test(start)) return undefined;
  return fixed === Infinity ? start : `${start} *`;
}
