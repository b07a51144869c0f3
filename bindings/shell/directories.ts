// Where the shell may be when a command runs.
import type { Arg } from "./arguments.ts";
import type { Locator } from "./disk.ts";

export interface Directories {
  readonly known: readonly string[];
  /** It may also be somewhere that is not known. */
  readonly lost: boolean;
}

/** Where the shell may be after a command, by its exit status. */
export interface Outcome {
  readonly success: Directories;
  readonly failure: Directories;
}

const MOST_DIRECTORIES = 16;
const LONGEST_DIRECTORY = 1024;

export const LOST: Directories = { known: [], lost: true };

/** Returns `first` itself when `second` adds nothing to it. */
export function union(first: Directories, second: Directories): Directories {
  if (first === second) return first;
  const added = second.known.filter((directory) => !first.known.includes(directory));
  const known = [...first.known, ...added].slice(0, MOST_DIRECTORIES);
  const lost = first.lost || second.lost || first.known.length + added.length > MOST_DIRECTORIES;
  return known.length === first.known.length && lost === first.lost ? first : { known, lost };
}

export function either(directories: Directories): Outcome {
  return { success: directories, failure: directories };
}

export function merged({ success, failure }: Outcome): Directories {
  return union(success, failure);
}

function operandsOf(args: readonly Arg[]): readonly Arg[] {
  const first = args.findIndex(({ text }) => !/^-[LPe]+$/.test(text));
  return first < 0 ? [] : args.slice(args[first]?.text === "--" ? first + 1 : first);
}

/**
 * Where `CDPATH` may lead, or undefined if that is not known. bash takes the first folder that it can enter, but an
 * earlier command may remove that one or make another. Making one outside the workspace is judged by itself.
 */
function foundByCdPath(target: string, directory: string, locator: Locator): string[] | undefined {
  const { paths, home, cwd, inherited } = locator.place;
  if (!inherited?.cdPath.length || /^\.\.?(?:\/|$)/.test(target)) return [];
  if (inherited.cdPath.some((entry) => /^~[^/]/.test(entry))) return undefined;
  return inherited.cdPath
    .filter((entry) => entry !== "" && entry !== ".")
    .map((entry) => paths.place(directory, `${entry.replace(/^~/, () => home)}/${target}`))
    .filter((path) => {
      const lexical = paths.normalize(path);
      return paths.contains(cwd, lexical) || [path, lexical].some((form) => locator.locate(form).kind !== undefined);
    });
}

/** Where a `cd`, `pushd` or `popd` leads if it succeeds. Adds to `unnamed` the places that its words do not name. */
export function entered(args: readonly Arg[], before: Directories, locator: Locator, unnamed: string[]): Directories {
  const { paths, home } = locator.place;
  const [program, ...rest] = args;
  const operands = operandsOf(rest);
  if (program?.text === "cd" && operands.length === 0) return { known: [home], lost: false };
  const [target] = operands;
  if (!target || operands.length > 1 || target.isDynamic) return LOST;
  const goesBack = program?.text === "popd" || /^[-+]/.test(target.text);
  if (goesBack) return LOST;

  const isAbsolute = paths.root(paths.native(target.text)) !== "";
  let after: Directories = { known: [], lost: before.lost && !isAbsolute };
  for (const directory of isAbsolute ? [home] : before.known) {
    const found = isAbsolute ? [] : foundByCdPath(target.text, directory, locator);
    if (!found) after = union(after, LOST);
    for (const path of found ?? []) unnamed.push(path, paths.normalize(path));
    for (const placed of [paths.place(directory, target.text), ...(found ?? [])]) {
      if (placed.length > LONGEST_DIRECTORY) return LOST;
      const known = [paths.normalize(placed)];
      // bash removes `..` from the text first, but follows the disk with `-P` or when that fails.
      if (operands.length < rest.length || placed.includes("..")) {
        const { real } = locator.locate(placed);
        if (real !== known[0]) known.push(real);
      }
      after = union(after, { known, lost: false });
    }
  }
  return after;
}
