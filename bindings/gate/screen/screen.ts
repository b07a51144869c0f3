// Withholds from a search's or a diff's output the lines of files that the agent may not freely read, and masks
// git's credentials in any output.
import type { Call, Decision, Vote } from "../../policy/decision.ts";
import { brief } from "../../policy/explain.ts";
import type { Inspector } from "../../policy/inspector.ts";
import type { Policy } from "../../policy/policy.ts";
import { Locator } from "../../shell/disk.ts";
import { objects } from "../outcome.ts";
import { CredentialMask, isConfigWithCredential, MASK } from "./credentials.ts";
import { DiffScreen } from "./diff.ts";
import { namelessObject } from "./git-objects.ts";
import { LineOrigins } from "./lines.ts";
import { type Sources, sourcesOf } from "./sources.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: colours and hyperlinks are control sequences.
const STYLING = /\x1b\[[\d;]*[mK]|\x1b\]8;[^\x1b\x07]*(?:\x1b\\|\x07)/g;
/** Output is buffered and messages are not, so one may split a line in two. */
const MESSAGE = /(?:warning|error|grep|rg): /;
const CUT_FILE = "a file whose name was cut off";
const MOST_NAMES_IN_NOTE = 5;

const MASKED_NOTE = `[Wicket put ${MASK} in place of a password or token from git's settings. git still has the real one; do not write the mask back, or look for the value another way.]`;
const RESHAPED_SETTINGS = "git's settings, whose password or token can be masked only if no filter cuts their lines";

type OriginOf = (line: string) => string | undefined;

function withoutStyling(line: string): string {
  return line.includes("\x1b") ? line.replace(STYLING, "") : line;
}

/** Also reads each line as the rest of one that a message has split. */
function acrossMessages(originOf: OriginOf): OriginOf {
  let unfinished = "";
  return (line) => {
    const messageAt = line.search(MESSAGE);
    if (messageAt === 0) return originOf(line);
    const continued = unfinished ? originOf(unfinished + line) : undefined;
    unfinished = messageAt < 0 ? "" : line.slice(0, messageAt);
    return originOf(line) ?? continued;
  };
}

/** The objections to paths that someone overruled, by path in lower case. */
function approvedPaths(approved: Decision | undefined): Map<string, Vote[]> {
  const byPath = new Map<string, Vote[]>();
  for (const vote of approved?.votes ?? []) {
    if (!vote.direction || !objects(vote)) continue;
    const key = vote.subject.toLowerCase();
    const votes = byPath.get(key) ?? [];
    votes.push(vote);
    byPath.set(key, votes);
  }
  return byPath;
}

function namelessSource({ objects }: Sources, approved: Decision | undefined): string | undefined {
  const wasSeen = approved !== undefined && approved.action !== "allow";
  const hash = wasSeen ? undefined : objects.map(namelessObject).find(Boolean);
  return hash && `the git object ${hash}, whose hash does not say which file it is`;
}

function withheldNote(names: readonly string[]): string {
  const more = names.length > MOST_NAMES_IN_NOTE ? ` and ${names.length - MOST_NAMES_IN_NOTE} more` : "";
  const listed = names
    .slice(0, MOST_NAMES_IN_NOTE)
    .map((name) => (name === RESHAPED_SETTINGS ? name : brief(name, 80)));
  return `[Wicket withheld the lines from ${listed.join(", ")}${more}: the policy does not let you read there freely. Do not try another way; if you need them, tell the user.]`;
}

export class Screen {
  /** How many lines were withheld, by file. */
  readonly withheld = new Map<string, number>();
  readonly #inspector: Inspector;
  readonly #locator: Locator;
  readonly #sources: Sources;
  readonly #approved: ReadonlyMap<string, readonly Vote[]>;
  readonly #onlyDenied: boolean;
  readonly #mask: CredentialMask | undefined;
  /** What the output may show with no sign of where, so that all of it is withheld. */
  readonly #untraceable: string | undefined;
  readonly #known = new Map<string, boolean>();
  #hasMasked = false;

  private constructor(
    policy: Policy,
    locator: Locator,
    sources: Sources,
    mask: CredentialMask | undefined,
    approved: Decision | undefined,
  ) {
    this.#inspector = policy.inspector;
    this.#locator = locator;
    this.#sources = sources;
    this.#approved = approvedPaths(approved);
    this.#onlyDenied = policy.settings.yoloMode;
    this.#mask = mask;
    this.#untraceable = mask?.isDefeated() ? RESHAPED_SETTINGS : namelessSource(sources, approved);
  }

