// Runs the benchmark of stacks and profiles as a bundle, which is how their code ships.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { inTemporaryFolder } from "./workspace.ts";

const entry = new URL("roles-measure.ts", import.meta.url);

inTemporaryFolder((root) => {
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
  execFileSync(process.execPath, [outfile, root], { stdio: "inherit" });
});
