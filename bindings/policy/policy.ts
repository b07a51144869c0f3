// The one entry point: configs in, decisions out.
import { Kernel, LimitError } from "../kernel/kernel.ts";
import type { Disk, InheritedShell } from "../shell/disk.ts";
import { Paths } from "../shell/paths.ts";
import { GrammarNeeded } from "../shell/syntax.ts";
import {
  type ConfigFile,
  type Example,
  examplesOf,
  LAYERS,
  type Layer,
  type LayerName,
  type Rule,
  readLayer,
} from "./config/layer.ts";
import { type MergedSettings, mergeSettings, settingsOf } from "./config/merge.ts";
import { type Config, FILE_TOOLS, SHELL_TOOLS } from "./config/schema.ts";
import { byPosition, type Diagnostic } from "./config/source.ts";
import { type Call, type Decision, type Vote, vote } from "./decision.ts";
import type { Engine } from "./engine.ts";
import type { Inspector } from "./inspector.ts";
import { InvalidCall, Judge, type Layers, type Surroundings } from "./judge.ts";

/** A config as an object, as JSONC text, or as a file's text with its name. */
export type ConfigSource = Config | string | ConfigFile;

export interface Environment {
  /** The workspace: an absolute path. */
  readonly cwd: string;
  readonly home: string;
  /** As in Node's `process.platform`. */
  readonly platform: string;
  readonly disk: Disk;
  /** Pi's agent directory. By default `~/.pi/agent`. */
  readonly agentDir?: string;
  /** Other files and folders that Pi loads code from. Writing there is guarded. */
  readonly loadedCode?: readonly string[];
  /** Why a command's name may not mean the usual program. Turns the read-only exemption off. */
  readonly shellAltered?: string | undefined;
  /** The `CDPATH` and the exported functions that commands start with. */
  readonly inherited?: InheritedShell | undefined;
  /** The calls are a child agent's, so `subagentPolicy` applies. */
  readonly isSubagent?: boolean;
  /**
   * The directory of a child that Wicket launched. Its commands start there, while rules and roots stay the
   * workspace's. `subagentPolicy` applies, but the launch approved reading, so the reading tools keep their default
   * unless `isSubagent` says that the parent's own were raised.
   */
  readonly launchedIn?: string | undefined;
  /** Judge calls even where the config says `enabled: false`. */
  readonly forceOn?: boolean;
}

export interface Configs {
  readonly global?: ConfigSource | undefined;
  /** Give this only for a project that the user trusts. */
  readonly project?: ConfigSource | undefined;
}

function layerOf(name: LayerName, source: ConfigSource | undefined): Layer | undefined {
  if (source === undefined || source === null) return undefined;
  if (typeof source === "string") return readLayer(name, { file: "config", text: source });
  const isFile = typeof source === "object" && "file" in source;
  return readLayer(name, isFile ? source : { file: "config", text: JSON.stringify(source, null, 2) });
}

function surroundingsOf({ platform, disk, shellAltered, isSubagent = false, ...given }: Environment): Surroundings {
  const paths = new Paths(platform === "win32");
  const absolute = (name: string, path: string): string => {
    if (paths.root(paths.native(path)) === "") throw new TypeError(`${name} must be an absolute path, not "${path}".`);
    return paths.normalize(paths.native(path));
  };
  const cwd = absolute("cwd", given.cwd);
  const home = absolute("home", given.home);
  const start = given.launchedIn === undefined ? cwd : absolute("launchedIn", given.launchedIn);
  return {
    place: {
      paths,
      disk,
      platform,
      cwd,
      home,
      inherited: given.inherited,
      startDir: start === cwd ? undefined : start,
    },
    agentDir: paths.resolve(cwd, given.agentDir ?? paths.join(home, ".pi/agent")),
    loadedCode: (given.loadedCode ?? []).map((path) => paths.resolve(cwd, path)),
    shellAltered,
    child: isSubagent ? "foreign" : given.launchedIn === undefined ? undefined : "launched",
  };
}

/** A field that is given as `undefined` keeps the host's value. */
export function completed(given: Partial<Environment>, hosts: Environment): Environment {
  return { ...hosts, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) };
}

function unjudged(kind: "ungated" | "limit" | "invalid", tool: string, cause: string): Decision {
  const action = kind === "ungated" ? "allow" : "deny";
  return { action, adjustment: undefined, votes: [vote("tool", tool, { action, basis: { kind, cause } })] };
}

