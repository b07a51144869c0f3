// A hash looks the same for a commit and for a file's content, which git then prints with no name. Only git can tell.
import { spawnSync } from "node:child_process";

export interface Hashes {
  readonly directory: string;
  readonly hashes: readonly string[];
}

const HASH = /(?<=^|-g|\.\.|^\^)[\da-f]{4,64}(?=$|[:^~.@])/gi;
const TIMEOUT_MS = 5000;
/** A partial clone fetches an object that it lacks, through any program that its config names. */
const NO_FETCH = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" };

export function hashesIn(operands: readonly string[]): string[] {
  return operands.flatMap((operand) => operand.match(HASH) ?? []);
}

/** The first hash that is a file's or a folder's, or that git could not be asked about. The empty tree hides nothing. */
export function namelessObject({ directory, hashes }: Hashes): string | undefined {
  const args = ["-C", directory, "cat-file", "--batch-check=%(objecttype) %(objectsize)"];
  const { stdout, error } = spawnSync("git", args, {
    input: hashes.join("\n"),
    env: { ...process.env, ...NO_FETCH },
    encoding: "utf8",
    timeout: TIMEOUT_MS,
  });
  // Outside a repository git ends without reading, and the call has printed no object either.
  if (error && (error as NodeJS.ErrnoException).code !== "EPIPE") return hashes[0];
  const answers = stdout.split("\n");
  return hashes.find((_, index) => /^(?:blob|tree) [1-9]| ambiguous$/.test(answers[index] ?? ""));
}
