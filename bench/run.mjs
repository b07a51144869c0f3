// `npm run bench`: sets up whatever is missing, then runs the benchmark under a Node that can run Pi.
import { join } from "node:path";
import { ensureBuilt, nodeForPi, ROOT, run } from "../test/support/setup.mjs";

const [script = "", ...args] = process.argv.slice(2);
ensureBuilt();
// npm starts scripts in the package's folder, but a relative `--corpus` means where the user typed it.
run(nodeForPi(), [join(ROOT, script), ...args], { cwd: process.env.INIT_CWD });
