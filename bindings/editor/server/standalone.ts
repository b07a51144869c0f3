// The editor's host where no Pi is running.
import { existsSync } from "node:fs";
import { hasProjectForgeConfig } from "../../delegation/locations.ts";
import { freshEngine } from "../../host/load-policy.ts";
import { readWorkspace, saveConfig } from "../../host/workspace.ts";
import { Kernel } from "../../kernel/kernel.ts";
import { Compilation } from "../../roles/compile/compiler.ts";
import { Registry } from "../../roles/compile/registry.ts";
import { createTimeLimit } from "../../roles/files/time-limit.ts";
import { namesKept } from "../../roles/stack/name-filter.ts";
import { readText } from "../../scope/files.ts";
import { globalForgeDir, projectRoleFolders } from "../../scope/forge.ts";
import { projectConfigPath, type Scope } from "../../scope/locations.ts";
import { DEFAULT_TOOLS } from "../../scope/pi-settings.ts";
import type { PolicyHost } from "./policy-routes.ts";
import type { RolesHost } from "./roles-host.ts";
import type { EditorHost } from "./server.ts";

const UNTRUSTED = "This project has files of its own, which are not loaded without --trust-project.";
const SAMPLE = { prompt: "[Pi's own system prompt]", message: "[Your message]" };

/** A config that the user creates here needs no flag. */
function policyHost(scope: Scope): PolicyHost {
  const file = projectConfigPath(scope.cwd);
  let isOwn = false;
  return {
    agentDir: scope.agentDir,
    read() {
      const { configs, environment } = readWorkspace(scope);
      const project = isOwn ? readText(file) : configs.project;
      const projectLock = !scope.trusted && !isOwn && existsSync(file) ? UNTRUSTED : undefined;
      return { configs: { ...configs, project }, environment, projectLock };
    },
    save(layer, { before, text }) {
      saveConfig(scope, layer, before, text);
      isOwn ||= layer === "project";
    },
  };
}

/** It runs no module, and previews against placeholders. As in Pi, a project with no files has nothing to agree to. */
async function rolesHost({ cwd, trusted }: Scope): Promise<RolesHost> {
  const kernel = await Kernel.instantiate(await freshEngine().kernel());
  const toolkit = { kernel, registry: new Registry(), timeLimit: createTimeLimit() };
  const places = { cwd, globalDir: globalForgeDir() };
  const hasFiles = () => projectRoleFolders(places).length > 0 || hasProjectForgeConfig(places);
  let isOwn = false;
  return {
    toolkit,
    untrusted: `${UNTRUSTED} Until then nothing here can be changed.`,
    pi: undefined,
    place: () => ({ ...places, trusted: trusted || isOwn || !hasFiles() }),
    changed(scope) {
      isOwn ||= scope === "project";
    },
    rehearse(stack) {
      const tools = namesKept(kernel, stack.tools, DEFAULT_TOOLS);
      const runtime = { options: { cwd, selectedTools: tools }, latestUserMessage: SAMPLE.message, now: new Date() };
      const compilation = new Compilation(stack, runtime, toolkit);
      const system = compilation.system(SAMPLE.prompt);
      return {
        compilation,
        tools,
        system,
        messages: compilation.messages([{ role: "user", content: SAMPLE.message }]),
      };
    },
  };
}

export async function standaloneHost(scope: Scope): Promise<EditorHost> {
  const roles = await rolesHost(scope);
  return { policy: policyHost(scope), roles: async () => roles };
}
