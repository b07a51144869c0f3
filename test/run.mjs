// `npm test`: sets up whatever is missing, then runs vitest, with any extra arguments, under a Node that can run Pi.
import { delimiter } from "node:path";
import {
  ensureBuilt,
  ensureChromium,
  nodeForPi,
  oracleTools,
  pathWithSearchTools,
  ROOT,
  run,
} from "./support/setup.mjs";

ensureBuilt();
ensureChromium();
run(nodeForPi(), ["node_modules/vitest/vitest.mjs", "run", ...process.argv.slice(2)], {
  cwd: ROOT,
  env: {
    ...process.env,
    PATH: [...oracleTools(), pathWithSearchTools()].join(delimiter),
    WICKET_SYSTEM_NODE: process.execPath,
  },
});
