// Other names for the short flags that rules on destructive commands tend to spell out.

type Synonyms = Readonly<Record<string, string>>;

const OWNERSHIP: Synonyms = { "--recursive": "-R", "--verbose": "-v", "--changes": "-c" };
const FORCE: Synonyms = { "--force": "-f", "--verbose": "-v" };
const RECURSIVE: Synonyms = { ...FORCE, "--recursive": "-r", R: "r" };

/** A single letter stands for that flag, in a cluster too. */
const SYNONYMS = new Map<string, Synonyms>([
  ["rm", { ...RECURSIVE, "--dir": "-d" }],
  ["cp", RECURSIVE],
  ["mv", FORCE],
  ["ln", { ...FORCE, "--symbolic": "-s" }],
  ["chmod", OWNERSHIP],
  ["chown", OWNERSHIP],
  ["chgrp", OWNERSHIP],
  ["npm", { "--global": "-g" }],
]);

/** A long option may be cut short. Where that is ambiguous the program refuses it, so any reading will do. */
function usualName(word: string, synonyms: Synonyms): string {
  if (/^-[A-Za-z]+$/.test(word)) return word.replace(/\w/g, (letter) => synonyms[letter] ?? letter);
  const long = /^--./.test(word) ? Object.keys(synonyms).find((name) => name.startsWith(word)) : undefined;
  return long === undefined ? word : (synonyms[long] as string);
}

export function optionsEnd(words: readonly string[]): number {
  return words.includes("--") ? words.indexOf("--") : words.length;
}

/** The same command with each known option by one name: `rm -R --force` as `rm -r -f`. */
export function withUsualFlags(words: readonly string[]): readonly string[] {
  const synonyms = SYNONYMS.get(words[0] ?? "");
  if (!synonyms) return words;
  const end = optionsEnd(words);
  return words.map((word, index) => (index < end ? usualName(word, synonyms) : word));
}

/** The same without its other long options, for a known program that is given any. */
export function withoutLongOptions(written: readonly string[]): readonly string[] | undefined {
  if (!SYNONYMS.has(written[0] ?? "")) return undefined;
  const words = withUsualFlags(written);
  const end = optionsEnd(words);
  const kept = words.filter((word, index) => index >= end || !word.startsWith("--"));
  return kept.length < words.length ? kept : undefined;
}
