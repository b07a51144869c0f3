// `npm run bench`: sets up whatever is missing, then runs the benchmark under a Node that can run Pi.
import { join } from "node:path";
import { ensureBuilt, nodeForPi, ROOT, run } from "../test/support/setup.mjs";

ensureBuilt();
// npm starts scripts in the package's folder, but a relative `--corpus` means where the user typed it.
run(nodeForPi(), [join(ROOT, "bench/main.ts"), ...process.argv.slice(2)], { cwd: process.env.INIT_CWD });
