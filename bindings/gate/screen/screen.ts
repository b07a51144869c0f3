// Withholds from a search's or a diff's output the lines of files that the agent may not freely read.
import type { Call, Decision, Vote } from "../../policy/decision.ts";
import { brief } from "../../policy/explain.ts";
import type { Inspector } from "../../policy/inspector.ts";
import type { Policy } from "../../policy/policy.ts";
import { Locator } from "../../shell/disk.ts";
import { objects } from "../outcome.ts";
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

export class Screen {
  /** How many lines were withheld, by file. */
  readonly withheld = new Map<string, number>();
  readonly #inspector: Inspector;
  readonly #locator: Locator;
  readonly #sources: Sources;
  /** By path in lower case. */
  readonly #approved = new Map<string, Vote[]>();
  readonly #onlyDenied: boolean;
  readonly #nameless: string | undefined;
  readonly #known = new Map<string, boolean>();

  private constructor(policy: Policy, locator: Locator, sources: Sources, approved: Decision | undefined) {
    this.#inspector = policy.inspector;
    this.#locator = locator;
    this.#sources = sources;
    for (const vote of approved?.votes ?? []) {
      if (!vote.direction || !objects(vote)) continue;
      const key = vote.subject.toLowerCase();
      this.#approved.set(key, this.#approved.get(key) ?? []);
      this.#approved.get(key)?.push(vote);
    }
    this.#onlyDenied = policy.settings.yoloMode;
    const wasSeen = approved !== undefined && approved.action !== "allow";
    this.#nameless = wasSeen ? undefined : sources.objects.map(namelessObject).find(Boolean);
  }

  /** Undefined if the call prints no file that it does not name. `approved` is what someone let it do. */
  static for(call: Call, policy: Policy, approved?: Decision): Screen | undefined {
    const locator = new Locator(policy.inspector.place);
    const sources = sourcesOf(call, policy.inspector, locator);
    return sources.searched.length + sources.diffed.length > 0
      ? new Screen(policy, locator, sources, approved)
      : undefined;
  }

  /** With `isCut`, the text is the end of a longer one. */
  filter(text: string, isCut = false): string {
    const { searched, diffed, mayJoinLines } = this.#sources;
    const origins = searched.length > 0 ? new LineOrigins(this.#sources, this.#locator, isCut) : undefined;
    const inDiff = (names: readonly string[]) => names.find((name) => this.#isWithheld(name, diffed));
    const diff = diffed.length > 0 ? new DiffScreen(inDiff, isCut ? CUT_FILE : undefined, mayJoinLines) : undefined;
    this.withheld.clear();
    if (this.#nameless !== undefined) {
      this.withheld.set(`the git object ${this.#nameless}, whose hash does not say which file it is`, 1);
      return "";
    }
    const originOf = (line: string) => diff?.next(line) ?? (origins && this.#withheldOrigin(line, origins));
    let unfinished = "";
    const lines = text.split("\n").filter((styled, index) => {
      const line = styled.includes("\x1b") ? styled.replace(STYLING, "") : styled;
      const messageAt = line.search(MESSAGE);
      const continued = unfinished && messageAt !== 0 ? originOf(unfinished + line) : undefined;
      if (messageAt !== 0) unfinished = line.slice(0, Math.max(messageAt, 0));
      const file = originOf(line) ?? continued ?? (isCut && index === 0 ? CUT_FILE : undefined);
      if (file !== undefined) this.withheld.set(file, (this.withheld.get(file) ?? 0) + 1);
      return file === undefined;
    });
    return lines.join("\n");
  }

  /** Says what the last `filter` left out. */
  get note(): string {
    const names = [...this.withheld.keys()];
    const more = names.length > MOST_NAMES_IN_NOTE ? ` and ${names.length - MOST_NAMES_IN_NOTE} more` : "";
    const listed = names.slice(0, MOST_NAMES_IN_NOTE).map((name) => brief(name, 80));
    return `[Wicket withheld the lines from ${listed.join(", ")}${more}: the policy does not let you read there freely. Do not try another way; if you need them, tell the user.]`;
  }

  #withheldOrigin(line: string, origins: LineOrigins): string | undefined {
    for (const name of origins.of(line)) if (this.#isWithheld(name, this.#sources.searched)) return name;
    return undefined;
  }

  #isWithheld(name: string, directories: readonly string[]): boolean {
    return directories.some((directory) => {
      const path = this.#locator.place.paths.place(directory, name);
      const known =
        this.#known.get(path) ??
        this.#inspector.votesOnReading(path, this.#locator).some((vote) => this.#objects(vote));
      this.#known.set(path, known);
      return known;
    });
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
