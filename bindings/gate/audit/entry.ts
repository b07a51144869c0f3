// One call as a line of the audit log. The content of files appears only as its length and hash.
import type { Basis, Vote } from "../../policy/decision.ts";
import { decidingVote, readOnlyCancelOf } from "../../policy/explain.ts";
import type { Inspector } from "../../policy/inspector.ts";
import type { Policy } from "../../policy/policy.ts";
import { sha256 } from "../digest.ts";
import type { Outcome } from "../outcome.ts";

const CONTENT_FIELD = /^(?:file|old|new)?_?(?:contents?|text|string|str|body|data|patch|diff|code)$/i;
const LONGEST_COMMAND = 65_536;
const LONGEST_VALUE = 1024;
const MOST_NESTING = 16;

function digest(text: string) {
  return { length: text.length, sha256: sha256(text) };
}

function standIn(body: string): string {
  return `[${body.length} characters, sha256 ${sha256(body)}]\n`;
}

/** Undefined if the bodies cannot be found as written, as inside `bash -c "…"`. */
function withoutBodies(command: string, bodies: readonly string[]): string | undefined {
  let kept = "";
  let end = 0;
  for (const body of bodies) {
    const start = command.indexOf(`\n${body}`, end) + 1;
    if (start === 0) return undefined;
    kept += command.slice(end, start) + standIn(body);
    end = start + body.length;
  }
  return kept + command.slice(end);
}

/** A heredoc is how a command carries a file. In doubt, all after the first one's line is taken for a body. */
function withoutHeredocs(command: string, reader: Inspector | undefined): string {
  const opening = command.indexOf("<<");
  const start = opening < 0 ? 0 : command.indexOf("\n", opening) + 1;
  if (start === 0) return command;
  const bodies = reader?.heredocsIn(command);
  return (bodies && withoutBodies(command, bodies)) ?? command.slice(0, start) + standIn(command.slice(start));
}

function redacted(value: unknown, field: string, reader: Inspector | undefined, depth: number): unknown {
  if (typeof value === "string") {
    if (field !== "command") return value.length > LONGEST_VALUE || CONTENT_FIELD.test(field) ? digest(value) : value;
    const command = withoutHeredocs(value, reader);
    return command.length > LONGEST_COMMAND ? digest(value) : command;
  }
  if (typeof value !== "object" || value === null) return value;
  if (depth > MOST_NESTING) return null;
  if (Array.isArray(value)) return value.map((item) => redacted(item, field, reader, depth + 1));
  const copy: Record<string, unknown> = {};
  const isContent = depth > 0 && CONTENT_FIELD.test(field);
  for (const key in value)
    copy[key] = redacted((value as typeof copy)[key], isContent ? field : key, reader, depth + 1);
  return copy;
}

function ruleIn(basis: Basis | undefined) {
  if (basis?.kind !== "rule") return undefined;
  const { surface, pattern, layer, file, line } = basis.rule;
  return { surface, pattern, layer, file, line };
}

function factsIn(votes: readonly Vote[], reader: Inspector | undefined): unknown {
  return JSON.parse(
    JSON.stringify(votes, (key, value) =>
      key === "subject" || key === "spelling" ? redacted(value, "command", reader, 0) : value,
    ),
  );
}

/** `policy` is absent if it failed to load. */
export function auditEntry({ request, decision, ruling }: Outcome, policy: Policy | undefined) {
  const basis = decidingVote(decision)?.basis;
  // A command that could not be read cannot be searched for heredocs either.
  const isUnread = policy === undefined || basis?.kind === "limit" || ruling.circumstance === "failed";
  const reader = isUnread || request.tool !== "bash" ? undefined : policy.inspector;
  const place = policy?.inspector.place;
  return {
    id: request.id,
    origin: request.origin,
    tool: request.tool,
    input: redacted(request.input, "", reader, 0),
    action: ruling.allowed ? "allow" : "deny",
    source: ruling.source,
    policyAction: decision.votes.length > 0 || ruling.allowed ? decision.action : undefined,
    basis: basis?.kind,
    profile: basis?.kind === "profile" ? basis.name : undefined,
    stack: basis?.kind === "stack" ? { id: basis.stack, [basis.list]: basis.patterns } : undefined,
    cause: basis && "cause" in basis ? basis.cause.slice(0, LONGEST_VALUE) : undefined,
    rule: ruleIn(basis),
    cwd: place?.cwd,
    child: request.child,
    startDir: place?.startDir,
    readOnlyCancel: readOnlyCancelOf(decision),
    adjustment: decision.adjustment,
    circumstance: ruling.circumstance,
    problem: ruling.problem,
    review: ruling.review,
    note: ruling.note,
    remembered: ruling.remembered,
    facts: policy?.settings.debugLog ? factsIn(decision.votes, reader) : undefined,
  };
}
