// `npm run bench:growth -- [PATTERN]`: measures the shapes whose names match, and fails if one grows too fast.
import { runBundled } from "./bundled.ts";

// Processor time then counts no compiler or collector that works in the background, nor an optimising of the grammar.
await runBundled("growth-measure.ts", ["--single-threaded", "--liftoff-only"]);
