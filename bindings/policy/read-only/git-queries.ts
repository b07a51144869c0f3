// The `vcs-queries` group.
import { option, Role } from "../../kernel/profile-table.ts";
import { BRANCH_OPTIONS, git, HISTORY, REF_FILTERS } from "./git.ts";
import { type Entry, type Profile, Trait } from "./profile.ts";

const { flag, attached, first } = option;

/** Other settings may hold credentials. */
const PLAIN_SETTING =
  /^(?:(?:user|core|init|pull|push|fetch|merge|rebase|commit|tag|diff|color|extensions)\.\w+|branch\.[\w./-]+|remote\.[\w.-]+\.(?:url|fetch))$/i;

const NAMES: Entry = { roles: [Role.Text] };
/** An operand would be made, unless an option says that it is a pattern to list. */
const LISTS: Entry = { roles: [Role.Forbidden, Role.Text], allowList: true };
const SETTING: Entry = {
  roles: [Role.Script, Role.Forbidden],
  allowList: true,
  options: [flag("--get --get-all --local --global --bool --int --show-origin --show-scope")],
  acceptsScript: (name) => PLAIN_SETTING.test(name),
  needsScript: true,
  // git stops reading options at the name, and would store a later one as its value.
  refuses: (_, index, args) => index < args.length - 1 && !args[index]?.text.startsWith("-"),
};

const query = (subcommand: string, reason: string, entry?: Entry): Profile => ({
  ...git(subcommand, reason, entry),
  group: "vcs-queries",
});

export const GIT_QUERIES: readonly Profile[] = [
  query("branch", "lists branches by a pattern", { ...LISTS, options: [...BRANCH_OPTIONS, first("--list")] }),
  query("tag", "lists tags", {
    ...LISTS,
    options: [
      first("-l --list"),
      flag("-i --ignore-case --no-column"),
      attached("-n --color --column"),
      ...REF_FILTERS,
    ],
  }),
  query("remote get-url", "prints a remote's address", { ...NAMES, allowList: true, options: [flag("--push --all")] }),
  query("remote", "lists remotes", { roles: [], allowList: true, options: [flag("-v --verbose")] }),
  query("config get", "prints a setting that holds no secret", SETTING),
  query("config", "prints a setting that holds no secret", SETTING),
  query("symbolic-ref", "prints where one reference points; a second would move it", {
    roles: [Role.Text, Role.Forbidden],
    allowList: true,
    options: [flag("-q --quiet --short")],
  }),
  query("rev-list", "lists commits", { options: HISTORY }),
  query("reflog show", "shows where a reference has been", { options: HISTORY }),
  query("reflog", "shows where HEAD has been", {
    roles: [],
    options: HISTORY,
    // The first word may be a subcommand, even after an option.
    refuses: ({ text }) => /^(?:expire|delete|drop|write)$/.test(text),
  }),
  query("stash show", "shows a stash", {
    traits: Trait.PatchByDefault | Trait.Widens,
    options: [flag("-u --include-untracked"), ...HISTORY],
  }),
  ...["diff-tree", "diff-index", "diff-files"].map((name) => query(name, "compares trees", { options: HISTORY })),
  query("merge-base", "finds common ancestors", NAMES),
  query("cherry", "finds commits that are not upstream", NAMES),
  query("name-rev", "names commits", NAMES),
  query("show-ref", "lists references", NAMES),
  query("show-branch", "compares branches", NAMES),
  query("check-ignore", "says which names are ignored", NAMES),
  query("check-attr", "prints the attributes of names", NAMES),
  query("count-objects", "measures the repository", { roles: [] }),
];