  /**
   * Undefined if the call prints neither git's settings nor a file that it does not name, and its `outputs` hold
   * nothing to mask. `approved` is what someone let it do.
   */
  static for(call: Call, policy: Policy, approved?: Decision, ...outputs: string[]): Screen | undefined {
    const locator = new Locator(policy.inspector.place);
    const sources = sourcesOf(call, policy.inspector, locator);
    const hasSources = sources.searched.length + sources.diffed.length + sources.settings.length > 0;
    const mask = policy.settings.yoloMode ? undefined : new CredentialMask(sources, locator);
    const isNeeded = hasSources || (mask !== undefined && outputs.some((output) => mask.apply(output) !== output));
    return isNeeded ? new Screen(policy, locator, sources, mask, approved) : undefined;
  }

  /** With `isCut`, the text is the end of a longer one. */
  filter(text: string, isCut = false): string {
    this.withheld.clear();
    this.#hasMasked = false;
    if (this.#untraceable !== undefined) {
      this.withheld.set(this.#untraceable, 1);
      return "";
    }
    const originOf = acrossMessages(this.#withheldOrigins(isCut));
    const kept: string[] = [];
    for (const [index, styled] of text.split("\n").entries()) {
      const line = withoutStyling(styled);
      const file = originOf(line) ?? (isCut && index === 0 ? CUT_FILE : undefined);
      if (file === undefined) kept.push(this.#masked(line) ?? styled);
      else this.withheld.set(file, (this.withheld.get(file) ?? 0) + 1);
    }
    return kept.join("\n");
  }

  /** Says what the last `filter` left out. Empty if that is nothing. */
  get note(): string {
    const notes = this.withheld.size > 0 ? [withheldNote([...this.withheld.keys()])] : [];
    return (this.#hasMasked ? [...notes, MASKED_NOTE] : notes).join("\n");
  }

  /** Undefined if the line has nothing to mask. */
  #masked(line: string): string | undefined {
    const masked = this.#mask?.apply(line) ?? line;
    if (masked === line) return undefined;
    this.#hasMasked = true;
    return masked;
  }

  /** Tells, line after line of one text, which withheld file each is from. */
  #withheldOrigins(isCut: boolean): OriginOf {
    const { searched, diffed, mayJoinLines } = this.#sources;
    const origins = searched.length > 0 ? new LineOrigins(this.#sources, this.#locator, isCut) : undefined;
    const inDiff = (names: readonly string[]) => names.find((name) => this.#isWithheld(name, diffed));
    const diff = diffed.length > 0 ? new DiffScreen(inDiff, isCut ? CUT_FILE : undefined, mayJoinLines) : undefined;
    return (line) => diff?.next(line) ?? (origins && this.#withheldOrigin(line, origins));
  }

  #withheldOrigin(line: string, origins: LineOrigins): string | undefined {
    for (const name of origins.of(line)) if (this.#isWithheld(name, this.#sources.searched)) return name;
    return undefined;
  }

  #isWithheld(name: string, directories: readonly string[]): boolean {
    return directories.some((directory) => {
      const path = this.#locator.place.paths.place(directory, name);
      const known = this.#known.get(path) ?? this.#isProtected(path);
      this.#known.set(path, known);
      return known;
    });
  }

  /** A search may print a part of a line, so masking is not enough for a config that it comes upon. */
  #isProtected(path: string): boolean {
    if (this.#inspector.votesOnReading(path, this.#locator).some((vote) => this.#objects(vote))) return true;
    const { forms, kind } = this.#locator.locate(path);
    return this.#mask !== undefined && kind === "file" && forms.some(isConfigWithCredential);
  }

  /** Whoever approved the call saw the paths that it names, so the same objection is settled for those. */
  #objects({ action, object, subject, basis }: Vote): boolean {
    if (action === undefined || action === "allow" || (this.#onlyDenied && action !== "deny")) return false;
    const { paths } = this.#locator.place;
    const isSettled = (approved: Vote): boolean =>
      approved.object === object &&
      approved.action === action &&
      approved.basis.kind === basis.kind &&
      paths.contains(approved.subject, subject);
    for (let path = subject, below = ""; path !== below; below = path, path = paths.parent(path))
      if (this.#approved.get(path.toLowerCase())?.some(isSettled)) return false;
    return true;
  }
}
