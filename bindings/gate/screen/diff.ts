// Finds the sections of git's diffs that belong to withheld files.

const HEADER = /^diff --(?:git|cc|combined) (.*)/s;
const JOINED_HEADER = /^.*diff --(?:git|cc|combined) (.*)/s;
/** `git diff --check` prints this, and then the offending line. */
const CHECK = /^(.+):\d+: [a-z ,]+\.$/;
const COMMIT = /^commit [\da-f]{7}/;
const CHANGE = /^[ +\-\\@]|^$/;
const PREAMBLE =
  /^(?:index |(?:old|new|deleted) (?:file )?mode |mode |(?:dis)?similarity |rename |copy |Binary files )/;
const QUOTED = /"(?:[^"\\]|\\.)*"/g;
const ESCAPES: Readonly<Record<string, string>> = { t: "\t", n: "\n", r: "\r", a: "\x07", b: "\b", f: "\f", v: "\v" };
const MOST_SPACES = 64;

/** git quotes an unusual name, with its bytes in octal. */
export function unquoted(name: string): string {
  if (!name.startsWith('"') || !name.endsWith('"')) return name;
  return name.slice(1, -1).replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, octal?: string, letter = "") => {
    const bytes = octal
      ?.split("\\")
      .slice(1)
      .map((digits) => Number.parseInt(digits, 8));
    return bytes ? new TextDecoder().decode(Uint8Array.from(bytes)) : (ESCAPES[letter] ?? letter);
  });
}

/** Every name that a header may hold. Names may have spaces, and the user's config may drop their `a/` and `b/`. */
function namesIn(header: string): string[] {
  const names = [header, ...(header.match(QUOTED) ?? [])];
  const spaces = [...header.matchAll(/ (?=[a-z]\/|")/g)];
  for (const { index } of (spaces.length > 0 ? spaces : [...header.matchAll(/ /g)]).slice(0, MOST_SPACES)) {
    names.push(header.slice(0, index), header.slice(index + 1));
  }
  return names.map(unquoted).flatMap((name) => [name.replace(/^[a-z12]\//, ""), name]);
}

export class DiffScreen {
  readonly #withheldName: (names: readonly string[]) => string | undefined;
  readonly #mayJoinLines: boolean;
  #file: string | undefined;
  #isBinary = false;
  #endsAfterOneLine = false;

  /** `cutName` is given if the text may start in the middle of a section. */
  constructor(
    withheldName: (names: readonly string[]) => string | undefined,
    cutName: string | undefined,
    mayJoinLines: boolean,
  ) {
    this.#mayJoinLines = mayJoinLines;
    this.#withheldName = withheldName;
    this.#file = cutName;
    this.#isBinary = cutName !== undefined;
  }

  /** A header in the middle of a line may be content, so it can start withholding but never end it. */
  #joinedHeader(line: string): string | undefined {
    const header = this.#mayJoinLines ? JOINED_HEADER.exec(line)?.[1] : undefined;
    return header !== undefined && this.#withheldName(namesIn(header)) !== undefined ? header : undefined;
  }

  /** The withheld file that the next line belongs to. A line of content has a prefix, so it cannot pose as a header. */
  next(line: string): string | undefined {
    const header = this.#joinedHeader(line) ?? HEADER.exec(line)?.[1];
    const checked = header === undefined && !CHANGE.test(line) ? CHECK.exec(line)?.[1] : undefined;
    if (header !== undefined || checked !== undefined || COMMIT.test(line)) {
      this.#file = this.#withheldName(header === undefined ? [checked ?? []].flat().map(unquoted) : namesIn(header));
      this.#isBinary = false;
      this.#endsAfterOneLine = checked !== undefined;
      return this.#file;
    }
    const file = this.#file;
    if (this.#endsAfterOneLine) this.#file = undefined;
    if (line === "GIT binary patch") this.#isBinary = true;
    // Anything else is a warning that cut in, or the next command's output.
    return this.#isBinary || CHANGE.test(line) || PREAMBLE.test(line) ? file : undefined;
  }
}
