// The `vcs-read` group.
import { option, Role, Syntax } from "../../kernel/profile-table.ts";
import { type Entry, type Profile, profile, Trait } from "./profile.ts";

const { unsafe, flag, text, attached, value, file, first } = option;

/**
 * `--help` starts a manual viewer, `--stdin` takes revisions that cannot be seen, merging again runs drivers,
 * and the indexed objects are every file without its name.
 */
const ALWAYS_UNSAFE = unsafe(
  "--output --ext-diff --help --stdin --show-signature --remerge-diff --diff-merges --end-of-options --indexed-objects",
);
/** These placeholders and sort keys run gpg. */
const VERIFIES_SIGNATURE = /%[+ -]?G|(?:^|%\()-?(?:v:|version:)?\*?signature/;
/** An object's hash does not say which file it is. */
const HASH = /(?:^|-g)[\da-f]{4,}(?:\^\{.*\})?$/i;

const DIFF_OPTIONS = [
  flag(
    "-p -u -c -W --patch --patch-with-stat --patch-with-raw --cc --dd --binary --check --function-context",
    Trait.Patch,
  ),
  attached("-U --unified", Trait.Patch),
  attached("--word-diff --color-words", Trait.Patch | Trait.HidesNames),
  text("--word-diff-regex", Trait.Patch | Trait.HidesNames),
  value("-L", Role.Revision, Trait.Patch),
  flag(
    "-s --no-patch --name-only --name-status --numstat --shortstat --summary --compact-summary --raw --quiet",
    Trait.Summary,
  ),
  attached("--stat --dirstat", Trait.Summary),
  flag("--no-quiet --no-compact-summary --no-no-patch", Trait.Restores),
  attached("--relative --submodule", Trait.HidesNames),
  flag("-R -z --graph --no-prefix --no-index", Trait.HidesNames),
  text("--src-prefix --dst-prefix --line-prefix", Trait.HidesNames),
  flag("--full-diff --follow --ignore-missing", Trait.Widens),
  attached("-M -C -B -X --color --color-moved --find-renames --find-copies --ignore-submodules --abbrev"),
  text(`-S -G -I -l --diff-filter --ignore-matching-lines --anchored --diff-algorithm --find-object --rotate-to --skip-to
    --color-moved-ws --ws-error-highlight --inter-hunk-context --stat-width --stat-name-width --stat-graph-width
    --stat-count --max-depth`),
  file("-O"),
  flag("--text"),
];

/** Every command that takes a revision range reads these, `git diff` included. */
const WALK_OPTIONS = [
  text(`--max-count --skip --since --since-as-filter --until --after --before --max-age --min-age --author --grep
    --grep-reflog --date --exclude --exclude-hidden --glob --encoding --decorate-refs --decorate-refs-exclude`),
  // Its value is shown as an operand would be, and may be any file.
  unsafe("--default"),
  attached("--format --pretty", 0, Role.Script),
  attached("--decorate --branches --tags --remotes --notes"),
];

export const HISTORY = [...DIFF_OPTIONS, ...WALK_OPTIONS, text("-n --committer")];
export const REF_FILTERS = [
  text("--contains --no-contains --merged --no-merged --points-at"),
  value("--sort --format", Role.Script),
];

export const BRANCH_OPTIONS = [
  flag("-a -r -v -l -i --all --remotes --verbose --show-current --ignore-case --no-color --no-column --no-abbrev"),
  attached("--color --column --abbrev"),
  ...REF_FILTERS,
];

export function git(subcommand: string, reason: string, { options = [], traits = 0, ...entry }: Entry = {}): Profile {
  return profile("vcs-read", `git ${subcommand}`, reason, {
    roles: [Role.Revision],
    syntax: Syntax.Permuted,
    acceptsScript: (format) => !VERIFIES_SIGNATURE.test(format),
    ...entry,
    traits: traits | Trait.Git | Trait.ReadsHere,
    options: [ALWAYS_UNSAFE, ...options],
  });
}

export const GIT: readonly Profile[] = [
  git("status", "shows the state of the work tree", {
    options: [
      flag("-v --verbose", Trait.Patch | Trait.Widens | Trait.HidesNames),
      attached("-u --untracked-files --ignored --porcelain"),
      flag("--short"),
    ],
  }),
  git("diff", "shows changes", { traits: Trait.PatchByDefault, options: HISTORY }),
  git("log", "shows history", { options: HISTORY }),
  git("show", "shows commits and their files", { traits: Trait.PatchByDefault, options: HISTORY }),
  git("ls-files", "lists files", {
    options: [text("-x --exclude --format --with-tree"), file("-X --exclude-from --exclude-per-directory")],
  }),
  git("ls-tree", "lists a tree", { options: [text("--format")] }),
  git("rev-parse", "resolves names", { options: [attached("--short --abbrev-ref --path-format")] }),
  git("blame", "shows who changed each line", {
    options: [...WALK_OPTIONS, text("-L --ignore-rev"), attached("-M -C"), file("-S -O --contents --ignore-revs-file")],
  }),
  git("shortlog", "summarises history", { options: [...WALK_OPTIONS, attached("-w"), value("--group", Role.Script)] }),
  git("describe", "names a commit", {
    options: [text("--match --exclude --candidates"), attached("--dirty --abbrev")],
  }),
  git("cat-file", "prints an object", {
    options: [unsafe("--batch --filters --textconv --path")],
    refuses: ({ text }, _, args) => HASH.test(text) && !(args.length === 4 && /^-[tse]$/.test(args[2]?.text ?? "")),
  }),
  git("for-each-ref", "lists references", { roles: [Role.Text], options: [...REF_FILTERS, text("--count --exclude")] }),
  git("grep", "searches tracked files", {
    roles: [Role.Text, Role.Revision],
    traits: Trait.Searches,
    options: [
      unsafe("-O --open-files-in-pager --ext-grep --textconv"),
      first("-e", Role.Text),
      first("-f", Role.Path),
      flag("-l -L --name-only --files-with-matches --files-without-match -c --count -q --quiet", Trait.NoContent),
      flag("--no-name-only --no-files-with-matches --no-files-without-match --no-count --no-quiet", Trait.Restores),
      flag("-h --heading -z --null --full-name -p --show-function -W --function-context", Trait.HidesNames),
      text("-A -B -C --after-context --before-context --context"),
      flag("-i -n -w -v -E -F -P -I --line-number --or --text"),
      attached("--color"),
      text("-m --max-count --max-depth --threads"),
    ],
  }),
  git("branch", "lists branches", {
    roles: [],
    allowList: true,
    options: [...BRANCH_OPTIONS, flag("--list")],
  }),
  git("remote -v", "lists remotes", { roles: [], allowList: true }),
  git("worktree list", "lists work trees", {
    roles: [],
    allowList: true,
    options: [flag("-v -z --verbose --porcelain")],
  }),
  git("stash list", "lists stashes", { options: HISTORY }),
];
