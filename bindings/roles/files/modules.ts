// Runs the trusted modules that add macros and slots.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Diagnostic } from "../../policy/config/source.ts";
import { readText } from "../../scope/files.ts";
import { FORGE_FOLDERS, type ForgeScope, namesIn, projectForgeDir } from "../../scope/forge.ts";
import type { Toolkit } from "../compile/compiler.ts";
import type { MacroContext, SlotContext } from "../compile/context.ts";
import { createHelpers } from "../compile/helpers.ts";
import type { Renderer } from "../compile/registry.ts";
import { messageOf } from "../result.ts";

/** The host's loader, which must understand TypeScript and keep no cache. */
export type EvalModule = (source: string, file: string) => Promise<unknown>;

type Exports = { default?: unknown; register?: unknown } | undefined;

const EXTENSIONS = [".ts", ".js", ".mjs", ".cjs"];

function modulesIn(folder: string): string[] {
  return namesIn(folder).flatMap((name) => {
    const path = join(folder, name);
    const index = EXTENSIONS.map((extension) => join(path, `index${extension}`)).find(existsSync);
    return index ?? (EXTENSIONS.some((extension) => name.endsWith(extension)) && !name.endsWith(".d.ts") ? path : []);
  });
}

function sourceOf(file: string): string {
  const read = readText(file);
  if (read && "text" in read) return read.text;
  throw new Error(read?.error ?? "The file is gone.");
}

/** CommonJS exports arrive under `default`. */
function entryOf(exports: Exports): (api: unknown) => unknown {
  const inner = exports?.default as Exports;
  const entry = [inner, exports?.register, inner?.default, inner?.register, exports].find(
    (each) => typeof each === "function",
  );
  if (!entry) throw new Error("it exports neither a default function nor register");
  return entry as (api: unknown) => unknown;
}

export class Modules {
  readonly diagnostics: Diagnostic[] = [];
  readonly files: string[] = [];
  readonly #undo: { file: string; run: () => unknown }[] = [];
  readonly #patience: number;

  /** `patience` is how many milliseconds a module may take to load, to register or to clean up. */
  constructor(patience = 10_000) {
    this.#patience = patience;
  }

  /** In an untrusted project none runs, not even the user's own. */
  async load(place: ForgeScope, toolkit: Toolkit, evalModule: EvalModule): Promise<void> {
    this.diagnostics.length = 0;
    await this.unload();
    for (const forgeDir of place.trusted ? [place.globalDir, projectForgeDir(place) ?? []].flat() : []) {
      const folder = join(forgeDir, FORGE_FOLDERS.modules);
      await this.#attempt(folder, async () => {
        for (const file of modulesIn(folder))
          await this.#attempt(file, async () => {
            const entry = entryOf((await this.#inTime(evalModule(sourceOf(file), file))) as Exports);
            const api = { cwd: place.cwd, forgeDir, extensionPath: file, ...this.#api(file, toolkit) };
            const cleanUp = await this.#inTime(entry(api));
            if (typeof cleanUp === "function") this.#undo.push({ file, run: cleanUp as () => unknown });
            this.files.push(file);
          });
      });
    }
  }

  async unload(): Promise<void> {
    this.files.length = 0;
    await this.#undoFrom(0);
  }

  #api(file: string, { kernel, registry: { macros, slots } }: Toolkit) {
    const loaded = new AbortController();
    this.#undo.push({ file, run: () => loaded.abort() });
    const kept = (register: () => () => void) => {
      // A module that was given up on may still be running, and a throw from its timer would end Pi.
      if (loaded.signal.aborted) return () => {};
      const run = register();
      this.#undo.push({ file, run });
      return run;
    };
    return {
      helpers: createHelpers(kernel),
      registerMacro: (macro: Renderer<MacroContext>) => kept(() => macros.register(macro)),
      registerSlot: (slot: Renderer<SlotContext>) => kept(() => slots.register(slot)),
      getRegisteredMacros: () => macros.all,
      getRegisteredSlots: () => slots.all,
    };
  }

  async #undoFrom(start: number): Promise<void> {
    for (const { file, run } of this.#undo.splice(start).reverse())
      await this.#attempt(file, () => this.#inTime(run()));
  }

  #inTime(work: unknown): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(reject, this.#patience, new Error(`it took more than ${this.#patience} ms`));
      Promise.resolve(work)
        .then(resolve, reject)
        .finally(() => clearTimeout(timer));
    });
  }

  /** What fails leaves nothing registered. */
  async #attempt(file: string, work: () => unknown): Promise<void> {
    const start = this.#undo.length;
    try {
      await work();
    } catch (error) {
      const message = `The module failed: ${messageOf(error).replace(/\s*\n\s*/g, " ")}`;
      this.diagnostics.push({ file, line: 1, column: 1, severity: "warning", message });
      await this.#undoFrom(start);
    }
  }
}
