// Paths as text. On Windows they are kept with forward slashes and a root such as `C:/` or `//server/share/`.

const WINDOWS_ROOT = /^(?:[a-z]:\/|\/\/[^/]+\/[^/]+\/?|\/)/i;
const SHELL_DRIVE = /^\/(?:mnt\/|cygdrive\/)?([a-z])(?:\/|$)/i;
const DEVICE_PREFIX = /^\/\/[?.]\/(?:(UNC\/)|(?=[a-z]:))/i;
/** Windows opens the same file whatever dots, spaces or stream name follow its name. */
const IGNORED_ENDING = /(?<=[^/. ])(?:[. ]*:[^/]*|[. ]+)(?=\/|$)/g;
const UNTIDY = /\/\.{0,2}(?:\/|$)/;

export class Paths {
  readonly isWindows: boolean;

  constructor(isWindows: boolean) {
    this.isWindows = isWindows;
  }

  /** The root that a path starts with, or "" for a relative one. */
  root(path: string): string {
    if (this.isWindows) return WINDOWS_ROOT.exec(path)?.[0] ?? "";
    return path.charCodeAt(0) === 47 ? "/" : "";
  }

  /** Brings the many Windows spellings of a path to one. */
  native(path: string): string {
    if (!this.isWindows) return path;
    const slashed = path
      .replace(SHELL_DRIVE, "$1:/")
      .replaceAll("\\", "/")
      .replace(DEVICE_PREFIX, (_, unc) => (unc ? "//" : ""));
    const drive = /^[a-z]:/i.test(slashed) ? slashed.slice(0, 2).toUpperCase() : "";
    return drive + slashed.slice(drive.length).replace(IGNORED_ENDING, "");
  }

  /** Places a path in a directory and keeps its `..`, whose meaning depends on links. */
  place(directory: string, given: string): string {
    const path = this.native(given);
    const root = this.root(path);
    if (this.isWindows) {
      const drive = this.root(directory).replace(/\/$/, "");
      if (root === "/") return drive + path;
      // `C:name` is relative to the current directory of that drive.
      if (root === "" && path[1] === ":") {
        return this.join(path.startsWith(drive) ? directory : `${path.slice(0, 2)}/`, path.slice(2));
      }
    }
    return root === "" ? this.join(directory, path) : path;
  }

  join(directory: string, name: string): string {
    return directory.endsWith("/") ? directory + name : `${directory}/${name}`;
  }

  /** Removes `.`, `..` and needless slashes from an absolute path without looking at the disk. */
  normalize(path: string): string {
    if (!UNTIDY.test(path)) return path;
    const root = this.root(path);
    const names: string[] = [];
    for (const name of path.slice(root.length).split("/")) {
      if (name === "..") names.pop();
      else if (name !== "" && name !== ".") names.push(name);
    }
    return names.length === 0 ? root : this.join(root, names.join("/"));
  }

  resolve(directory: string, path: string): string {
    return this.normalize(this.place(directory, path));
  }

  /** A root is its own parent. */
  parent(path: string): string {
    return path.slice(0, Math.max(path.lastIndexOf("/"), this.root(path).length));
  }

  contains(directory: string, path: string): boolean {
    const start = path.slice(0, directory.length);
    if (start !== directory && !(this.isWindows && start.toLowerCase() === directory.toLowerCase())) return false;
    return path.length === directory.length || path[directory.length] === "/" || directory.endsWith("/");
  }
}
