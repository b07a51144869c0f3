// The `search` group.
import { option, Role, Syntax } from "../../kernel/profile-table.ts";
import { type Entry, matching, type Profile, profile, Trait } from "./profile.ts";

const { unsafe, flag, text, attached, value, file, first } = option;

const PATTERN_OPTIONS = [first("-e --regexp", Role.Text), first("-f --file", Role.Path)];
const CONTEXT_OPTIONS = [text("-A -B -C --after-context --before-context"), flag("-n --line-number")];
const NEWER = [..."aBcm"].flatMap((own) => [..."aBcm"].map((other) => `-newer${own}${other}`));

export const GREP: Entry = {
  roles: [Role.Text, Role.Path],
  syntax: Syntax.Permuted,
  traits: Trait.KeepsLines,
  options: [
    ...PATTERN_OPTIONS,
    flag("-r -R --recursive --dereference-recursive", Trait.Searches | Trait.ReadsHere),
    text("-d --directories", Trait.Searches | Trait.ReadsHere),
    value("--include", Role.Filter),
    file("--exclude-from"),
    flag("-l -L --files-with-matches --files-without-match -c --count -q --quiet --silent", Trait.NoContent),
    flag("-h --no-filename -z --null-data -Z --null", Trait.HidesNames),
    flag("-o --only-matching -b --byte-offset -H --with-filename -T --initial-tab", Trait.Cuts),
    flag("--binary"),
    ...CONTEXT_OPTIONS,
    attached("--context --color --colour"),
    text(`-D -m --max-count --binary-files --devices --exclude --exclude-dir
        --include-dir --group-separator --label`),
  ],
  // GNU takes the next word as the value of `--context` and `-X`, and BSD does not.
  refuses: matching(/^--context$|^-[^-ABCDdefm]*X/),
};

export const SEARCH: readonly Profile[] = [
  profile("search", "rg", "searches files", {
    roles: [Role.Text, Role.Path],
    syntax: Syntax.Permuted,
    traits: Trait.Searches | Trait.PrefersPipe | Trait.KeepsLines | Trait.ReadsHere,
    options: [
      // Searching compressed files runs a decompressor from the PATH.
      unsafe("--pre --hostname-bin -z --search-zip"),
      ...PATTERN_OPTIONS,
      first("--files --type-list", Role.None, Trait.NoContent),
      value("-g --glob --iglob --type-add", Role.Filter),
      file("--ignore-file"),
      flag("-l --files-with-matches --files-without-match -c --count --count-matches -q --quiet", Trait.NoContent),
      flag("--json --no-json", Trait.Restores | Trait.HidesNames),
      flag("-I --no-filename --heading -p -0 --null --null-data", Trait.HidesNames),
      // Their messages cut into the lines.
      flag("--debug --trace", Trait.HidesNames),
      text(
        "-r --replace --path-separator --field-match-separator --field-context-separator --hyperlink-format",
        Trait.HidesNames,
      ),
      flag("-o --only-matching --vimgrep --column -b --byte-offset -H --with-filename", Trait.Cuts),
      text("-E --encoding", Trait.Cuts),
      ...CONTEXT_OPTIONS,
      text("--context"),
      flag(`-a -i -s -u -v -w -x -F -P -S -U --fixed-strings --ignore --no-ignore --hidden --text --no-heading --multiline
        --pcre2 --stats --trim`),
      text(`-d -j -m -M -t -T --context-separator --color --colors
        --dfa-size-limit --engine --generate --max-columns --max-count --max-depth --maxdepth --max-filesize
        --regex-size-limit --sort --sortr --threads --type --type-clear --type-not`),
    ],
  }),
  profile("search", "grep", "searches files", GREP),
  profile("search", "find", "lists files by name and attribute", {
    syntax: Syntax.Words,
    traits: Trait.ReadsHere,
    allowList: true,
    options: [
      flag(`-H -L -P -E -X -d -s -x -a -and -o -or -not -true -false -print -print0 -ls -prune -quit -depth -xdev -mount
        -daystart -follow -noleaf -empty -readable -writable -executable -nouser -nogroup -warn -nowarn`),
      text(`-name -iname -path -ipath -wholename -iwholename -lname -ilname -regex -iregex -regextype -type -xtype -size
        -perm -user -group -uid -gid -links -inum -fstype -maxdepth -mindepth -amin -atime -cmin -ctime -mmin -mtime
        -Bmin -Btime -used -printf -newerat -newerBt -newerct -newermt`),
      file(["-newer", "-anewer", "-cnewer", "-samefile", ...NEWER]),
    ],
  }),
];