export class Policy {
  /** Both layers' switches, merged. */
  readonly settings: MergedSettings;
  /** The user's own switches. */
  readonly userSettings: MergedSettings;
  readonly rules: readonly Rule[];
  readonly examples: readonly Example[];
  readonly diagnostics: readonly Diagnostic[];
  /** A config has errors, so a person decides what no rule does. */
  readonly isBroken: boolean;
  readonly #engine: Engine;
  readonly #judge: Judge;
  /** Judges by the user's layer alone. Present only if there is a project layer. */
  readonly #userJudge: (() => Judge) | undefined;
  readonly #gated: ReadonlySet<string>;
  readonly #isOn: boolean;

  private constructor(engine: Engine, kernel: Kernel, configs: Configs, environment: Environment) {
    const surroundings = surroundingsOf(environment);
    const global = layerOf("global", configs.global);
    const project = layerOf("project", configs.project);
    const layers = [global, project].flatMap((layer) => layer ?? []);
    const broken = LAYERS.filter((name) => ({ global, project })[name]?.broken);
    const user = settingsOf(global, broken.length > 0);
    this.settings = project ? mergeSettings(global, project, broken.length > 0) : user;
    this.userSettings = user;
    this.isBroken = broken.length > 0;
    this.#isOn = this.settings.enabled || environment.forceOn === true;
    this.rules = layers.flatMap((layer) => layer.rules);
    this.examples = layers.flatMap(examplesOf);
    this.#gated = new Set([...SHELL_TOOLS, ...FILE_TOOLS, ...this.settings.extraTools]);
    this.diagnostics = layers.flatMap(({ source }) => source.diagnostics.toSorted(byPosition));
    this.#engine = engine;
    this.#judge = new Judge(kernel, { rules: this.rules, broken, user, merged: this.settings }, surroundings);

    const alone: Layers = { rules: global?.rules ?? [], broken: global?.broken ? ["global"] : [], user, merged: user };
    let userJudge: Judge | undefined;
    this.#userJudge = project && (() => (userJudge ??= new Judge(kernel, alone, surroundings)));
  }

  /** @internal */
  static async load(engine: Engine, configs: Configs, environment: Environment): Promise<Policy> {
    // A config that is passed in place of its layer would otherwise be ignored, denials and all.
    const stray = Object.keys(configs).find((key) => !LAYERS.some((name) => name === key));
    if (stray !== undefined) throw new TypeError(`Give the configs as { global, project }; "${stray}" is neither.`);
    return new Policy(engine, await Kernel.instantiate(await engine.kernel()), configs, environment);
  }

  /** Answers the questions that follow a decision. @internal */
  get inspector(): Inspector {
    return this.#judge.inspector;
  }

  get hasGrammar(): boolean {
    return this.#judge.grammar !== undefined;
  }

  /** Whether a tool's calls are judged even if nothing is declared about its inputs. */
  gates(tool: string): boolean {
    return this.settings.gate === "all" || this.#gated.has(tool);
  }

  /** The policy's answer, before any reviewer or person. */
  async decide(call: Call): Promise<Decision> {
    const decision = this.decideNow(call);
    if (decision) return decision;
    this.#judge.grammar = await this.#engine.grammar();
    return this.decideNow(call) as Decision;
  }

  /** The same without waiting, or undefined if the command needs the bash grammar and `decide` has yet to load it. */
  decideNow(call: Call): Decision | undefined {
    const { tool } = call;
    if (!this.#isOn) return unjudged("ungated", tool, "the gate is switched off");
    if (!call.declared && !this.gates(tool)) return unjudged("ungated", tool, "this tool is not gated");
    try {
      return this.#count(call, this.#judge.votes(call, this.gates(tool)));
    } catch (error) {
      if (error instanceof GrammarNeeded && !this.hasGrammar) return undefined;
      if (error instanceof LimitError) return unjudged("limit", tool, error.message);
      if (error instanceof InvalidCall) return unjudged("invalid", tool, error.message);
      throw error;
    }
  }

  #count(call: Call, votes: readonly Vote[]): Decision {
    const { onMixedCommandActions, yoloMode } = this.settings;
    const { lattice } = this.#judge;
    let tally = lattice.count(votes, onMixedCommandActions, yoloMode);
    // A project could otherwise soften the user's denial: by making another part allowed or unresolved, or by turning
    // off the yoloMode under which such a call stays denied.
    if (this.#userJudge && tally.action !== "deny" && votes.some(({ action }) => action === "deny")) {
      const user = this.userSettings;
      const userJudge = this.#userJudge();
      userJudge.grammar = this.#judge.grammar;
      const alone = lattice.count(
        userJudge.votes(call, this.gates(call.tool)),
        user.onMixedCommandActions,
        user.yoloMode,
      );
      // Of two asks, the one that only a person may lift is the stricter.
      if (lattice.outranks(alone.action, tally.action) || alone.adjustment === "denied-but-unresolved") tally = alone;
    }
    return { action: tally.action, adjustment: tally.adjustment, votes };
  }
}
