// Holds the past calls, and decides them again. It runs in a worker, so that the page never waits for it.
import { describeBadLines } from "../../../history/describe.ts";
import type { Entry, Origin } from "../../../history/entries.ts";
import { byOrigin, History, isFrom, type Policies, seenFrom } from "../../../history/history.ts";
import { gatherNeeds } from "../../../history/needs.ts";
import { type Decider, describeCall, type Replay, replay } from "../../../history/replay.ts";
import { type Suggestions, suggest } from "../../../history/suggest.ts";
import type { LayerName } from "../../../policy/config/layer.ts";
import type { Call, Decision } from "../../../policy/decision.ts";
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
const MOST_SUGGESTIONS = 5;
const BATCH = 500;
const BUSY_MILLISECONDS = 40;

async function* chunksOf(blob: Blob): AsyncGenerator<Uint8Array> {
  const reader = blob.stream().getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}

/** A call is decided again only while its decision rests on a guess about the disk. */
function remembering(policy: Policy, disk: FetchedDisk, known: Map<Call, Decision>): Decider {
  const decideNow = (call: Call) => {
    const { guesses } = disk;
    const decision = known.get(call) ?? policy.decideNow(call);
    if (decision && disk.guesses === guesses) known.set(call, decision);
    return decision;
  };
  return {
    decideNow,
    decide: async (call) => decideNow(call) ?? policy.decide(call),
    gates: (tool) => policy.gates(tool),
  };
}

export class Analyst {
  /** Of the job that is running. */
  signal: AbortSignal | undefined;
  readonly #engine: Engine;
  readonly #api: Api | undefined;
  #disk: FetchedDisk;
  #entries: Entry[] = [];
  #calls = new Map<string, Call>();
  /** One draft after another is compared with the same saved configs. */
  #saved: { key: string; deciders: Policies<Decider> } | undefined;

  constructor(assets: Assets, token: string | undefined) {
    this.#engine = createEngine(async (name) => assets[name] as Assets[string]);
    this.#api = token === undefined ? undefined : new Api(token);
    this.#disk = new FetchedDisk(this.#api);
  }

  /** Reads the server's audit logs, or the files that the user chose, and looks at the disk afresh. */
  async read(chosen: readonly File[], declarations: PolicyState["declarations"]): Promise<Past> {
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
    this.#saved = undefined;
    const declared = new Map(declarations);
    this.#entries = entries.map((entry) => ({
      ...entry,
      call: { ...entry.call, declared: declared.get(entry.call.tool) },
    }));
    this.#calls = new Map(entries.toReversed().map(({ call }) => [describeCall(call), call]));
    const recent = [...this.#calls.values()].slice(0, MOST_RECENT);
    return { calls, isCut: logs.length > 0, badLines, days: daysOf(entries), recent };
  }

  #load(configs: Configs, environment: Environment, origin: Origin = {}): Promise<Policy> {
    const seen = seenFrom({ configs, environment }, origin, environment.platform);
    const disk = this.#disk;
    return disk.settle(() => Policy.load(this.#engine, seen.configs, { ...seen.environment, disk }));
  }

  #deciders(configs: Configs, environment: Environment, known = new Map<Call, Decision>()): Policies<Decider> {
    return byOrigin(async (origin) => remembering(await this.#load(configs, environment, origin), this.#disk, known));
  }

  /** Pauses now and then, so that the worker hears when a job is called off. */
  async *#batches(entries: readonly Entry[]): AsyncGenerator<Entry[]> {
    let pausedAt = performance.now();
    for (let start = 0; start < entries.length; start += BATCH) {
      yield entries.slice(start, start + BATCH);
      if (performance.now() - pausedAt < BUSY_MILLISECONDS) continue;
      await new Promise((resolve) => setTimeout(resolve));
      this.signal?.throwIfAborted();
      pausedAt = performance.now();
    }
  }

  /** Each batch comes once its facts are known. Later calls mostly need the same ones, so few are decided twice. */
  async *#decided(all: readonly Policies<Decider>[], ofBatch: Map<Call, Decision>): AsyncGenerator<Entry[]> {
    for await (const batch of this.#batches(this.#entries)) {
      await this.#disk.settle(async () => {
        for (const deciders of all) {
          for (const { call, cwd, launchedIn } of batch) {
            const decider = await deciders({ cwd, launchedIn });
            if (!decider.decideNow(call)) await decider.decide(call);
          }
        }
      });
      yield batch;
      ofBatch.clear();
    }
  }

  /** With no `draft`, the changes are those since the calls were logged. */
  async impact(environment: Environment, saved: Configs, draft: Configs | undefined): Promise<Impact> {
    const key = JSON.stringify([environment, saved]);
    if (this.#saved?.key !== key) this.#saved = { key, deciders: this.#deciders(saved, environment) };
    const { deciders } = this.#saved;
    const ofBatch = new Map<Call, Decision>();
    const drafted = draft && this.#deciders(draft, environment, ofBatch);
    const entries = this.#decided(drafted ? [deciders, drafted] : [deciders], ofBatch);
    const result = await replay(entries, deciders, { draft: drafted, top: MOST_CHANGES });
    const listed = [...result.looser.top, ...result.stricter.top];
    return { ...result, examples: new Map(listed.map(({ call }) => [call, this.#calls.get(call) as Call])) };
  }

  /** Rules to add to `text`, which is the draft of `layer` in `configs`. */
  async suggestions(environment: Environment, configs: Configs, layer: LayerName, text: string): Promise<Suggestions> {
    const policies = byOrigin((origin) => this.#load(configs, environment, origin));
    const entries = layer === "project" ? this.#entries.filter(isFrom(environment.cwd)) : this.#entries;
    const policyWith = (trial: string, origin?: Origin) =>
      this.#load({ ...configs, [layer]: trial }, environment, origin);
    const needs = await this.#disk.settle(() => gatherNeeds(this.#batches(entries), policies));
    const policy = await policies();
    return this.#disk.settle(() => suggest(needs, policy, { layer, text, policyWith }, MOST_SUGGESTIONS));
  }
}
