// JSON Lines, as they arrive.
import type { Call } from "../policy/decision.ts";

/** A session's line may hold images. A longer one is cut there, so that it cannot fill the memory. */
export const LONGEST_LINE = 64 * 2 ** 20;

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
