// One instance of the kernel: its exports, and the copying of text in and out of its memory.
import { Address, Argument, Field, Limit, Mark } from "../../kernel/layout.ts";

interface Exports {
  memory: WebAssembly.Memory;
  split(start: number, end: number, length: number, mode: number): number;
  setSpanCount(count: number): void;
  createGlobSet(fold: number): number;
  addGlob(set: number, length: number, lane: number, value: number): void;
  matchGlobs(set: number, length: number, fillsHoles: boolean): void;
  release(table: number): void;
  createProfileTable(): number;
  addProfile(table: number, id: number, words: number, roles: number, syntax: number, allowList: boolean): number;
  addOptions(profile: number, count: number): void;
  checkProfile(table: number, count: number): number;
  outranks(first: number, second: number): number;
  countVotes(ballots: number, denials: number, onMixed: number, yolo: boolean): number;
}

/** Stands for text that is not known before the command runs. */
export const HOLE = String.fromCharCode(Mark.Hole);

/** The input is too large or too deeply nested to judge. */
export class LimitError extends Error {}

export interface Flagged {
  readonly text: string;
  readonly flags: number;
}

const utf16 = new TextDecoder("utf-16le", { ignoreBOM: true });
const SHORT_TEXT = 32;
/** V8 has so many kinds of string that it would look this up afresh for each character. */
const { charCodeAt } = String.prototype;

export class Kernel {
  readonly exports: Exports;
  #units = new Uint16Array();
  #integers = new Int32Array();
  /** Absent in a browser. It copies long text several times as fast as a loop. */
  #bytes: Buffer | undefined;

  private constructor(instance: WebAssembly.Instance) {
    this.exports = instance.exports as unknown as Exports;
  }

  /** Each policy has an instance of its own, so its tables go when it does. */
  static async instantiate(module: WebAssembly.Module): Promise<Kernel> {
    // Waiting for `WebAssembly.instantiate` would cost the editor a frame on each keystroke.
    return new Kernel(new WebAssembly.Instance(module));
  }

  /** Growing the memory empties every view of it. */
  #renewViews(): void {
    const { buffer } = this.exports.memory;
    this.#units = new Uint16Array(buffer, Address.Text);
    this.#integers = new Int32Array(buffer);
    this.#bytes = globalThis.Buffer?.from(buffer, Address.Text);
  }

  get integers(): Int32Array {
    if (this.#integers.length === 0) this.#renewViews();
    return this.#integers;
  }

  /** Copies text into the input area, and returns where it ends. */
  write(text: string, start = 0): number {
    const { length } = text;
    if (start + length > Limit.Input) throw new LimitError(`it is longer than ${Limit.Input} characters`);
    if (this.#units.length === 0) this.#renewViews();
    const units = this.#units;
    if (length > SHORT_TEXT && this.#bytes) this.#bytes.write(text, 2 * start, "utf16le");
    else for (let index = 0; index < length; index++) units[start + index] = charCodeAt.call(text, index);
    return start + length;
  }

  read(start: number, end: number): string {
    return this.#bytes?.toString("utf16le", 2 * start, 2 * end) ?? utf16.decode(this.#units.subarray(start, end));
  }

  writeArguments(args: readonly Flagged[]): void {
    if (args.length > Limit.Records) throw new LimitError(`it has more than ${Limit.Records} words`);
    const { integers } = this;
    let record = Address.Records / 4;
    let end = 0;
    for (let index = 0; index < args.length; index++) {
      const { text, flags } = args[index] as Flagged;
      integers[record + Argument.Start] = end;
      end = this.write(text, end);
      integers[record + Argument.End] = end;
      integers[record + Argument.Flags] = flags;
      record += Field.Count;
    }
  }

  lane(index: number): number {
    return this.integers[Address.Lanes / 4 + index] as number;
  }
}
