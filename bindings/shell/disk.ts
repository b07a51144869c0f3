// What the file system says about paths, for the length of one call.
import type { Paths } from "./paths.ts";

/** `unknown` is for an entry that may exist but cannot be examined. */
export type EntryKind = "file" | "directory" | "link" | "unknown";

/** The file system, as far as a decision needs it. Paths are absolute, with forward slashes. No method throws. */
export interface Disk {
  /** Does not follow a link at the end of the path. */
  kind(path: string): EntryKind | undefined;
  linkTarget(path: string): string | undefined;
  /** The path with every link followed and each name as it is stored, if it exists. */
  realPath(path: string): string | undefined;
  /** A shortcut: true only if the path exists and is its own real path. It is not asked on Windows. */
  isDirect?(path: string): boolean;
  /** The names in a directory, or none. */
  list(path: string): readonly string[];
}

/** What bash takes from its environment before it reads a command. */
export interface InheritedShell {
  /** The entries of `CDPATH`. */
  readonly cdPath: readonly string[];
  /** The names of exported functions. */
  readonly functions: readonly string[];
}

export interface Place {
  readonly paths: Paths;
  readonly disk: Disk;
  readonly platform: string;
  readonly cwd: string;
  /** Where commands and relative paths start, if that is not the workspace. */
  readonly startDir?: string | undefined;
  readonly home: string;
  readonly inherited?: InheritedShell | undefined;
}

export interface Location {
  /** The lexical form, then each link on the way, then the real form, without repeats. */
  readonly forms: readonly string[];
  readonly real: string;
  /** Where the last name itself lies, which is what removing or replacing it changes. */
  readonly entry: string;
  /** `present` is a file or a directory. */
  readonly kind: EntryKind | "present" | undefined;
}

const MOST_LINKS = 40;
const GOES_UP = /\/\.\.(?:\/|$)/;
/** Links whose target depends on the process that follows them. */
const PER_PROCESS = /^\/proc\/(?:self|thread-self)$/;
/** What decoding puts in place of bytes that are not UTF-8; the name that holds it is not the real one. */
export const UNDECODABLE = "\ufffd";

/** Takes the names that lead on below a place that is not there. Joining them one by one would take quadratic time. */
function takeDescent(pending: string[]): string[] {
  const names: string[] = [];
  while (pending.length > 0 && (names.length > 0 || pending.at(-1) !== "..")) {
    const name = pending.pop() as string;
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return names;
}

export class Locator {
  readonly place: Place;
  private foundCwd: string | undefined;
  private kinds: Map<string, EntryKind | undefined> | undefined;

  constructor(place: Place) {
    this.place = place;
  }

  get realCwd(): string {
    const { cwd } = this.place;
    this.foundCwd ??= this.isDirect(cwd) ? cwd : this.stored(cwd);
    return this.foundCwd;
  }

  private isDirect(path: string): boolean {
    const { paths, disk } = this.place;
    return !paths.isWindows && !path.includes(UNDECODABLE) && disk.isDirect?.(path) === true;
  }

  private stored(path: string): string {
    return this.place.paths.native(this.place.disk.realPath(path) ?? path);
  }

  /** Looking at a network share would already contact its server, and hand it the user's credentials. */
  private isRemote(path: string): boolean {
    const { paths, cwd } = this.place;
    if (!paths.isWindows || !path.startsWith("//")) return false;
    const isOnShareOf = (known: string): boolean => known.startsWith("//") && paths.contains(paths.root(known), path);
    return !isOnShareOf(cwd) && !isOnShareOf(this.realCwd);
  }

  kind(path: string): EntryKind | undefined {
    if (this.isRemote(path)) return "unknown";
    this.kinds ??= new Map();
    const known = this.kinds.get(path);
    if (known !== undefined || this.kinds.has(path)) return known;
    const kind = this.place.disk.kind(path);
    this.kinds.set(path, kind);
    return kind;
  }

  /** For a path that is likely to exist: one look at the disk shows that no link is on its way, however deep it is. */
  locateExisting(path: string): Location {
    const { paths, cwd } = this.place;
    if (!this.isDirect(path)) return this.locate(path);
    if (paths.contains(cwd, path)) this.foundCwd ??= cwd;
    return { forms: [path], real: path, entry: path, kind: "present" };
  }

  /** Follows an absolute path as the operating system would, and on through names that do not exist yet. */
  locate(path: string): Location {
    const { paths, platform } = this.place;
    const lexical = paths.normalize(path);
    const isLiteral = platform !== "darwin" && !paths.isWindows && (lexical === path || !GOES_UP.test(path));
    return (isLiteral && this.withoutLinks(lexical)) || this.follow(path, lexical);
  }

  /** Most paths meet no link, and so are their own real form. */
  private withoutLinks(path: string): Location | undefined {
    const { paths, cwd } = this.place;
    let end = paths.contains(cwd, path) ? cwd.length : 1;
    if (end > 1 && this.realCwd !== cwd) return undefined;
    let kind: EntryKind | undefined = "directory";
    while (kind !== undefined && end < path.length) {
      const slash = path.indexOf("/", end + 1);
      end = slash < 0 ? path.length : slash;
      kind = this.kind(path.slice(0, end));
      if (kind === "link" || kind === "unknown") return undefined;
    }
    return { forms: [path], real: path, entry: path, kind };
  }

  private follow(path: string, lexical: string): Location {
    const { paths, disk, cwd, platform } = this.place;
    const forms = [lexical];
    const inCwd = paths.contains(cwd, path);
    let real = inCwd ? this.realCwd : paths.root(path);
    const pending = path
      .slice(inCwd ? cwd.length : real.length)
      .split("/")
      .reverse();
    let kind: EntryKind | undefined = "directory";
    let existing = real;
    let entry: string | undefined;
    let links = 0;

    for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
      if (name === "" || name === ".") continue;
      const parent = real;
      real = name === ".." ? paths.parent(real) : paths.join(real, name);
      if (kind === "unknown" || (parent !== existing && real !== existing)) {
        const descent = takeDescent(pending);
        if (descent.length > 0) real = paths.join(real, descent.join("/"));
        continue;
      }
      kind = name === ".." ? "directory" : this.kind(real);
      if (kind === "link") {
        forms.push(paths.normalize([real, ...pending.toReversed()].join("/")));
        if (pending.length === 0) entry ??= real;
        const target = ++links > MOST_LINKS || PER_PROCESS.test(real) ? undefined : disk.linkTarget(real);
        if (target === undefined || target.includes(UNDECODABLE)) {
          kind = "unknown";
          continue;
        }
        const native = paths.native(target);
        const root = paths.root(native);
        real = root === "" ? parent : paths.resolve(parent, root);
        pending.push(...native.slice(root.length).split("/").reverse());
        kind = "directory";
      }
      if (kind !== undefined && kind !== "unknown") existing = real;
    }
    if (this.isRemote(real)) kind = "unknown";
    // These file systems open a file under other letter cases, and Windows under a short name too.
    else if ((platform === "darwin" || paths.isWindows) && paths.contains(existing, real))
      real = this.stored(existing) + real.slice(existing.length);
    if (links > 0 || real !== forms[0]) forms.push(real);
    return { forms: forms.length > 1 ? [...new Set(forms)] : forms, real, entry: entry ?? real, kind };
  }
}
