// Past calls from any number of files, read once and never held whole.
import type { Configs, Policy } from "../policy/policy.ts";
import { Paths } from "../shell/paths.ts";
import { type Entry, EntryReader } from "./entries.ts";
import { BadLine, lineBatches } from "./lines.ts";

export interface HistoryFile {
  readonly name: string;
  open(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export interface LineProblem {
  readonly file: string;
  readonly line: number;
  readonly message: string;
}

/** Entries in batches. An array of one array will do. */
export type Entries = AsyncIterable<readonly Entry[]> | Iterable<readonly Entry[]>;

/** The policy for calls that were made in a workspace, or with none named, for the current one. */
export type Policies<Given = Policy> = (cwd: string | undefined) => Given | Promise<Given>;

const MOST_PROBLEMS_KEPT = 20;
const MOST_WORKSPACES = 32;

export class History implements AsyncIterable<Entry[]> {
  calls = 0;
  badLines = 0;
  /** The first few bad lines. */
  readonly problems: LineProblem[] = [];
  readonly #files: readonly HistoryFile[];
  readonly #keeps: (entry: Entry) => boolean;

  constructor(files: readonly HistoryFile[], keeps: (entry: Entry) => boolean = () => true) {
    this.#files = files;
    this.#keeps = keeps;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Entry[]> {
    for (const { name, open } of this.#files) {
      const reader = new EntryReader();
      let number = 0;
      for await (const lines of lineBatches(open())) {
        const entries = lines.flatMap((line) => this.#read(reader, line, name, ++number)).filter(this.#keeps);
        for (const { kind } of entries) if (kind === "call") this.calls++;
        yield entries;
      }
    }
  }

  #read(reader: EntryReader, text: string, file: string, line: number): Entry[] {
    try {
      return reader.read(text);
    } catch (error) {
      if (!(error instanceof BadLine)) throw error;
      if (++this.badLines <= MOST_PROBLEMS_KEPT) this.problems.push({ file, line, message: error.message });
      return [];
    }
  }
}

/** Loads each workspace's policy once, and keeps the newest few. */
export function byWorkspace<Given = Policy>(load: (cwd: string | undefined) => Promise<Given>): Policies<Given> {
  const loaded = new Map<string | undefined, Promise<Given>>();
  return (cwd) => {
    const policy = loaded.get(cwd) ?? load(cwd);
    loaded.set(cwd, policy);
    if (loaded.size > MOST_WORKSPACES) loaded.delete(loaded.keys().next().value);
    return policy;
  };
}

/** Another workspace's calls are judged from there, and without this project's config. */
export function seenFrom<Environment extends { readonly cwd: string }>(
  here: { readonly configs: Configs; readonly environment: Environment },
  cwd: string | undefined,
  platform: string,
): typeof here {
  const { configs, environment } = here;
  const paths = new Paths(platform === "win32");
  // A path from another kind of system says nothing here.
  if (cwd === undefined || cwd === environment.cwd || paths.root(paths.native(cwd)) === "") return here;
  return { configs: { global: configs.global }, environment: { ...environment, cwd } };
}

/** Keeps the calls of one workspace, and those that name none. A refusal counts wherever it was given. */
export function isFrom(workspace: string): (entry: Entry) => boolean {
  return ({ kind, cwd }) => kind === "refusal" || cwd === undefined || cwd === workspace;
}
