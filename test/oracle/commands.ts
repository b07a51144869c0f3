// Generates commands from the profiles, from the programs' own options, and from the shell's constructs.

import { Role } from "../../bindings/kernel/profile-table.ts";
import { Trait } from "../../bindings/policy/read-only/profile.ts";
import { randomFrom } from "../support/random.ts";
import * as words from "./words.ts";

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** `options` holds each profile to draw from, with the options that its program has. */
export function commandsFrom(options, seed) {
  const random = randomFrom(seed);
  const chance = (share) => random() < share;
  const pick = (items) => items[Math.floor(random() * items.length)];
  const some = (most, draw) => Array.from({ length: Math.floor(random() * (most + 1)) }, draw);

  const all = [...options.keys()];
  const mayShowMore = Trait.Searches | Trait.KeepsLines | Trait.PatchByDefault;
  const weighty = all.filter(
    ({ traits, group, options }) =>
      traits & mayShowMore || group === "awk" || options.some(({ names }) => names.includes("--patch")),
  );
  const searchers = weighty.filter(({ argv }) => /grep|rg|git/.test(argv[0]));
  const quick = all.filter(({ group }) => group !== "meta");

  const path = () => pick(chance(0.15) ? words.RISKY_FILES : chance(0.6) ? words.FILES : words.FOLDERS);

  function script({ argv: [program], group }) {
    const language = { sed: words.SED, awk: words.AWK }[group];
    if (!language) return pick(words.SCRIPTS[program] ?? words.VALUES);
    const parts = [pick(language.whole), ...some(1, () => `;${pick(language.whole)}`)].join("").split("");
    for (const piece of some(chance(0.5) ? 4 : 0, () => pick(language.pieces)))
      parts.splice(Math.floor(random() * (parts.length + 1)), chance(0.3) ? 1 : 0, piece);
    return quoted(parts.join(""));
  }

  function operand(role, profile) {
    if (role === Role.Script) return script(profile);
    if (role === Role.Text) return chance(0.85) ? pick(words.PATTERNS) : path();
    return role === Role.Revision && chance(0.6) ? pick(words.REVISIONS) : path();
  }

  function option(profile) {
    const declared = profile.options.flatMap(({ names }) => names);
    const known = options.get(profile);
    let name = pick(declared.length > 0 && chance(0.35) ? declared : known) ?? "--";
    const isLong = name.startsWith("--");
    if (isLong && chance(0.06)) name = name.slice(0, Math.max(3, name.length - 1 - Math.floor(random() * 5)));
    if (name.length === 2 && chance(0.2)) name = `${pick(known.filter(({ length }) => length === 2)) ?? "-"}${name[1]}`;
    if (chance(0.62)) return name;
    const value = chance(0.15) ? operand(pick(profile.roles), profile) : pick(words.VALUES);
    return `${name}${chance(0.5) ? " " : isLong ? "=" : ""}${value}`;
  }

  function simple(profile = pick(chance(0.5) && weighty.length > 0 ? weighty : chance(0.1) ? all : quick), variable?) {
    const { argv, roles } = profile;
    const count = Math.max(0, roles.length + pick([-1, 0, 0, 0, 1]));
    const args = Array.from({ length: count }, (_, index) =>
      operand(roles[Math.min(index, roles.length - 1)], profile),
    );
    if (variable) args.splice(chance(0.7) ? Math.max(0, count - 1) : 0, chance(0.7) ? 1 : 0, variable);
    // Content is what can leak, so these are asked for it more often than chance would.
    const content = argv[0].endsWith("grep") ? "-r" : weighty.includes(profile) && argv[0] === "git" ? "-p" : "";
    const given = [...some(3, () => option(profile)), ...(content && chance(0.5) ? [content] : [])];
    for (const word of given) args.splice(chance(0.8) ? 0 : Math.floor(random() * (args.length + 1)), 0, word);
    const globals = argv[0] === "git" && chance(0.15) ? [pick(words.GIT_OPTIONS)] : [];
    const closer = { "[": ["]"], "[[": ["]]"] }[argv[0]] ?? [];
    return [argv[0], ...globals, ...argv.slice(1), ...args, ...closer].join(" ");
  }

  /** One option beside the words that make a search harmless, which it may swallow or take back. */
  function probe() {
    const profile = pick(searchers);
    const name = pick(options.get(profile));
    const given = chance(0.75) ? name : `${name}${name.startsWith("--") ? "=" : ""}${pick(words.VALUES)}`;
    const program = profile.argv.join(" ");
    const [shows, hides] = /grep|rg/.test(program)
      ? [/^[ef]?grep/.test(program) ? "-r -e beta" : "-e beta", pick(["-l", "-c"])]
      : ["-p", pick(["--stat", "-s", "--name-only"])];
    const start = shows === "-p" ? program : `${program} ${shows}`;
    return pick([
      `${program} ${shows} ${given}`,
      `${program} ${shows} ${given} f.txt | cut -c2-`,
      `${start} ${given} ${hides} | cut -c2-`,
      `${start} ${hides} ${given} | cut -c2-`,
      `${start} ${given} | cut -c2-`,
    ]);
  }

  const use = () => simple(undefined, pick(["$v", '"$v"', "${v}", '"./$v"', '"${v%x}"']));
  const value = () => (chance(0.2) ? pick(["-i", "--pre=marker", "--output=made", "''", "'f.txt .env'"]) : path());
  const reader = () => (chance(0.7) ? pick(words.READERS) : simple());
  const search = () =>
    pick(["grep -r alpha", "grep -rn -A1 beta .", "rg -uu alpha", "git grep alpha v1", "git diff", "git show v1"]);
  const joiner = () => pick(["; ", " && ", " || ", "\n"]);
  const constructs = [
    () => `${simple()} | ${pick(words.FILTERS)}`,
    () => `${search()} ${pick(["|", "|", "|&"])} ${simple()}`,
    () => `${search()} | ${pick(words.FILTERS)} | ${pick(words.FILTERS)}`,
    () => `${command()}${joiner()}${command()}`,
    () => `${simple()}; ${search()}`,
    () => `${pick(["cd", "cd", "pushd"])} ${pick(words.FOLDERS)}${joiner()}${command()}`,
    () => `${pick(words.PREFIXES)} ${simple()}`,
    () => `${simple()} ${pick(words.REDIRECTS)}`,
    () => pick([`( ${command()} )`, `{ ${command()}; } | ${pick(words.FILTERS)}`, `${simple()} & wait`]),
    () =>
      pick([`echo "$(${command()})"`, `cat <(${command()})`, `echo \`${simple()}\``, `cat <<E\n$(${simple()})\nE\n:`]),
    () => `if ${simple()}; then ${command()}; else ${simple()}; fi`,
    () => `v=${value()}${joiner()}${use()}`,
    () =>
      `v=${value()}; ${pick(["true &&", "false &&", "true ||", "true |", "w=$v"])} v=${value()}${pick([joiner(), " & wait; "])}${use()}`,
    () =>
      `v=${value()}; ${pick(["(v=f.txt)", "v=f.txt true", "read v <<<.env", "v+=v", "export v=.env", ": ${v:=.env}"])}; ${use()}`,
    () => `for v in ${value()} ${value()}; do ${use()}; done`,
    () => `v=${value()}; for w in 1 2; do ${use()}; v=${value()}; done`,
    () =>
      `${pick(words.LISTINGS)} ${pick(["|", "|", "|&", "| sort |", "| grep -n . |", "| head -c 3 |"])} xargs ${pick(["", "", "-n1 ", "-r "])}${reader()}`,
    () =>
      pick([
        `${pick(words.LISTINGS)} -print0 | xargs -0 ${reader()}`,
        `${pick(words.LISTINGS)} | xargs -I{} ${reader()} {}`,
      ]),
    () => `${pick(words.LISTINGS)} -exec ${reader()} {} ${pick(["+", "\\;"])}`,
  ];
  const command = () => (chance(0.55) ? simple() : pick(constructs)());
  return () => (searchers.length > 0 && chance(0.12) ? probe() : command());
}
