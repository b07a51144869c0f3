// Past calls from any number of files, read once and never held whole.
import type { Configs, Policy } from "../policy/policy.ts";
import { Paths } from "../shell/paths.ts";
import { type Entry, EntryReader, type Origin } from "./entries.ts";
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

/** The policy for the calls of one origin. With none named, that of the current workspace's own agent. */
export type Policies<Given = Policy> = (origin?: Origin) => Given | Promise<Given>;

const MOST_PROBLEMS_KEPT = 20;
const MOST_ORIGINS = 32;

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

/** Loads each origin's policy once, and keeps the newest few. */
export function byOrigin<Given = Policy>(load: (origin: Origin) => Promise<Given>): Policies<Given> {
  const loaded = new Map<string | undefined, Promise<Given>>();
  return ({ cwd, launchedIn } = {}) => {
    const key = launchedIn === undefined ? cwd : `${cwd}\0${launchedIn}`;
    const policy = loaded.get(key) ?? load({ cwd, launchedIn });
    loaded.set(key, policy);
    if (loaded.size > MOST_ORIGINS) loaded.delete(loaded.keys().next().value);
    return policy;
  };
}

/** Another workspace's calls are judged from there, and without this project's config. A child's start where it did. */
export function seenFrom<Environment extends { readonly cwd: string }>(
  here: { readonly configs: Configs; readonly environment: Environment },
  { cwd, launchedIn }: Origin,
  platform: string,
): typeof here {
  const { configs } = here;
  const paths = new Paths(platform === "win32");
  // A path from another kind of system says nothing here.
  const isUsable = (path?: string): path is string => path !== undefined && paths.root(paths.native(path)) !== "";
  const environment = isUsable(launchedIn) ? { ...here.environment, launchedIn } : here.environment;
  if (!isUsable(cwd) || cwd === environment.cwd) return { configs, environment };
  return { configs: { global: configs.global }, environment: { ...environment, cwd } };
}

/** Keeps the calls of one workspace, and those that name none. A refusal counts wherever it was given. */
export function isFrom(workspace: string): (entry: Entry) => boolean {
  return ({ kind, cwd }) => kind === "refusal" || cwd === undefined || cwd === workspace;
}
