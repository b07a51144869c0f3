// The profiles that may be handed a task, and the plan that one of them gives for it.
import { realpathSync } from "node:fs";
import { forgeConfigPaths } from "../../delegation/locations.ts";
import { type CompiledPrompt, type Plan, seal } from "../../delegation/plan.ts";
import { BACKENDS, ProfileConfig, problemWithBackend, type RunSettings } from "../../delegation/profile-config.ts";
import { isError } from "../../policy/config/source.ts";
import { READING_TOOLS } from "../../policy/defaults.ts";
import { describeDiagnostic } from "../../policy/explain.ts";
import { Compilation, type Toolkit } from "../../roles/compile/compiler.ts";
import { macroNamesIn } from "../../roles/compile/template.ts";
import { loadRoles } from "../../roles/files/load.ts";
import { preflight, type Ready } from "../../roles/profile/preflight.ts";
import type { Profile } from "../../roles/profile/schema.ts";
import { describeErrors, type Resource } from "../../roles/resource.ts";
import { required } from "../../roles/result.ts";
import { formatSelector, parseSelector, type ResourceKey } from "../../roles/selector.ts";
import { namesKept } from "../../roles/stack/name-filter.ts";
import { isEnabled, type Stack } from "../../roles/stack/schema.ts";
import { readText, textIfRead } from "../../scope/files.ts";
import { globalForgeDir, projectRoleFolders } from "../../scope/forge.ts";
import { capabilitiesIn } from "../roles/agent.ts";
import type { OpenRoles } from "../roles/entry.ts";
import { promptRuntime } from "../roles/requests.ts";
import type { Context } from "../runtime.ts";
import type { Delegation } from "./delegation.ts";
import { piPromptFor } from "./pi-prompt.ts";

export const UNTRUSTED = "This project is not trusted, so no profile is handed a task in it. /trust changes that.";

export interface Candidate extends RunSettings {
  readonly profile: Resource<Profile>;
  /** Absent if there are problems. */
  readonly ready: Ready | undefined;
  readonly problems: readonly string[];
  readonly warnings: readonly string[];
}

export interface Prepared extends RunSettings {
  readonly plan: Plan<CompiledPrompt>;
  readonly key: ResourceKey;
  readonly task: string;
  readonly stack: string | null;
  readonly warnings: readonly string[];
}

/** A child has no session variables, and nobody to notice a macro that stays as it was written. */
function unknownNamesIn({ items, variables = {} }: Stack, { registry }: Toolkit): string[] {
  return items.filter(isEnabled).flatMap((item) => {
    if (item.kind === "slot")
      return registry.slots.get(item.slot) ? [] : `Item "${item.id}": the slot "${item.slot}" is not registered.`;
    const unknown = macroNamesIn(item.content).filter(
      (name) => !registry.macros.get(name) && !Object.hasOwn(variables, name),
    );
    return unknown.map((name) => `Item "${item.id}": {{${name}}} is neither a macro nor a variable of the stack.`);
  });
}

export class Profiles {
  readonly delegation: Delegation;
  readonly #openRoles: OpenRoles;

  constructor(delegation: Delegation, openRoles: OpenRoles) {
    this.delegation = delegation;
    this.#openRoles = openRoles;
  }

  /** Undefined while the project holds files that nobody has been asked about. */
  trustIn(context: Context): boolean | undefined {
    const places = { cwd: context.cwd, globalDir: globalForgeDir() };
    const { project } = forgeConfigPaths(places);
    const config = project && textIfRead(readText(project));
    const hasFiles = projectRoleFolders(places).length > 0 || config?.includes("subagents");
    return this.delegation.session.trust.decision(context) ?? (hasFiles ? undefined : true);
  }

  /** It asks nothing, so a project that nobody has agreed to has no say. */
  enabledIn(context: Context): ResourceKey[] {
    return new ProfileConfig(this.delegation.forgeScope(context)).enabled;
  }

  /** The config as it is now. Undefined in a project that is not trusted. */
  async config(context: Context): Promise<ProfileConfig | undefined> {
    const isTrusted =
      this.trustIn(context) ??
      (await this.delegation.askTrust(context, "profiles or a config that can start child agents"));
    if (!isTrusted) return undefined;
    const config = new ProfileConfig(this.delegation.forgeScope(context));
    this.delegation.report(context, config.diagnostics);
    return config;
  }

