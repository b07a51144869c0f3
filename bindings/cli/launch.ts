#!/usr/bin/env node
// Starts the `wicket` command. From version 22, Node can keep its compiled code for the next start, as it does Pi's.
const modules: { enableCompileCache?(): unknown; Module: unknown } = process.getBuiltinModule("node:module");
modules.enableCompileCache?.();
await import("./main.ts");
