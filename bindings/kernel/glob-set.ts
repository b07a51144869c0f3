// A set of glob patterns in the kernel. Each pattern reports a value in a lane; the highest value in a lane wins.
import { Address, Fold, Mark } from "../../kernel/layout.ts";
import type { Kernel } from "./kernel.ts";

export { Fold };

/** Characters that no well-formed command holds, for giving structure to the texts and patterns of a set. */
export const UNIT_START = String.fromCharCode(Mark.UnitStart);
export const UNIT_END = String.fromCharCode(Mark.UnitEnd);
export const FLAGS = String.fromCharCode(Mark.Flags);

export class GlobSet {
  readonly #kernel: Kernel;
  readonly #address: number;

  constructor(kernel: Kernel, fold: number = Fold.None) {
    this.#kernel = kernel;
    this.#address = kernel.exports.createGlobSet(fold);
  }

  /** `*` matches any text and `?` one code point. */
  add(pattern: string, lane: number, value: number): void {
    this.#kernel.exports.addGlob(this.#address, this.#kernel.write(pattern), lane, value);
  }

  /** With `fillsHoles`, a pattern matches if it would for some text in the holes. */
  match(text: string, fillsHoles = false): this {
    this.#kernel.exports.matchGlobs(this.#address, this.#kernel.write(text), fillsHoles);
    return this;
  }

  /** The same for the text that another set of this kernel has just matched. */
  matchAgain(text: string): this {
    this.#kernel.exports.matchGlobs(this.#address, text.length, false);
    return this;
  }

  /** A lane's value for the last match, or -1. It holds until the kernel is next used. */
  best(lane: number): number {
    return this.#kernel.lane(lane);
  }

  /** The same for the first lanes, to keep. */
  copyBest(lanes: Int32Array): void {
    const { integers } = this.#kernel;
    for (let lane = lanes.length - 1; lane >= 0; lane--) lanes[lane] = integers[Address.Lanes / 4 + lane] as number;
  }

  /** Frees this set, which must be the newest of the kernel's tables. */
  release(): void {
    this.#kernel.exports.release(this.#address);
  }
}
