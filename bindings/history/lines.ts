// JSON Lines, as they arrive.
import type { Call } from "../policy/decision.ts";

/** A session's line may hold images. A longer one is cut there, so that it cannot fill the memory. */
const LONGEST_LINE = 64 * 2 ** 20;

/** The line is not what its file should hold. */
export class BadLine extends Error {}

export function parseLine(line: string): unknown {
  if (line.length >= LONGEST_LINE) throw new BadLine(`The line is longer than ${LONGEST_LINE / 2 ** 20} MiB.`);
  try {
    return JSON.parse(line);
  } catch (error) {
    throw new BadLine(
      line.includes("\0")
        ? "The line is not UTF-8 text; save the file as UTF-8."
        : `The line is not JSON (${(error as Error).message}).`,
    );
  }
}

export function isObject(value: unknown): value is Call["input"] {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The complete lines of each chunk, so that a program can hold a conversation and a file is handled in bulk. */
export async function* lineBatches(input: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const chunk of input) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = rest.length < LONGEST_LINE ? rest + lines[0] : rest;
    rest = lines.pop() as string;
    yield lines;
  }
  yield [rest + decoder.decode()];
}
