// The kernel's exports. `layout.ts` says where their input and output lie.
import { spare } from "./memory";

export { addGlob, createGlobSet, matchGlobs } from "./globs";
export { countVotes, outranks } from "./lattice";
export { release } from "./memory";
export { checkProfile } from "./profile-check";
export { addOptions, addProfile, createProfileTable } from "./profile-tables";
export { setSpanCount } from "./source";
export { split } from "./split";

spare(0);
