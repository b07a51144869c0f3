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

/** Where a `cd`, `pushd` or `popd` leads if it succeeds. */
export function entered(args: readonly Arg[], before: Directories, locator: Locator): Directories {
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
    const placed = paths.place(directory, target.text);
    if (placed.length > LONGEST_DIRECTORY) return LOST;
    const known = [paths.normalize(placed)];
    // bash removes `..` from the text first, but follows the disk with `-P` or when that fails.
    if (operands.length < rest.length || target.text.includes("..")) {
      const { real } = locator.locate(placed);
      if (real !== known[0]) known.push(real);
    }
    after = union(after, { known, lost: false });
  }
  return after;
}
