// Builds `dist/editor/`: the page that the server hands out, and `policy.html`, which needs no server.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const PAGE = "bindings/editor/page";

/** @param {string} head @param {string} scripts */
function html(head, scripts) {
  return readFileSync(`${PAGE}/page.html`, "utf8")
    .replace("<!-- head -->", () => head)
    .replace("<!-- scripts -->", () => scripts);
}

/** @param {string} text */
function sha256(text) {
  return createHash("sha256").update(text).digest("base64");
}

/** A page opened from a file may fetch nothing, so it holds its own assets.
 * @param {string} script @param {string} style @param {string[]} assets */
function staticPage(script, style, assets) {
  const nonce = sha256(style);
  const policy = `default-src 'none'; script-src 'sha256-${sha256(script)}' 'wasm-unsafe-eval'; worker-src blob:; style-src 'nonce-${nonce}'; img-src data:; base-uri 'none'; form-action 'none'`;
  const embedded = assets.map(
    (file) =>
      `<script type="text/plain" id="${basename(file)}">${gzipSync(readFileSync(file)).toString("base64")}</script>`,
  );
  return html(
    `<meta http-equiv="Content-Security-Policy" content="${policy}"><style nonce="${nonce}">${style}</style>`,
    `${embedded.join("\n")}<script>${script}</script>`,
  );
}

/** Returns the files that went in.
 * @param {import("esbuild").BuildOptions} shared @param {string[]} wasm */
export async function buildEditor(shared, wasm) {
  const { outputFiles, metafile } = await build({
    ...shared,
    entryPoints: { served: `${PAGE}/served.tsx`, static: `${PAGE}/static.tsx`, worker: `${PAGE}/policy/worker.ts` },
    // Browsers run no module worker for a page from a file. web-tree-sitter is given its bytes, and never uses its URL.
    format: "iife",
    splitting: false,
    define: { "import.meta.url": '"file:///"' },
    minify: true,
    write: false,
    metafile: true,
  });
  /** @param {string} name */
  const output = (name) => outputFiles.find(({ path }) => basename(path) === name)?.text ?? "";

  mkdirSync("dist/editor");
  for (const name of ["served.js", "served.css", "worker.js"]) writeFileSync(`dist/editor/${name}`, output(name));
  const link = '<link rel="stylesheet" href="/editor/served.css" nonce="{nonce}">';
  writeFileSync("dist/editor/served.html", html(link, '<script src="/editor/served.js"></script>'));
  const assets = [...wasm, "dist/editor/worker.js", "schemas/reference.json"];
  writeFileSync("dist/editor/policy.html", staticPage(output("static.js"), output("static.css"), assets));
  return Object.keys(metafile.inputs);
}
