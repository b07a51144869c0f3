// How many of a command's first words say what it does, so that a pattern may leave the rest open.
import { programName } from "../../shell/arguments.ts";

const setOf = (names: string) => new Set(names.trim().split(/\s+/));

/** Whatever their arguments, these do one ordinary job. */
const SINGLE_PURPOSE = setOf(`
  mkdir touch true false test [ [[ sleep basename dirname uniq seq sha256sum shasum md5sum column
  tsc eslint prettier oxlint vitest jest mocha pytest mypy pyright black flake8 pylint isort rustfmt gofmt goimports
  shellcheck rspec rubocop phpunit ctest
`);

/** Their first operand is the program. With none, or with an option first, the code comes from elsewhere. */
const INTERPRETERS =
  /^(?:python[\d.]*|pypy\d?|node|tsx|ts-node|ruby|perl|php|lua|Rscript|java|(?:ba|z|da|k|fi)?sh|source|\.|pwsh|osascript)$/;

/** What these do depends on every argument, and can destroy, publish or run anything. */
const NEVER_OPEN = setOf(`
  rm rmdir mv cp ln dd tee truncate shred chmod chown chgrp install kill pkill killall mount umount crontab
  sed awk gawk find xargs tar zip unzip rsync patch curl wget ssh scp sftp nc env sudo doas su eval exec open
  export cd psql mysql sqlite3 redis-cli timeout nice nohup time command watch
`);

/** Subcommands that hand on to another name. */
const RUNNERS = setOf(`
  run run-script exec x dlx tool compose stash remote worktree submodule pr issue repo release workflow mod pip
  workspace task npm npx yarn pnpm bun uv uvx poetry cargo go git make rtk
`);

/** Subcommands that destroy, publish, install or reconfigure. */
const WEIGHTY = setOf(`
  push reset clean checkout restore switch rebase merge branch tag config gc prune drop clear filter-branch update-ref
  publish unpublish deploy install i add uninstall remove rm rmi delete destroy apply kill stop restart
  login logout api create edit close comment upload sync set eval
`);

const NAME = /^[\w@][\w:@/.-]*$/;
const SUBCOMMAND = /^[a-z][\w:-]*$/;

function isWeighty(program: string, word: string): boolean {
  return WEIGHTY.has(word) && !(program === "git" && word === "add");
}

/** Undefined if no part of the command is safe to leave open. */
export function fixedWords(words: readonly string[]): number | undefined {
  const [path = "", first = "", second = ""] = words;
  const program = programName(path);
  if (NEVER_OPEN.has(program)) return undefined;
  if (INTERPRETERS.test(program)) {
    if (first === "-m") return NAME.test(second) ? offset(2, fixedWords(words.slice(2))) : undefined;
    return /^[^-*?]+\.\w+$/.test(first) ? 2 : undefined;
  }
  if (SINGLE_PURPOSE.has(program) || (/^(?:\.\/|\w[\w-]*\/).*\.\w+$/.test(path) && !/[*?]/.test(path))) return 1;
  if (/^(?:npx|pnpx|bunx|uvx|rtk)$/.test(program))
    return NAME.test(first) ? offset(1, fixedWords(words.slice(1))) : undefined;
  if (!SUBCOMMAND.test(first) || isWeighty(program, first)) return undefined;
  if (
    INTERPRETERS.test(first) ||
    NEVER_OPEN.has(first) ||
    (/^(?:docker|podman|kubectl)$/.test(program) && RUNNERS.has(first) && first !== "compose")
  )
    return undefined;
  if (!RUNNERS.has(first)) return 2;
  if (INTERPRETERS.test(second) || NEVER_OPEN.has(second)) return offset(2, fixedWords(words.slice(2)));
  return NAME.test(second) && !isWeighty(program, second) && !RUNNERS.has(second) ? 3 : undefined;
}

function offset(by: number, count: number | undefined): number | undefined {
  return count === undefined ? undefined : by + count;
}

/** Whether it takes its code from its input, so that the same words can do anything. */
export function runsItsInput(words: readonly string[]): boolean {
  const start = words.findIndex((word) => INTERPRETERS.test(programName(word)) && word !== ".");
  return (
    start >= 0 &&
    words.slice(start + 1).every((word) => word.startsWith("-") && !/^--?(?:version|help|test)$/.test(word))
  );
}

/**
 * Whether a pattern leaves open which program runs, or what an interpreter, runner or multi-tool is told to do.
 * The user may widen a pattern as far as a subcommand.
 */
export function isBlanket(pattern: string): boolean {
  const words = pattern.trim().split(/\s+/);
  const open = words.findIndex((word) => /[*?]/.test(word));
  if (open < 0) return runsItsInput(words);
  const fixed = words.slice(0, open).filter((word) => !/^\w+=/.test(word));
  const operands = fixed.slice(1).filter((word) => !word.startsWith("-"));
  const last = programName(operands.at(-1) ?? fixed[0] ?? "");
  if (
    fixed.length === 0 ||
    /^(?:sudo|doas|env|xargs|eval|exec|timeout|nice|nohup|time|command|watch)$/.test(fixed[0] as string)
  )
    return true;
  // `npm run test:*` and `rm build/*` leave open only the end of a name.
  if (/^(?:\.\/)?\w[\w.-]*[/:]/.test(words[open] as string)) return false;
  if (operands.length === 0) return fixedWords(fixed.slice(0, 1)) !== 1;
  return RUNNERS.has(last) || INTERPRETERS.test(last);
}
