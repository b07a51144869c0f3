// Masks the passwords and tokens that git's settings hold, in a remote's URL or in a header.
import { spawnSync } from "node:child_process";
import { isGitConfig } from "../../policy/read-only/git-settings.ts";
import { regularFileText } from "./files.ts";

/** The settings that a call prints: one file, or all that git reads in a directory. */
export interface ShownSettings {
  readonly kind: "file" | "directory";
  readonly path: string;
  readonly arrivesWhole: boolean;
}

export const MASK = "***";

/** A URL's password with a name that is long enough to be a token, such a name alone, a password, or a header's value. */
const CREDENTIAL =
  /(?<=:\/\/)[^\s/":]{20,}(?::[^\s/"]*)?(?=@)|(?<=:\/\/[^\s/":]{0,19}:)[^\s/"]+(?=@)|(?<=authorization: (?:basic|bearer|token) )[^\s"]+/gi;
/** A line as git writes it into a config file. */
const SETTING = /\t(?:push)?url = \w+:\/\/|\[url "|\textraheader = /i;
const TIMEOUT_MS = 5000;

export function holdsCredential(text: string): boolean {
  return /:\/\/|authorization: /i.test(text) && text.search(CREDENTIAL) >= 0;
}

/** Undefined if git was there but gave no answer. */
function settingsIn(directory: string): string | undefined {
  const args = ["-C", directory, "config", "--list"];
  const { stdout, error } = spawnSync("git", args, { encoding: "utf8", timeout: TIMEOUT_MS });
  if (!error) return stdout;
  return (error as NodeJS.ErrnoException).code === "ENOENT" ? "" : undefined;
}

function mayHoldCredential({ kind, path }: Omit<ShownSettings, "arrivesWhole">): boolean {
  const text = kind === "file" ? regularFileText(path) : settingsIn(path);
  return text === undefined || holdsCredential(text);
}

export function isConfigWithCredential(path: string): boolean {
  return isGitConfig(path) && mayHoldCredential({ kind: "file", path });
}

export class CredentialMask {
  /** A filter has cut or rewritten lines that may hold a credential, so it cannot be found. */
  readonly isDefeated: boolean;
  readonly #showsSettings: boolean;
  readonly #directory: string;
  #isOwn: ((credential: string) => boolean) | undefined;

  constructor(shown: readonly ShownSettings[], directory: string) {
    const reshaped = new Map(shown.filter(({ arrivesWhole }) => !arrivesWhole).map((one) => [one.path, one]));
    this.isDefeated = [...reshaped.values()].some(mayHoldCredential);
    this.#showsSettings = shown.length > 0;
    this.#directory = directory;
  }

  /** Other text keeps its URLs, or an edit that quotes it would go wrong. Only the repository's own credentials go. */
  apply(line: string): string {
    if (!holdsCredential(line)) return line;
    if (this.#showsSettings || SETTING.test(line)) return line.replace(CREDENTIAL, MASK);
    this.#isOwn ??= this.#ownCredentials();
    return line.replace(CREDENTIAL, (credential) => (this.#isOwn?.(credential) ? MASK : credential));
  }

  #ownCredentials(): (credential: string) => boolean {
    const settings = settingsIn(this.#directory);
    const own = new Set(settings?.match(CREDENTIAL));
    return (credential) => settings === undefined || own.has(credential);
  }
}
