// A program that makes one kind of save, and kills itself at its Nth change to the disk: `saves KIND N ROOT`.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { Fieldnotes } from "../../bindings/delegation/fieldnotes.ts";
import { saveProfileEntry } from "../../bindings/delegation/profile-config.ts";
import { saveProjectSettings, saveUserSettings } from "../../bindings/delegation/settings.ts";
import { writeReferencePolicy } from "../../bindings/host/reference-policy.ts";
import { saveConfig } from "../../bindings/host/workspace.ts";
import { loadRoles } from "../../bindings/roles/files/load.ts";
import { migrateStacks } from "../../bindings/roles/files/migrate.ts";
import { saveImportReport, saveResource, targetFor } from "../../bindings/roles/files/save.ts";
import { saveConsent } from "../../bindings/scope/consent.ts";

const [kind, step, root] = process.argv.slice(2);
const [agentDir, globalDir, cwd] = ["agent", "forge", "app"].map((name) => join(root, name));
const place = { agentDir, globalDir, cwd, trusted: true };
const TEXT = '{ "new": true }';

const SAVES = {
  init: () => writeReferencePolicy(join(agentDir, "config.json")),
  config: () => saveConfig(place, "global", "{}", TEXT),
  consent: () => saveConsent(agentDir, cwd, true),
  "stack or profile": () => saveResource(place, targetFor(place, loadRoles(place, new Set()).stacks, "global:a"), TEXT),
  "import report": () => saveImportReport(place, { scope: "global", id: "a" }, TEXT),
  migration: () => migrateStacks(place, { deleteLegacy: true }),
  "forge config": () => saveProfileEntry(place, { scope: "global", id: "a" }, { enabled: true }),
  "user's settings": () => saveUserSettings(agentDir, { timeout: 7 }),
  "project's settings": () => saveProjectSettings(cwd, { timeout: 7 }),
  fieldnote() {
    const notes = new Fieldnotes({ projectRoot: cwd, sessionId: "s", isOnIn: () => true, warn: console.error });
    notes.open({ id: "t", plan: { cwd, name: "a", prompt: { kind: "agent" } }, text: "Do it." });
  },
};

// Times are saved too, and each run must save the same.
Date.prototype.toISOString = () => "2030-01-01T00:00:00.000Z";
let steps = 0;
for (const name of ["writeFileSync", "renameSync", "linkSync", "rmSync"]) {
  const real = fs[name];
  fs[name] = (path, content, ...rest) => {
    if (++steps !== Number(step)) return real(path, content, ...rest);
    if (name === "writeFileSync") real(path, content.slice(0, content.length / 2), ...rest);
    process.kill(process.pid, "SIGKILL");
  };
}
syncBuiltinESMExports();
SAVES[kind]();
