// The stacks, profiles and modules that a Pi session has read, and the consent that they rest on.
import { existsSync } from "node:fs";
import { forgeConfigPaths, projectAgentFolders, projectSettingsPath } from "../../delegation/locations.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { Catalog } from "../../roles/catalog.ts";
import type { Toolkit } from "../../roles/compile/compiler.ts";
import { Registry } from "../../roles/compile/registry.ts";
import { type Catalogs, loadRoles } from "../../roles/files/load.ts";
import { Modules } from "../../roles/files/modules.ts";
import { createTimeLimit } from "../../roles/files/time-limit.ts";
import type { ResourceScope } from "../../roles/selector.ts";
import { type ForgeScope, globalForgeDir, projectRoleFolders } from "../../scope/forge.ts";
import { projectConfigPath } from "../../scope/locations.ts";
import type { Context } from "../runtime.ts";
import type { Session } from "../session.ts";

export const UNTRUSTED = "This project is not trusted, so no stack or profile applies in it. /trust changes that.";

export class Library {
  readonly toolkit: Toolkit;
  readonly modules = new Modules();
  catalogs: Catalogs = { stacks: new Catalog("stack", []), profiles: new Catalog("profile", []) };
  /** As of the last reading. */
  isTrusted = false;
  readonly #session: Session;

  constructor(session: Session, kernel: Kernel) {
    this.#session = session;
    this.toolkit = { kernel, registry: new Registry(), timeLimit: createTimeLimit() };
  }

  /** A project that has no files of its own has nothing to agree to. */
  needsAnswer(context: Context): boolean {
    const places = { cwd: context.cwd, globalDir: globalForgeDir() };
    return this.#session.trust.decision(context) === undefined && projectRoleFolders(places).length > 0;
  }

  /** Files may have arrived since the last reading, so each one asks anew whether it may read them. */
  async place(context: Context): Promise<ForgeScope> {
    const { trust } = this.#session;
    const trusted = this.needsAnswer(context)
      ? await trust.ask(context, "prompt stacks, profiles or modules, which can switch the model and run code")
      : (trust.decision(context) ?? true);
    return { cwd: context.cwd, globalDir: globalForgeDir(), trusted };
  }

  /** What is on disk now. Nothing changes for the session. */
  async peek(context: Context): Promise<Catalogs> {
    return loadRoles(await this.place(context), this.toolkit.registry.slotNames);
  }

  async read(context: Context, { withModules }: { withModules: boolean }): Promise<void> {
    const place = await this.place(context);
    if (withModules) await this.modules.load(place, this.toolkit, this.#session.runtime.evalModule);
    this.catalogs = loadRoles(place, this.toolkit.registry.slotNames);
    this.isTrusted = place.trusted;
  }

  async requireTrust(context: Context): Promise<ForgeScope> {
    const place = await this.place(context);
    if (!place.trusted) throw new Error(UNTRUSTED);
    return place;
  }

  /** The user is not asked about a project whose first file they made themselves. A yes covers every file there. */
  noteSaved(context: Context, scope: ResourceScope): void {
    const { trust, runtime } = this.#session;
    const { cwd } = context;
    if (scope === "global" || trust.decision(context) !== undefined) return;
    const others = [
      projectConfigPath(cwd),
      projectSettingsPath(cwd),
      forgeConfigPaths({ cwd, globalDir: globalForgeDir() }).project ?? [],
      projectAgentFolders(runtime.agent.getAgentDir(), cwd),
    ];
    if (!others.flat().some(existsSync)) trust.remember(context, true);
  }
}
