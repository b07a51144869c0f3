// The server's disk as the synchronous `Disk` that a decision needs: work runs on guesses, which are then looked up,
// until it has made none.
import type { Disk, EntryKind } from "../../../shell/disk.ts";
import { DISK_QUESTIONS, type DiskAnswer, type DiskQuestion, MOST_DISK_QUESTIONS } from "../../protocol.ts";
import type { Api } from "../api.ts";

/** Taking each name for a folder gets a whole path asked about in one round. */
const GUESSES = { kind: "directory", linkTarget: null, realPath: null, list: [] } as const;
const BLANKS = { ...GUESSES, kind: null };

export class FetchedDisk implements Disk {
  readonly #api: Api | undefined;
  readonly #known = { kind: new Map(), linkTarget: new Map(), realPath: new Map(), list: new Map() };
  readonly #guessed = {
    kind: new Set<string>(),
    linkTarget: new Set<string>(),
    realPath: new Set<string>(),
    list: new Set<string>(),
  };
  /** How many answers so far were guesses. */
  guesses = 0;

  /** With no server, no file exists. */
  constructor(api: Api | undefined) {
    this.#api = api;
  }

  kind(path: string): EntryKind | undefined {
    return this.#fact("kind", path);
  }

  linkTarget(path: string): string | undefined {
    return this.#fact("linkTarget", path);
  }

  realPath(path: string): string | undefined {
    return this.#fact("realPath", path);
  }

  list(path: string): readonly string[] {
    return this.#fact("list", path);
  }

  #fact<Name extends DiskQuestion[0]>(name: Name, path: string): ReturnType<Disk[Name]> {
    let answer = this.#api ? this.#known[name].get(path) : BLANKS[name];
    if (answer === undefined) {
      this.guesses++;
      this.#guessed[name].add(path);
      answer = GUESSES[name];
    }
    return answer ?? undefined;
  }

  /** The result of a run of `work` that rested on facts alone. */
  async settle<Result>(work: () => Promise<Result>): Promise<Result> {
    for (;;) {
      const before = this.guesses;
      const result = await work();
      if (this.guesses === before) return result;
      const questions = DISK_QUESTIONS.flatMap((name) =>
        [...this.#guessed[name]].map((path): DiskQuestion => [name, path]),
      );
      for (let start = 0; start < questions.length; start += MOST_DISK_QUESTIONS)
        await this.#learn(questions.slice(start, start + MOST_DISK_QUESTIONS));
    }
  }

  async #learn(questions: readonly DiskQuestion[]): Promise<void> {
    const answers = await (this.#api as Api).json<DiskAnswer[]>("POST", "/api/disk", questions);
    for (const [index, [name, path]] of questions.entries()) {
      this.#known[name].set(path, answers[index]);
      this.#guessed[name].delete(path);
    }
  }
}
