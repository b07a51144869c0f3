// The benchmark of stacks and profiles.
import { runBundled } from "./bundled.ts";

await runBundled("roles-measure.ts");