  async requireConfig(context: Context): Promise<ProfileConfig> {
    const config = await this.config(context);
    if (!config) throw new Error(UNTRUSTED);
    return config;
  }

  async #library(context: Context) {
    const { toolkit } = (await this.#openRoles(context)).library;
    return {
      toolkit,
      ...loadRoles(this.delegation.forgeScope(context), toolkit.registry.slotNames),
    };
  }

  /** The enabled profiles as their files are now, ready ones first, and the catalog that they are from. */
  async survey(context: Context, config: ProfileConfig, backend?: string) {
    const { toolkit, stacks, profiles } = await this.#library(context);
    const capabilities = capabilitiesIn(this.delegation.session.runtime, context, toolkit.kernel);
    const enabled = profiles.all.filter(
      (profile) => config.entryOf(profile.key).enabled && profiles.get(profile.key) === profile,
    );
    const candidates = enabled.map((profile): Candidate => {
      const settings = config.settingsFor(profile.key, backend);
      const { ready, diagnostics } = preflight(profile, stacks, capabilities);
      const problems = [
        describeErrors(diagnostics),
        problemWithBackend(settings.backend.id) ?? [],
        ready?.stack ? unknownNamesIn(ready.stack.definition, toolkit) : [],
      ].flat();
      const warnings = diagnostics.filter(({ severity }) => severity === "warning").map(describeDiagnostic);
      return { ...settings, profile, ready: problems.length > 0 ? undefined : ready, problems, warnings };
    });
    return { toolkit, profiles, candidates: candidates.sort((a, b) => Number(!a.ready) - Number(!b.ready)) };
  }

  async #compile(context: Context, toolkit: Toolkit, ready: Ready, task: string) {
    const { runtime } = this.delegation.session;
    const stack = ready.stack?.definition;
    const tools = namesKept(toolkit.kernel, stack?.tools, [...READING_TOOLS]);
    const { base, options, model } = await piPromptFor(runtime, context, ready.profile.definition, tools);
    const seen = promptRuntime(runtime, context, { options, model, latestUserMessage: task });
    const compilation = stack && new Compilation(stack, seen, toolkit);
    const system = compilation?.system(base) ?? base;
    const asked = { role: "user", content: [{ type: "text", text: task }], timestamp: Date.now() };
    const prompt: CompiledPrompt = { kind: "profile", system, messages: [...(compilation?.messages([]) ?? []), asked] };
    return { tools, prompt, findings: compilation?.findings ?? [] };
  }

  /** Compiles what would be sent. It makes no request to any provider. */
  async prepare(
    context: Context,
    config: ProfileConfig,
    request: { selector: string; task: string; backend?: string | undefined },
  ): Promise<Prepared> {
    const { toolkit, profiles, candidates } = await this.survey(context, config, request.backend);
    const selector = required(parseSelector(request.selector));
    const candidate = candidates.find(({ profile }) => profile === profiles.get(selector));
    if (!candidate) {
      const names = candidates.map(({ profile }) => formatSelector(profile.key)).join(", ") || "none";
      throw new Error(
        `No profile "${request.selector}" is enabled for delegation; subagents.profiles in the config of its own scope does that. Enabled: ${names}.`,
      );
    }
    const { profile, ready, problems, backend, timeout } = candidate;
    const name = formatSelector(profile.key);
    if (!ready) throw new Error(`${name} cannot run: ${problems.join(" ")}`);

    const { task } = request;
    const { definition } = ready.profile;
    const { tools, prompt, findings } = await this.#compile(context, toolkit, ready, task);
    const errors = findings.filter(isError).map(({ message }) => message);
    if (errors.length > 0) throw new Error(`${name} cannot run: ${errors.join(" ")}`);
    const plan = seal({
      name,
      cwd: realpathSync(context.cwd),
      mode: BACKENDS[backend.id as keyof typeof BACKENDS],
      model: definition.model,
      thinkingLevel: definition.thinkingLevel,
      tools,
      usesProjectSettings: false,
      prompt,
    });
    const warnings = [...candidate.warnings, ...findings.map(({ message }) => message)];
    return {
      plan,
      key: profile.key,
      task,
      backend,
      timeout,
      stack: ready.stack ? formatSelector(ready.stack.key) : null,
      warnings,
    };
  }
}
