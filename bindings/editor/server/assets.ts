// The page and the files that it loads. They hold nothing of the user's, so they need no token.
import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import { randomSecret } from "./access.ts";
import { HttpError } from "./http.ts";

/** Relative to the bundle. */
const FILES = new Set([
  "/editor/served.js",
  "/editor/served.css",
  "/editor/worker.js",
  "/kernel.wasm",
  "/web-tree-sitter.wasm",
  "/tree-sitter-bash.wasm",
]);
const TYPES: Readonly<Record<string, string>> = {
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".wasm": "application/wasm",
};

export const CONTENT_POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; img-src data:; " +
  "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const read = (path: string) => readFile(new URL(`.${path}`, import.meta.url));

export async function assetAt(path: string): Promise<{ headers: Record<string, string>; content: string | Buffer }> {
  if (FILES.has(path))
    return { headers: { "Content-Type": TYPES[extname(path)] as string }, content: await read(path) };
  if (path !== "/") throw new HttpError(404, "There is no such page.");
  // CodeMirror adds its styles as an element.
  const nonce = randomSecret();
  return {
    headers: {
      "Content-Type": "text/html; charset=utf-8",
      "Content-Security-Policy": `${CONTENT_POLICY}; style-src 'nonce-${nonce}'`,
    },
    content: (await read("/editor/served.html")).toString().replace("{nonce}", nonce),
  };
}
