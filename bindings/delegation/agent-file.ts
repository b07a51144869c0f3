// One agent definition: YAML front matter, then its instructions.
import { isMap, parseDocument } from "yaml";
import * as z from "zod/mini";
import { complaint } from "../policy/config/salvage.ts";
import { type Diagnostic, suggestion } from "../policy/config/source.ts";
import { nonBlank } from "../roles/resource.ts";
import type { FileText } from "../scope/files.ts";

export type AgentSource = "user" | "project" | "bundled";

export interface Agent {
  readonly name: string;
  readonly description: string;
  readonly source: AgentSource;
  readonly file: string;
  /** Absent for Pi's defaults. */
  readonly tools: readonly string[] | undefined;
  /** Absent for the parent's. */
  readonly model: string | undefined;
  readonly instructions: string;
  readonly omitSystemPrompt: boolean;
  readonly omitPiDocumentation: boolean;
  readonly omitContextFiles: boolean;
}

export interface AgentFile {
  readonly file: string;
  /** Absent if any of the diagnostics says why. */
  readonly agent: Agent | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

const FRONT_MATTER = /^(\s*---[ \t]*\n.*?)^---[ \t]*$(.*)/ms;
const TOOLS_RULE = "must be a list of names, or names with commas between them";

const frontMatterSchema = z.looseObject({
  name: nonBlank.check(z.trim()),
  description: nonBlank.check(z.trim()),
  tools: z.optional(
    z.unknown().check(z.refine((tools) => [tools ?? []].flat().every((name) => typeof name === "string"), TOOLS_RULE)),
  ),
  model: z.nullish(z.string().check(z.trim())),
});

/** Each with its older spelling. */
const SWITCHES = {
  omitSystemPrompt: ["omit-system-prompt"],
  omitPiDocumentation: ["omit-pi-documentation", "omitPiDocumentation"],
  omitContextFiles: ["omit-context-files", "omitContextFiles"],
};
const KEYS = [...Object.keys(frontMatterSchema.shape), ...Object.values(SWITCHES).flat()];

type Report = (severity: Diagnostic["severity"], offset: number, message: string) => undefined;

interface Sections {
  readonly written: Readonly<Record<string, unknown>>;
  readonly body: string;
  offsetOf(key: string): number;
}

function sectionsOf(text: string, report: Report): Sections | undefined {
  if (!/^\s*---/.test(text)) return report("warning", 0, "This is no agent: it has no front matter between --- lines.");
  const [, head, body = ""] = FRONT_MATTER.exec(text) ?? [];
  if (head === undefined) return report("error", 0, "The front matter has no closing --- line.");
  // Text that is copied from a web page brings no-break spaces, which YAML does not count as spaces.
  const document = parseDocument(head.replaceAll("\u00a0", " "), { prettyErrors: false });
  const [syntax] = document.errors;
  if (syntax) {
    const hint = syntax.code === "BLOCK_AS_IMPLICIT_KEY" ? ' Put a value that holds ": " in quotes.' : "";
    return report("error", syntax.pos[0], `The front matter is not valid YAML: ${syntax.message}.${hint}`);
  }
  if (!isMap(document.contents)) return report("error", 0, "The front matter must hold name and description.");
  const offsetOf = (key: string) => (document.get(key, true) as { range?: number[] } | undefined)?.range?.[0] ?? 0;
  try {
    return { written: document.toJS(), body, offsetOf };
  } catch (error) {
    return report("error", 0, `The front matter is not valid YAML: ${(error as Error).message}.`);
  }
}

function definitionIn(
  { written, body, offsetOf }: Sections,
  report: Report,
): Omit<Agent, "source" | "file"> | undefined {
  const { data, error } = frontMatterSchema.safeParse(written);
  for (const issue of error?.issues ?? []) {
    const key = String(issue.path[0]);
    report("error", offsetOf(key), `${key} ${complaint(issue, written[key])}`);
  }
  // Other tools have keys of their own, so only one that is nearly ours is worth a word.
  for (const key of Object.keys(written).filter((name) => !KEYS.includes(name))) {
    const hint = suggestion(key, KEYS);
    if (hint) report("warning", offsetOf(key), `${key} is ignored.${hint}`);
  }
  if (!data) return undefined;

  const flag = (spellings: readonly string[]): boolean => {
    const key = spellings.find((spelling) => written[spelling] !== undefined);
    if (key && typeof written[key] !== "boolean")
      report("warning", offsetOf(key), `${key} must be true or false. It is ignored.`);
    return key !== undefined && written[key] === true;
  };
  const tools = [data.tools ?? []].flat().flatMap((names) => String(names).match(/[^\s,]+/g) ?? []);
  return {
    name: data.name,
    description: data.description,
    tools: tools.length > 0 ? tools : undefined,
    model: data.model && data.model !== "default" ? data.model : undefined,
    instructions: body.trim(),
    omitSystemPrompt: flag(SWITCHES.omitSystemPrompt),
    omitPiDocumentation: flag(SWITCHES.omitPiDocumentation),
    omitContextFiles: flag(SWITCHES.omitContextFiles),
  };
}

export function readAgent(source: AgentSource, given: FileText): AgentFile {
  const { file } = given;
  const text = "text" in given ? given.text.replace(/\r\n?/g, "\n") : "";
  const diagnostics: Diagnostic[] = [];
  const report: Report = (severity, offset, message) => {
    const lines = text.slice(0, offset).split("\n");
    diagnostics.push({ file, line: lines.length, column: (lines.at(-1) as string).length + 1, severity, message });
  };
  const sections = "error" in given ? report("error", 0, given.error) : sectionsOf(text, report);
  const definition = sections && definitionIn(sections, report);
  return { file, agent: definition && { ...definition, source, file }, diagnostics };
}
