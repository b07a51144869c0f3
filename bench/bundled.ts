// Runs a benchmark of the source as a bundle, which is how that code ships.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { inTemporaryFolder } from "./workspace.ts";

/** The script gets a temporary folder, then the user's arguments. */
export function runBundled(script: string, nodeFlags: readonly string[] = []): Promise<void> {
  const entry = new URL(script, import.meta.url);
  return inTemporaryFolder((root) => {
    const outfile = join(root, "measure.mjs");
    buildSync({
      entryPoints: [fileURLToPath(entry)],
      outfile,
      bundle: true,
      platform: "node",
      format: "esm",
      mainFields: ["module", "main"],
      define: { "import.meta.url": JSON.stringify(entry.href) },
    });
    const args = [...nodeFlags, outfile, root, ...process.argv.slice(2)];
    process.exitCode = spawnSync(process.execPath, args, { stdio: "inherit" }).status ?? 1;
  });
}
