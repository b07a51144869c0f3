// Holds the past calls, and decides them again. It runs in a worker, so that the page never waits for it.
import { describeBadLines } from "../../../history/describe.ts";
import type { Entry } from "../../../history/entries.ts";
import { byWorkspace, History, isFrom, type Policies, seenFrom } from "../../../history/history.ts";
import { gatherNeeds } from "../../../history/needs.ts";
import { describeCall, type Replay, replay } from "../../../history/replay.ts";
import { type Suggestions, suggest } from "../../../history/suggest.ts";
import type { LayerName } from "../../../policy/config/layer.ts";
import type { Call } from "../../../policy/decision.ts";
import { createEngine, type Engine } from "../../../policy/engine.ts";
import { type Configs, Policy } from "../../../policy/policy.ts";
import type { PolicyState } from "../../protocol.ts";
import { Api } from "../api.ts";
import type { Assets } from "./backend.ts";
import { type Day, daysOf } from "./days.ts";
import { FetchedDisk } from "./fetched-disk.ts";

type Environment = PolicyState["environment"];

export interface Past {
  readonly calls: number;
  /** Older logs were left unread. */
  readonly isCut: boolean;
  readonly badLines: readonly string[];
  readonly days: readonly Day[];
  readonly recent: readonly Call[];
}

export interface Impact extends Replay {
  /** The listed calls, by their description. */
  readonly examples: ReadonlyMap<string, Call>;
}

const ENOUGH_CALLS = 100_000;
const MOST_RECENT = 30;
const MOST_CHANGES = 50;

async function* chunksOf(blob: Blob): AsyncGenerator<Uint8Array> {
  const reader = blob.stream().getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}

export class Analyst {
  readonly #engine: Engine;
  readonly #api: Api | undefined;
  #disk: FetchedDisk;
  #entries: Entry[] = [];
  #calls = new Map<string, Call>();

  constructor(assets: Assets, token: string | undefined) {
    this.#engine = createEngine(async (name) => assets[name] as Assets[string]);
    this.#api = token === undefined ? undefined : new Api(token);
    this.#disk = new FetchedDisk(this.#api);
  }

  /** Reads the server's audit logs, or the files that the user chose, and looks at the disk afresh. */
  async read(chosen: readonly File[]): Promise<Past> {
    const api = this.#api;
    const logs = api
      ? (await api.json<string[]>("GET", "/api/history")).map((name) => ({
          name,
          load: async () => (await api.fetch("GET", `/api/history/${encodeURIComponent(name)}`)).blob(),
        }))
      : chosen.map((file) => ({ name: file.name, load: async () => file }));
    const badLines: string[] = [];
    let [entries, calls] = [[] as Entry[], 0];
    while (logs.length > 0 && calls < ENOUGH_CALLS) {
      const { name, load } = logs.pop() as (typeof logs)[number];
      const blob = await load();
      const history = new History([{ name, open: () => chunksOf(blob) }]);
      const batches: Entry[][] = [];
      for await (const batch of history) batches.push(batch);
      entries = batches.flat().concat(entries);
      calls += history.calls;
      badLines.push(...describeBadLines(history));
    }
    this.#disk = new FetchedDisk(api);
    this.#entries = entries;
    this.#calls = new Map(entries.toReversed().map(({ call }) => [describeCall(call), call]));
    const recent = [...this.#calls.values()].slice(0, MOST_RECENT);
    return { calls, isCut: logs.length > 0, badLines, days: daysOf(entries), recent };
  }

  #load(configs: Configs, environment: Environment, cwd?: string): Promise<Policy> {
    const seen = seenFrom({ configs, environment }, cwd, environment.platform);
    const disk = this.#disk;
    return disk.settle(() => Policy.load(this.#engine, seen.configs, { ...seen.environment, disk }));
  }

  #policies(configs: Configs, environment: Environment): Policies {
    return byWorkspace((cwd) => this.#load(configs, environment, cwd));
  }

  /** With no `draft`, the changes are those since the calls were logged. */
  async impact(environment: Environment, saved: Configs, draft: Configs | undefined): Promise<Impact> {
    const policies = this.#policies(saved, environment);
    const options = { draft: draft && this.#policies(draft, environment), top: MOST_CHANGES };
    const result = await this.#disk.settle(() => replay([this.#entries], policies, options));
    const listed = [...result.looser.top, ...result.stricter.top];
    return { ...result, examples: new Map(listed.map(({ call }) => [call, this.#calls.get(call) as Call])) };
  }

  /** Rules to add to `text`, which is the draft of `layer` in `configs`. */
  async suggestions(environment: Environment, configs: Configs, layer: LayerName, text: string): Promise<Suggestions> {
    const policies = this.#policies(configs, environment);
    const entries = layer === "project" ? this.#entries.filter(isFrom(environment.cwd)) : this.#entries;
    const policyWith = (trial: string, cwd?: string) => this.#load({ ...configs, [layer]: trial }, environment, cwd);
    return this.#disk.settle(async () =>
      suggest(await gatherNeeds([entries], policies), await policies(undefined), { layer, text, policyWith }, 5),
    );
  }
}
