// One note for each task, in a folder for each parent session.
import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod/mini";
import { sha256 } from "../gate/digest.ts";
import { brief } from "../policy/explain.ts";
import { createFile, readText, saveFile } from "../scope/files.ts";
import { namesIn, requireContained } from "../scope/forge.ts";
import type { Plan } from "./plan.ts";
import { type Outcome, RECORDED_ENDINGS } from "./task.ts";

export interface Note {
  readonly id: string;
  readonly file: string;
  readonly index: string;
}

export interface Notebook {
  readonly projectRoot: string;
  readonly sessionId: string;
  /** Whether a task in this directory gets a note. */
  isOnIn(directory: string): boolean;
  warn(message: string): void;
}

const artifactSchema = z.looseObject({
  id: z.string(),
  agent: z.string(),
  agentSlug: z.string(),
  ordinal: z.number(),
  fileName: z.string(),
  mode: z.string(),
  task: z.string(),
  status: z.string(),
  startedAt: z.optional(z.string()),
  completedAt: z.optional(z.string()),
});
const recordSchema = z.looseObject({ startedAt: z.string(), artifacts: z.array(artifactSchema) });

type Artifact = z.output<typeof artifactSchema>;

const FRONT_MATTER = /^---\r?\nsession: .*?^---\r?\n/ms;
const LONGEST_TASK_IN_INDEX = 500;

export function slugOf(name: string): string {
  return (
    name
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join("-")
      .slice(0, 24) ?? "agent"
  );
}

function frontMatter(session: string, { agent, ordinal, status, startedAt, completedAt }: Artifact): string {
  const fields = Object.entries({ session, agent: JSON.stringify(agent), ordinal, status, startedAt, completedAt });
  return `---\n${fields.flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${value}\n`)).join("")}---\n`;
}

function indexOf(session: string, startedAt: string, artifacts: readonly Artifact[]): string {
  const plain = (text: string) => brief(text, 100).replace(/[[\]<>`*_]/g, "\\$&");
  const rows = artifacts.map(
    ({ fileName, status, task }) =>
      `- [${plain(fileName)}](${encodeURIComponent(fileName)}) (${plain(status)}): ${plain(task)}\n`,
  );
  return `# ${session}\n\nStarted ${startedAt}. Wicket writes this page anew after each task.\n\n${rows.join("")}`;
}

/** A note that cannot be written is reported, and never stops a task. */
export class Fieldnotes {
  readonly #book: Notebook;
  readonly #open = new Map<string, Artifact>();
  #folder: string | undefined;

  constructor(book: Notebook) {
    this.#book = book;
  }

  open({ id, plan, text }: { id: string; plan: Plan; text: string }): Note | undefined {
    if (!this.#book.isOnIn(plan.cwd)) return undefined;
    return this.#guarded(() => {
      const folder = this.#findFolder();
      const agentSlug = slugOf(plan.name);
      const fields = {
        id,
        agent: plan.name,
        agentSlug,
        mode: plan.prompt.kind,
        task: text.slice(0, LONGEST_TASK_IN_INDEX),
      };
      for (
        let ordinal = namesIn(folder).filter((name) => name.replace(/-\d+\.md$/, "") === agentSlug).length + 1;
        ;
        ordinal++
      ) {
        const fileName = `${agentSlug}-${String(ordinal).padStart(2, "0")}.md`;
        const artifact = { ...fields, ordinal, fileName, status: "running", startedAt: new Date().toISOString() };
        const file = join(folder, fileName);
        if (!createFile(file, `${frontMatter(basename(folder), artifact)}\n## Task\n\n${text}\n`)) continue;
        this.#open.set(id, artifact);
        this.#guarded(() => this.#record(folder, artifact));
        return { id, file, index: join(folder, "shepherd.md") };
      }
    });
  }

  /** Whatever the child has written in the note stays. */
  close({ id, file }: Note, { status, report, problem }: Outcome): void {
    const artifact = {
      ...(this.#open.get(id) as Artifact),
      status: RECORDED_ENDINGS[status],
      completedAt: new Date().toISOString(),
    };
    this.#open.delete(id);
    this.#guarded(() => {
      const folder = this.#findFolder();
      const sections = [`## Result: ${status}`, report, problem && `## Error\n\n${problem}`].filter(Boolean);
      this.#edit(file, (text = "") => {
        const body = text.startsWith("---") ? text.replace(FRONT_MATTER, "") : `\n${text}`;
        return `${frontMatter(basename(folder), artifact)}${body.trimEnd()}\n\n${sections.join("\n\n")}\n`;
      });
      this.#record(folder, artifact);
    });
  }

  #guarded<Value>(write: () => Value): Value | undefined {
    try {
      return write();
    } catch (error) {
      this.#book.warn(`Wicket could not write a fieldnote: ${(error as Error).message}`);
      return undefined;
    }
  }

  /** A resumed session finds its folder again by the end of the name. */
  #findFolder(): string {
    const { projectRoot, sessionId } = this.#book;
    const sessions = join(projectRoot, ".shepherd/sessions");
    requireContained(projectRoot, this.#folder ?? sessions);
    if (!this.#folder) {
      const ending = `-orchestrator-${sha256(sessionId).slice(0, 8)}`;
      const names = namesIn(sessions);
      const next = Math.max(0, ...names.map((name) => Number(/^\d+/.exec(name) ?? 0))) + 1;
      const folder = join(
        sessions,
        names.find((name) => name.endsWith(ending)) ?? String(next).padStart(4, "0") + ending,
      );
      requireContained(projectRoot, folder);
      createFile(join(sessions, ".gitignore"), "*\n");
      this.#folder = folder;
    }
    mkdirSync(this.#folder, { recursive: true });
    return this.#folder;
  }

  #edit(file: string, change: (text: string | undefined) => string): void {
    requireContained(this.#book.projectRoot, file);
    const read = readText(file);
    if (read && "error" in read) throw new Error(`${file}: ${read.error}`);
    saveFile(file, read?.text, change(read?.text));
  }

  #record(folder: string, artifact: Artifact): void {
    const { projectRoot, sessionId } = this.#book;
    const [name, file, now] = [basename(folder), join(folder, "session.json"), new Date().toISOString()];
    this.#edit(file, (text) => {
      const before = text === undefined ? { startedAt: now, artifacts: [] } : recordSchema.safeParse(parse(text)).data;
      if (!before) throw new Error(`${file} is not a record of fieldnotes, and was left as it is.`);
      const at = before.artifacts.findIndex(({ id }) => id === artifact.id);
      const artifacts = at < 0 ? [...before.artifacts, artifact] : before.artifacts.with(at, artifact);
      this.#edit(join(folder, "shepherd.md"), () => indexOf(name, before.startedAt, artifacts));
      const record = {
        ...before,
        artifactSessionVersion: 2,
        parentPiSession: { identity: sessionId, projectRoot, boundAt: before.startedAt },
        sessionName: name.replace(/^\d+-/, ""),
        slug: name.replace(/^\d+-/, ""),
        ordinal: Number.parseInt(name, 10),
        directoryName: name,
        projectRoot,
        status: this.#open.size > 0 ? "running" : "completed",
        updatedAt: now,
        modes: [...new Set(artifacts.map(({ mode }) => mode))],
        artifacts,
      };
      return `${JSON.stringify(record, null, 2)}\n`;
    });
  }
}
