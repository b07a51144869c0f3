// Builds `dist/`: the kernel, the bundles, the files they load at run time, and the library's types.
import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildEditor } from "./editor.mjs";
import { BUNDLED } from "./inputs.mjs";

const WASM = ["web-tree-sitter/web-tree-sitter.wasm", "tree-sitter-bash/tree-sitter-bash.wasm"];

/** @param {string} tool @param {string[]} args */
function run(tool, ...args) {
  execFileSync(process.execPath, [`node_modules/${tool}`, ...args], { stdio: "inherit" });
}

/** @param {string} name */
function licenceOf(name) {
  const file = readdirSync(`node_modules/${name}`).find((each) => each.startsWith("LICENSE"));
  return `${name}\n\n${readFileSync(`node_modules/${name}/${file}`, "utf8")}`;
}

/** Importing one of Node's modules loads all that it could export, such as the streams of `fs`. This does not.
 * @type {import("esbuild").Plugin} */
const lazyBuiltins = {
  name: "lazy-builtins",
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace: "builtin" }));
    bundler.onLoad({ filter: /./, namespace: "builtin" }, async ({ path }) => {
      const exports = Object.keys(await import(path))
        .filter((name) => name !== "default")
        .map((name) => `export const ${name} = /* @__PURE__ */ $get("${name}");`);
      return { contents: `const $get = (name) => process.getBuiltinModule("${path}")[name];\n${exports.join("\n")}` };
    });
  },
};

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
rmSync("dist", { recursive: true, force: true });
run("assemblyscript/bin/asc.js");

/** @type {import("esbuild").BuildOptions} */
const shared = {
  absWorkingDir: process.cwd(),
  bundle: true,
  splitting: true,
  format: "esm",
  target: "es2023",
  outdir: "dist",
  mainFields: ["module", "main"],
  // Its build for Node is CommonJS, which cannot `require` from inside an ES module.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  logLevel: "warning",
};
await build({ ...shared, platform: "node", entryPoints: { node: "bindings/node.ts", pi: "bindings/pi/extension.ts" } });
// The command starts once for each call, so its chunks are small, and hold nothing that only Pi needs.
const forQuickStart = { ...shared, minify: true, plugins: [lazyBuiltins] };
await build({ ...forQuickStart, platform: "node", entryPoints: { cli: "bindings/cli/launch.ts" } });
// A child loads this alone, so it shares no chunk.
await build({ ...shared, platform: "node", entryPoints: { child: "bindings/pi/delegation/in-child.ts" } });
// web-tree-sitter imports these only when it finds itself in Node.
const forBrowsers = { ...shared, external: ["fs/promises", "module"] };
await build({ ...forBrowsers, entryPoints: ["bindings/browser.ts"] });

for (const file of WASM) copyFileSync(`node_modules/${file}`, `dist/${basename(file)}`);
const editorInputs = await buildEditor(
  forBrowsers,
  ["kernel.wasm", ...WASM].map((file) => `dist/${basename(file)}`),
);
// CodeMirror brings packages of its own.
const brought = editorInputs.flatMap((file) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? []);
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", [...new Set([...BUNDLED, ...brought])].map(licenceOf).join("\n\n"));
run("typescript/bin/tsc", "--project", "bindings/build/tsconfig.types.json");
