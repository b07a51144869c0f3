// The `vcs-read` group.
import { option, Role, Syntax } from "../../kernel/profile-table.ts";
import { type Entry, type Profile, profile, Trait } from "./profile.ts";

const { unsafe, flag, text, attached, value, file, first } = option;

/** `--help` starts a manual viewer, and `--stdin` takes revisions and paths that cannot be seen. */
const ALWAYS_UNSAFE = unsafe("--output --ext-diff --help --stdin --show-signature --remerge-diff");
/** These placeholders run gpg. */
const VERIFIES_SIGNATURE = /%[+ -]?G|%\(\*?signature/;

const DIFF_OPTIONS = [
  flag(
    `-p -u -c -W --patch --patch-with-stat --patch-with-raw --cc --dd --binary --check --function-context`,
    Trait.Patch,
  ),
  attached("-U --unified --diff-merges", Trait.Patch),
  attached("--word-diff --color-words --word-diff-regex", Trait.Patch | Trait.HidesNames),
  value("-L", Role.Revision, Trait.Patch),
  flag(
    "-s --no-patch --name-only --name-status --numstat --shortstat --summary --compact-summary --raw --quiet",
    Trait.Summary,
  ),
  attached("--stat --dirstat", Trait.Summary),
  attached("--relative --submodule", Trait.HidesNames),
  flag("--graph --no-prefix", Trait.HidesNames),
  text("--src-prefix --dst-prefix --line-prefix", Trait.HidesNames),
  attached("-M -C -B -l -X --color --color-moved --find-renames --find-copies --ignore-submodules --abbrev"),
  text("-S -G -I --diff-filter --ignore-matching-lines --anchored"),
  file("-O"),
  flag("--text"),
];

const WALK_OPTIONS = [
  text("--max-count --skip --since --until --after --before --author --committer --grep --date --exclude --glob"),
  attached("--format --pretty --decorate --decorate-refs --decorate-refs-exclude --branches --tags --remotes --notes"),
];

const HISTORY = [...DIFF_OPTIONS, ...WALK_OPTIONS, text("-n")];
const REF_FILTERS = text("--contains --no-contains --merged --no-merged --points-at --sort --format");

function git(subcommand: string, reason: string, { options = [], traits = 0, ...entry }: Entry = {}): Profile {
  return profile("vcs-read", `git ${subcommand}`, reason, {
    roles: [Role.Revision],
    syntax: Syntax.Permuted,
    refuses: VERIFIES_SIGNATURE,
    ...entry,
    traits: traits | Trait.Git,
    options: [ALWAYS_UNSAFE, ...options],
  });
}

export const GIT: readonly Profile[] = [
  git("status", "shows the state of the work tree", {
    options: [
      flag("-v --verbose", Trait.Patch),
      attached("-u --untracked-files --ignored --porcelain"),
      flag("--short"),
    ],
  }),
  git("diff", "shows changes", { traits: Trait.PatchByDefault, options: DIFF_OPTIONS }),
  git("log", "shows history", { options: HISTORY }),
  git("show", "shows commits and their files", { traits: Trait.PatchByDefault, options: HISTORY }),
  git("ls-files", "lists files", { options: [text("-x --exclude --format --with-tree"), file("-X --exclude-from")] }),
  git("ls-tree", "lists a tree", { options: [text("--format")] }),
  git("rev-parse", "resolves names", { options: [attached("--short --abbrev-ref --path-format")] }),
  git("blame", "shows who changed each line", {
    options: [...WALK_OPTIONS, text("-L --ignore-rev"), attached("-M -C"), file("-S --contents --ignore-revs-file")],
  }),
  git("shortlog", "summarises history", { options: [...WALK_OPTIONS, attached("-w --group")] }),
  git("describe", "names a commit", {
    options: [text("--match --exclude --candidates"), attached("--dirty --abbrev")],
  }),
  git("cat-file", "prints an object", {
    options: [unsafe("--batch --filters --textconv --path")],
    // An object's hash does not say which file it is.
    refuses: /^[\da-f]{4,}(?:\^\{.*\})?$/i,
  }),
  git("for-each-ref", "lists references", { roles: [Role.Text], options: [REF_FILTERS, text("--count --exclude")] }),
  git("grep", "searches tracked files", {
    roles: [Role.Text, Role.Revision],
    traits: Trait.Searches,
    refuses: undefined,
    options: [
      unsafe("-O --open-files-in-pager --ext-grep --textconv"),
      first("-e", Role.Text),
      first("-f", Role.Path),
      flag("-l -L --name-only --files-with-matches --files-without-match -c --count -q --quiet", Trait.NoContent),
      flag("-h --heading -z --null", Trait.HidesNames),
      flag("--or --text"),
      attached("--color"),
      text("-A -B -C -m --after-context --before-context --context --max-count --max-depth --threads"),
    ],
  }),
  git("branch", "lists branches", {
    roles: [],
    allowList: true,
    options: [
      flag(
        "-a -r -v -l -i --all --remotes --verbose --list --show-current --ignore-case --no-color --no-column --no-abbrev",
      ),
      attached("--color --column --abbrev"),
      REF_FILTERS,
    ],
  }),
  git("remote -v", "lists remotes", { roles: [], allowList: true }),
  git("worktree list", "lists work trees", {
    roles: [],
    allowList: true,
    options: [flag("-v -z --verbose --porcelain")],
  }),
  git("stash list", "lists stashes", { options: HISTORY }),
];
