// Masks the passwords and tokens that git's settings hold, in a remote's URL or in a header.
import { isGitConfig } from "../../policy/read-only/git-settings.ts";
import type { Locator } from "../../shell/disk.ts";
import { regularFileText } from "./files.ts";
import { settingsIn } from "./git-config.ts";
import type { ShownSettings, Sources } from "./sources.ts";

export const MASK = "***";

/** A URL's name and password, or a name alone that is long enough to be a token. */
const IN_URL = /:\/\/([^\s/":]{0,19}:)?(?:(?<=:)[^\s/"]+|(?<=\/)[^\s/":]{20}[^\s/"]*)@/g;
const IN_HEADER = /(authorization: (?:basic|bearer|token) )[^\s"]+/gi;
const GIT_SCHEME = /(?:https?|ftps?|ssh|git|socks\w*)$/i;
const LONGEST_SCHEME = 8;
/** A line as git writes it into a config file. */
const SETTING = /\t(?:push)?url = \w+:\/\/|\[url "|\textraheader = /i;

function holdsCredential(text: string): boolean {
  return (text.includes("@") && text.search(IN_URL) >= 0) || text.search(IN_HEADER) >= 0;
}

function mayHoldCredential(settings: string | undefined): boolean {
  return settings === undefined || holdsCredential(settings);
}

export function isConfigWithCredential(path: string): boolean {
  return isGitConfig(path) && mayHoldCredential(regularFileText(path));
}

export class CredentialMask {
  readonly #sources: Sources;
  readonly #locator: Locator;
  #known: ReadonlySet<string> | undefined;

  constructor(sources: Sources, locator: Locator) {
    this.#sources = sources;
    this.#locator = locator;
  }

  /** Whether a filter has cut or rewritten lines that may hold a credential, so that it cannot be found. */
  isDefeated(): boolean {
    return this.#textsOf(this.#sources.settings.filter(({ arrivesWhole }) => !arrivesWhole)).some(mayHoldCredential);
  }

  /** Other text keeps its URLs, or an edit that quotes it would go wrong. */
  apply(text: string): string {
    if (!holdsCredential(text)) return text;
    const { settings, mayPrintAnyFile } = this.#sources;
    const mayBeSetting = settings.length > 0 || (mayPrintAnyFile && SETTING.test(text));
    const inUrl = (found: string, name: string | undefined, at: number): string => {
      const mayBeRemote = mayBeSetting && GIT_SCHEME.test(text.slice(Math.max(0, at - LONGEST_SCHEME), at));
      return mayBeRemote || this.#isKnown(found) ? `://${name ?? ""}${MASK}@` : found;
    };
    const inHeader = (found: string, name: string): string =>
      mayBeSetting || this.#isKnown(found) ? name + MASK : found;
    return text.replace(IN_URL, inUrl).replace(IN_HEADER, inHeader);
  }

  /** Whether the workspace's settings hold it, or those that the call prints. */
  #isKnown(credential: string): boolean {
    if (!this.#known) {
      const { cwd, startDir = cwd } = this.#locator.place;
      const text = this.#textsOf([{ kind: "directory", path: startDir }, ...this.#sources.settings]).join("\n");
      this.#known = new Set([IN_URL, IN_HEADER].flatMap((pattern) => text.match(pattern) ?? []));
    }
    return this.#known.has(credential);
  }

  #textsOf(settings: readonly Pick<ShownSettings, "kind" | "path">[]): (string | undefined)[] {
    return [...new Map(settings.map(({ kind, path }) => [path, kind]))].flatMap(([path, kind]) =>
      kind === "file" ? [regularFileText(path)] : settingsIn(path, this.#locator),
    );
  }
}
