// The configs, the audit logs and facts about the disk. The page does the deciding.
import { homedir } from "node:os";
import { basename } from "node:path";
import { Readable } from "node:stream";
import * as z from "zod/mini";
import { disk } from "../../host/disk.ts";
import { auditLogs } from "../../host/history-files.ts";
import type { Workspace } from "../../host/workspace.ts";
import { type LayerName, readLayer } from "../../policy/config/layer.ts";
import { isError } from "../../policy/config/source.ts";
import { describeDiagnostic } from "../../policy/explain.ts";
import { globalConfigPath, projectConfigPath } from "../../scope/locations.ts";
import {
  type ConfigState,
  DISK_QUESTIONS,
  type DiskAnswer,
  MOST_DISK_QUESTIONS,
  type PolicyState,
  type Revision,
} from "../protocol.ts";
import { HttpError, type Routes, revisionSchema } from "./http.ts";

export interface PolicyReading extends Workspace {
  /** Why the project's config may not be edited. */
  readonly projectLock: string | undefined;
  readonly declarations?: PolicyState["declarations"];
  /** What the session has set, over the configs' `enabled`. */
  readonly override?: boolean | undefined;
}

export interface PolicyHost {
  readonly agentDir: string;
  read(): PolicyReading | Promise<PolicyReading>;
  save(layer: LayerName, revision: Revision): void | Promise<void>;
}

const questionsSchema = z.array(z.tuple([z.enum(DISK_QUESTIONS), z.string()])).check(z.maxLength(MOST_DISK_QUESTIONS));

async function stateOf(host: PolicyHost): Promise<PolicyState> {
  const { configs, environment, projectLock, declarations = [], override } = await host.read();
  const layer = (name: LayerName, file: string, lock?: string): ConfigState => {
    const read = configs[name];
    return { file, ...read, locked: read && "error" in read ? read.error : lock };
  };
  return {
    layers: {
      global: layer("global", globalConfigPath(host.agentDir)),
      project: layer("project", projectConfigPath(environment.cwd), projectLock),
    },
    environment: { ...environment, home: homedir(), platform: process.platform, forceOn: override === true },
    declarations,
    notes: [
      ...(override === false ? ["Wicket is off in this session. These are its verdicts after /perm on."] : []),
      ...(environment.shellAltered ? [`No command is exempt as read-only: ${environment.shellAltered}.`] : []),
    ],
  };
}

async function save(host: PolicyHost, layer: string, revision: Revision): Promise<PolicyState> {
  if (layer !== "global" && layer !== "project") throw new HttpError(404, `There is no ${layer} config.`);
  const { file, locked } = (await stateOf(host)).layers[layer];
  if (locked) throw new HttpError(403, locked);
  const error = readLayer(layer, { file: basename(file), text: revision.text }).source.diagnostics.find(isError);
  if (error) throw new HttpError(422, `A config with errors is not saved. ${describeDiagnostic(error)}`);
  await host.save(layer, revision);
  return stateOf(host);
}

export function policyRoutes(host: PolicyHost): Routes {
  return {
    "GET /api/policy": () => stateOf(host),
    "PUT /api/policy/*": ({ name, body }) => save(host, name, body(revisionSchema)),
    "POST /api/disk": ({ body }): DiskAnswer[] => body(questionsSchema).map(([fact, path]) => disk[fact](path) ?? null),
    "GET /api/history": () => auditLogs(host.agentDir).map(({ name }) => basename(name)),
    "GET /api/history/*"({ name }) {
      const log = auditLogs(host.agentDir).find((each) => basename(each.name) === name);
      if (!log) throw new HttpError(404, `There is no audit log ${name}.`);
      return Readable.from(log.open());
    },
  };
}
