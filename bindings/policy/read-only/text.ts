// The `text-read`, `print` and `text-tools` groups.
import { option, Role, Syntax } from "../../kernel/profile-table.ts";
import { matching, type Profile, profile, Trait } from "./profile.ts";

const { unsafe, flag, text, attached, file, pair } = option;

/** It names files in a list that cannot be seen. */
const FILE_LIST = unsafe("--files0-from");

const TEXT_READ = [
  profile("text-read", "cat", "prints files", {
    traits: Trait.KeepsLines | Trait.KeepsStart,
    options: [
      flag(
        "-n -b -A -e -t -v -E -T --number --number-nonblank --show-all --show-ends --show-nonprinting --show-tabs",
        Trait.Cuts,
      ),
    ],
  }),
  profile("text-read", "head", "prints the start of files", {
    traits: Trait.KeepsLines | Trait.KeepsStart,
    options: [text("-n -c --lines --bytes")],
  }),
  profile("text-read", "tail", "prints the end of files", {
    traits: Trait.KeepsLines,
    options: [
      text("-n -s --lines --pid --sleep-interval"),
      text("-c --bytes", Trait.Cuts),
      flag("-b -z --zero-terminated", Trait.Cuts),
      attached("--follow"),
    ],
  }),
  profile("text-read", "wc", "counts lines and words", { traits: Trait.NoContent, options: [FILE_LIST] }),
  profile("text-read", "nl", "numbers lines", { options: [text("-b -d -f -h -i -l -n -s -v -w")] }),
  profile("text-read", "od", "dumps files", { options: [text("-A -j -N -t"), attached("-w -S")] }),
  profile("text-read", "xxd", "dumps one file; a second would be written", {
    roles: [Role.Path, Role.Forbidden],
    syntax: Syntax.Leading,
    options: [flag("-ps -plain -bits"), text("-c -g -l -o -s -cols -len -seek")],
    // xxd has no clusters: it ignores the letters after the first.
    refuses: matching(/^-(?!(?:[abCdEeipru]|[cglos]\d*|ps|plain|bits|cols|len|seek|\d+)?$)/),
  }),
  profile("text-read", "file", "names the type of files", {
    options: [
      unsafe("-C --compile -f --files-from -z -Z --uncompress -p --preserve-date -m -M --magic-file"),
      text("-e -F -P --exclude --exclude-quiet --separator --parameter"),
    ],
  }),
  profile("text-read", "stat", "shows the attributes of files", {
    traits: Trait.NoContent,
    options: [text("-c --format --printf")],
  }),
  profile("text-read", "ls", "lists directories", {
    traits: Trait.ReadsHere | Trait.NoContent,
    // These take a value on only one of GNU and BSD.
    options: [attached("-w -I -T -D --color --time-style"), text("--ignore --hide")],
  }),
  profile("text-read", "realpath", "resolves paths", {
    traits: Trait.NoContent,
    options: [file("--relative-to --relative-base")],
  }),
  profile("text-read", "tree", "lists directories", {
    syntax: Syntax.Permuted,
    traits: Trait.ReadsHere,
    options: [
      unsafe("-o -R --fromfile --fromtabfile"),
      text("-L -P -I -H -T --scheme --authority --compress --filelimit --timefmt --sort --charset"),
      file("--gitfile --infofile --hintro --houtro"),
      flag("--info"),
    ],
    // tree reads on through a cluster after an option that takes a value.
    refuses: matching(/^-(?!-).*(?:[PIHT].|L\d*\D)/),
  }),
];

const PRINT = [
  profile("print", "echo", "prints its arguments", {
    roles: [Role.Text],
    syntax: Syntax.Inert,
    traits: Trait.NoContent,
  }),
  profile("print", "printf", "prints its arguments", {
    roles: [Role.Script, Role.Text],
    syntax: Syntax.Leading,
    options: [unsafe("-v")],
    // `%n` assigns a variable.
    acceptsScript: (format) => !/%[-+ #'\d.*hjlLtz]*n/.test(format.replaceAll("%%", "")),
  }),
];

const TEXT_TOOLS = [
  profile("text-tools", "sort", "sorts lines", {
    traits: Trait.KeepsLines,
    options: [
      // A small buffer or batch spills into temporary files.
      unsafe("-o --output --compress-program -T --temporary-directory -S --buffer-size --batch-size"),
      FILE_LIST,
      text("-k -t --key --field-separator --parallel --sort"),
      flag("-z --zero-terminated --debug -c", Trait.Cuts),
      attached("--check", Trait.Cuts),
      file("--random-source"),
    ],
  }),
  profile("text-tools", "cut", "selects parts of lines", {
    options: [text("-b -c -d -f --bytes --characters --delimiter --fields --output-delimiter")],
  }),
  profile("text-tools", "comm", "compares sorted files", { options: [text("--output-delimiter")] }),
  profile("text-tools", "cmp", "compares files", { options: [text("-i -n --ignore-initial --bytes")] }),
  profile("text-tools", "diff", "compares files", {
    syntax: Syntax.Permuted,
    traits: Trait.OpensFolders,
    options: [
      // Paginating runs `pr`.
      unsafe("-l --paginate"),
      flag("-q --brief", Trait.NoContent),
      text(`-A -C -U -W -F -I -x -L -D -S --width --label --exclude --ignore-matching-lines --show-function-line --tabsize
        --starting-file --ifdef --horizon-lines --palette --algorithm --line-format --old-line-format --new-line-format
        --unchanged-line-format --old-group-format --new-group-format --changed-group-format --unchanged-group-format`),
      attached("--color --unified --context"),
      file("-X --exclude-from --from-file --to-file"),
    ],
  }),
  profile("text-tools", "tr", "translates its input", { roles: [Role.Text], syntax: Syntax.Inert }),
  profile("text-tools", "jq", "queries JSON", {
    roles: [Role.Script, Role.Path],
    syntax: Syntax.Permuted,
    // jq takes a word such as `-1,env` for its filter.
    allowList: true,
    options: [
      unsafe("-f --from-file -L --library-path --run-tests"),
      pair("--arg --argjson", Role.Text),
      pair("--rawfile --slurpfile --argfile", Role.Path),
      text("--indent"),
      flag(`-a -b -c -C -e -h -j -M -n -r -R -s -S -V --ascii-output --binary --compact-output --color-output --exit-status
        --help --join-output --monochrome-output --null-input --raw-output --raw-output0 --raw-input --slurp --sort-keys
        --version --tab --seq --stream --stream-errors --unbuffered --args --jsonargs`),
    ],
    // These read the environment, or modules from other files.
    acceptsScript: (filter) => !/(?<![.\w$])(?:env|import|include|modulemeta)\b|\bENV\b|[\d.]\.env\b/.test(filter),
  }),
];

export const TEXT: readonly Profile[] = [...TEXT_READ, ...PRINT, ...TEXT_TOOLS];
