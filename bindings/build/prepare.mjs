// npm's `prepare`: builds `dist/`, also where dev dependencies were omitted, as in Pi's install from git.
import { execFileSync, execSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { BUILD_PACKAGES, SOURCES } from "./inputs.mjs";

// The outer npm hands its settings down through the environment, and only flags outrank those.
const INSTALL = [
  "npm ci --prefix=. --location=project --no-global --no-dry-run --include=optional",
  "--ignore-scripts --legacy-peer-deps --prefer-offline --no-audit --no-fund",
].join(" ");

/** @param {string} folder */
function buildIn(folder) {
  execFileSync(process.execPath, ["bindings/build/build.mjs"], { cwd: folder, stdio: "inherit" });
}

/** Given this manifest and the full lock file, npm installs only the build's packages, at their locked versions. */
function buildManifest() {
  const { dependencies, devDependencies, peerDependencies, ...rest } = JSON.parse(readFileSync("package.json", "utf8"));
  const ranges = { ...dependencies, ...devDependencies };
  return { ...rest, dependencies: Object.fromEntries(BUILD_PACKAGES.map((name) => [name, ranges[name]])) };
}

/** Builds in a temporary copy, so that the tools do not stay in the installed package. */
function buildWithFetchedTools() {
  const stage = mkdtempSync(join(tmpdir(), "wicket-build-"));
  try {
    for (const source of SOURCES) cpSync(source, join(stage, source), { recursive: true });
    writeFileSync(join(stage, "package.json"), JSON.stringify(buildManifest()));
    execSync(INSTALL, { cwd: stage, stdio: "inherit" });
    buildIn(stage);
    rmSync("dist", { recursive: true, force: true });
    cpSync(join(stage, "dist"), "dist", { recursive: true });
  } finally {
    rmSync(stage, { recursive: true, force: true, maxRetries: 3 });
  }
}

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
if (BUILD_PACKAGES.every((name) => existsSync(join("node_modules", name)))) buildIn(".");
else buildWithFetchedTools();
