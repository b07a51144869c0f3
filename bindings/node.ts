// The library's entry for Node.

export { loadPolicy } from "./host/load-policy.ts";
export * from "./library.ts";
