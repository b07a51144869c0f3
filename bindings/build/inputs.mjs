// What the build reads.

export const SOURCES = [
  "kernel",
  "bindings",
  "schemas",
  "asconfig.json",
  "tsconfig.json",
  "package.json",
  "package-lock.json",
];

/** The libraries that end up inside `dist/`. */
export const BUNDLED = [
  "zod",
  "jsonc-parser",
  "fastest-levenshtein",
  "web-tree-sitter",
  "tree-sitter-bash",
  "yaml",
  "preact",
  "@lezer/highlight",
  ...["autocomplete", "commands", "language", "lint", "state", "view"].map((name) => `@codemirror/${name}`),
];

export const BUILD_PACKAGES = ["assemblyscript", "esbuild", "typescript", "@types/node", ...BUNDLED];
