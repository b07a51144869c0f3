// The commands whose output is nothing but the names of files under known folders.
import { Role } from "../../kernel/profile-table.ts";
import type { Unit } from "../../shell/unit.ts";
import type { ProfileReading } from "./catalog.ts";
import { Trait } from "./profile.ts";

export interface Listing {
  readonly folders: readonly string[];
  /** Every listed name ends so. */
  readonly ending: string;
}

/** By command, the options that leave each line a bare name, and follow no link. */
const LISTERS = new Map([
  ["find", /^(?!-(?:printf|ls|follow|L)$)/],
  ["git ls-files", /^(?:-[cmoz]+|--(?:cached|modified|others|exclude-standard)?)$/],
  ["grep", /^(?:-[eilnrsvwEFIZ]+|--(?:files-with-matches|recursive|null|(?:include|exclude|exclude-dir)=.*)?)$/],
  ["rg", /^(?:-[0egilnstuwFS]+|--(?:files|files-with-matches|hidden|null|(?:glob|type)(?:=.*)?)?)$/],
]);
/** The same for the filters that only drop or reorder lines. */
const FILTERS = new Map([
  ["grep", /^-[eivwxEF]+$/],
  ["sort", /^-[nruV]+$/],
  ["uniq", /^-[du]$/],
  ["head", /^-n?\d*$/],
  ["tail", /^-n?\d*$/],
]);
const BRANCHES = /^(?:-o|-or|[,(])$/;

function keepsTo(table: ReadonlyMap<string, RegExp>, { profile, args, cancel }: ProfileReading): boolean {
  const options = table.get(profile.argv.join(" "));
  if (!options || cancel) return false;
  return args.every(({ text, isDynamic }) => !isDynamic && (!text.startsWith("-") || options.test(text)));
}

/** The `.ts` of a `-name '*.ts'` that every file must pass before `find` acts on it. */
function endingOf({ args, uses }: ProfileReading): string {
  if (args.some(({ text }) => BRANCHES.test(text))) return "";
  const action = args.findIndex(({ text }) => text.startsWith("-print"));
  const name = uses.find(
    ({ index, value, isOperand }) =>
      !isOperand &&
      (action < 0 || index < action) &&
      args[index - 1]?.text === "-name" &&
      !/^(?:!|-not)$/.test(args[index - 2]?.text ?? "") &&
      /^\*[\w.]+$/.test(value),
  );
  return name?.value.slice(1) ?? "";
}

export function listingOf(reading: ProfileReading | undefined): Listing | undefined {
  if (!reading || !keepsTo(LISTERS, reading)) return undefined;
  const { profile, traits, uses } = reading;
  const isSearch = (profile.traits & Trait.KeepsLines) !== 0;
  if (isSearch && !(traits & Trait.NoContent && (profile.traits | traits) & Trait.Searches)) return undefined;
  const operands = uses.filter(({ role, isOperand }) => isOperand && role !== Role.Text).map(({ value }) => value);
  if (profile.traits & Trait.Git) {
    if (operands.some((pathspec) => /^[:/]|\.\./.test(pathspec))) return undefined;
    if (operands.some((pathspec) => /[*?[\\]/.test(pathspec))) operands.length = 0;
  }
  // Before its expression `find` has at least one folder, or takes the working directory.
  const folders = operands.filter((operand) => isSearch || !/^[!(),]$/.test(operand));
  if (folders.length === 0) folders.push(".");
  // GNU takes these two for folders until the expression has begun.
  if (!isSearch) folders.push(...operands.filter((operand) => operand === "," || operand === ")"));
  return { folders, ending: profile.argv[0] === "find" ? endingOf(reading) : "" };
}

export function endsNamesWithNul(reading: ProfileReading | undefined): boolean {
  if (!reading) return false;
  const options = reading.args.flatMap(({ text }, at) => (reading.uses.some(({ index }) => index === at) ? [] : text));
  return reading.profile.argv[0] === "find"
    ? options.filter((text) => text.startsWith("-print")).join() === "-print0"
    : options.some((text) => /^-\w*[0zZ]|^--null$/.test(text)) && listingOf(reading) !== undefined;
}

/** The listing that comes down a pipeline to a unit. */
export function listingInto({ feeder }: Unit, read: (unit: Unit) => ProfileReading | undefined): Listing | undefined {
  for (let stage = feeder; stage && stage.opaque === undefined; stage = stage.feeder) {
    const reading = read(stage);
    const isFilter = reading && keepsTo(FILTERS, reading) && !reading.uses.some(({ role }) => role === Role.Path);
    if (!isFilter) return stage.readsPipe ? undefined : listingOf(reading);
  }
  return undefined;
}
