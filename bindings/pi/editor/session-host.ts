// One Pi session, as the editor's server needs it.

import type { BuildSystemPromptOptions } from "@earendil-works/pi-coding-agent";
import { hasProjectForgeConfig } from "../../delegation/locations.ts";
import type { Revision } from "../../editor/protocol.ts";
import type { Applied } from "../../editor/role-protocol.ts";
import type { PolicyReading } from "../../editor/server/policy-routes.ts";
import type { RolesHost, RunningPi } from "../../editor/server/roles-host.ts";
import type { LayerName } from "../../policy/config/layer.ts";
import { sourceState } from "../../roles/profile/provenance.ts";
import { required } from "../../roles/result.ts";
import { formatSelector } from "../../roles/selector.ts";
import { readText } from "../../scope/files.ts";
import { capabilitiesIn, setupIn } from "../roles/agent.ts";
import { appliedLast } from "../roles/branch.ts";
import { UNTRUSTED } from "../roles/library.ts";
import { rehearse } from "../roles/requests.ts";
import type { Roles } from "../roles/roles.ts";
import { type Context, tell } from "../runtime.ts";
import type { Parts } from "./entry.ts";
import { PayloadCapture } from "./payload-capture.ts";

const UNTRUSTED_CONFIG = "This project is not trusted, so its config is not loaded. /trust changes that.";

function appliedIn(context: Context): Applied | undefined {
  const record = appliedLast(context);
  if (!record) return undefined;
  const { scope, profileId: id, appliedAt, sourcePath, snapshot } = record;
  const source = sourceState(record, readText(sourcePath));
  return { selector: formatSelector({ scope, id }), appliedAt, source, snapshot };
}

function runningPi(roles: Roles, context: Context, payload: PayloadCapture): RunningPi {
  const { runtime, library, selection } = roles;
  return {
    payload,
    state: () => ({
      isIdle: context.isIdle(),
      setup: setupIn(runtime, context, selection),
      applied: appliedIn(context),
      payload: payload.state,
    }),
    capabilities: () => capabilitiesIn(runtime, context, library.toolkit.kernel),
    models: () =>
      context.modelRegistry.getAvailable().map((model) => ({
        provider: model.provider,
        id: model.id,
        levels: runtime.ai.getSupportedThinkingLevels(model),
      })),
    async useStack(selector) {
      await roles.reload(context, false);
      roles.select(context, selector && formatSelector(required(library.catalogs.stacks.resolve(selector)).key));
    },
    async applyProfile(selector) {
      await roles.reload(context, false);
      await roles.applyProfile(context, required(library.catalogs.profiles.find(selector)));
    },
  };
}

export class SessionHost {
  readonly parts: Parts;
  readonly #context: Context;
  readonly #promptOptions: () => BuildSystemPromptOptions;
  readonly #payload: PayloadCapture;

  constructor(parts: Parts, context: Context, promptOptions: () => BuildSystemPromptOptions) {
    this.parts = parts;
    this.#context = context;
    this.#promptOptions = promptOptions;
    this.#payload = new PayloadCapture(parts.session.runtime);
  }

  async read(): Promise<PolicyReading> {
    const { policy, neighbours, override, hasFlag } = this.parts.session;
    const workspace = await policy.read(this.#context);
    const projectLock = policy.mayEditProject(this.#context) ? undefined : UNTRUSTED_CONFIG;
    return {
      ...workspace,
      projectLock,
      declarations: [...neighbours.declarations],
      override: override ?? (hasFlag || undefined),
    };
  }

  async save(layer: LayerName, { before, text }: Revision): Promise<void> {
    const { session } = this.parts;
    await session.policy.save(this.#context, layer, before, text);
    // Grants and cached verdicts rest on the policy that they were given under.
    session.gate.forget();
    session.showStatus(this.#context);
  }

  async roles(): Promise<RolesHost> {
    const context = this.#context;
    const roles = await this.parts.openRoles(context);
    const { library } = roles;
    const { trust } = this.parts.session;
    return {
      toolkit: library.toolkit,
      untrusted: UNTRUSTED,
      pi: runningPi(roles, context, this.#payload),
      async place() {
        const place = await library.place(context);
        // The library asks only about what it reads itself, and the delegation card also reads the config.
        if (!place.trusted || !hasProjectForgeConfig(place)) return place;
        return { ...place, trusted: await trust.ask(context, "a config that can start child agents") };
      },
      rehearse: (stack) => rehearse(roles, context, stack, this.#promptOptions()),
      changed(scope) {
        library.noteSaved(context, scope);
        return roles.reload(context, false);
      },
    };
  }

  tell(text: string): void {
    tell(this.#context, text);
  }

  dispose(): void {
    this.#payload.clear();
  }
}
