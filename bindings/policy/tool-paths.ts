// Where Pi's file tools look for the path that they are given. They remove `..` before following any link.
import type { Locator, Place } from "../shell/disk.ts";

const UNICODE_SPACES = /[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g;
const MAY_VARY = /^@|[^ -~]|'| [ap]m\./i;

/** Throws for a `file:` URL that names no local file. */
function decoded(given: string, { paths, home }: Place): string {
  const isInHome = given === "~" || given.startsWith("~/") || (paths.isWindows && given.startsWith("~\\"));
  if (isInHome) return home + given.slice(1);
  if (!given.startsWith("file://")) return given;
  const { hostname, pathname } = new URL(given);
  const path = decodeURIComponent(pathname);
  if (paths.isWindows) return hostname ? `//${hostname}${path}` : path.slice(1);
  if (hostname) throw new URIError("it names another host");
  return path;
}

/** The names that macOS gives to files that a model types otherwise. */
function variantsOf(path: string): string[] {
  const decomposed = path.normalize("NFD");
  return [
    path,
    path.replace(/ (am|pm)\./gi, "\u202f$1."),
    decomposed,
    path.replaceAll("'", "\u2019"),
    decomposed.replaceAll("'", "\u2019"),
  ];
}

/**
 * The path as given, and each other spelling that a tool may open in its place. Pi before 1.11 also drops a leading
 * `@` and flattens Unicode spaces, even for a new file.
 */
export function toolPaths(given: string, locator: Locator): string[] {
  const { place } = locator;
  const resolve = (path: string): string => place.paths.resolve(place.startDir ?? place.cwd, path);
  const path = decoded(given, place);
  if (!MAY_VARY.test(path)) return [resolve(path)];
  const older = given.replace(/^@/, "").replace(UNICODE_SPACES, " ");
  const variants = [given, older].flatMap((spelling) => {
    const whole = decoded(spelling, place);
    // Only the given text varies, never the home folder that it is placed in.
    const base = spelling.startsWith("~") && whole !== spelling ? place.home : "";
    const text = whole.slice(base.length);
    return [text, text.replace(UNICODE_SPACES, " ")].flatMap(variantsOf).map((variant) => resolve(base + variant));
  });
  const existing = variants.filter((variant) => locator.kind(variant) !== undefined);
  return [...new Set([resolve(path), resolve(decoded(older, place)), ...existing])];
}
