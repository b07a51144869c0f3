import { expect, test } from "vitest";
import { createWorkspace } from "../support/workspace.ts";

const { actionOf } = createWorkspace();
const BRANCH = { argv: ["git", "branch"], roles: ["pattern"], safeOptions: ["--omit-empty"] };
const SED = { argv: ["sed"], roles: ["script", "paths"], script: ["\\d+a \\w+"] };

test.for([
  [BRANCH, "git branch --omit-empty --list x", "allow"],
  [BRANCH, "git branch -D x", "review"],
  [{ argv: ["sort"], safeOptions: ["-o"] }, "sort -o made f.txt", "review"],
  [SED, "sed '1a x' f.txt", "allow"],
  [SED, "sed -i '1a x' f.txt", "review"],
  [SED, "sed '1a x' .env", "ask"],
  ["git remote show", "git remote show -n origin", "review"],
  ["git remote show", "git remote show origin", "allow"],
  ["git tag", "git tag v2", "review"],
  ["find . -sparse", "find . -sparse", "allow"],
  ["find . -sparse", "find . -sparse -delete", "review"],
  ["git --no-pager log", "git --no-pager log -3", "allow"],
  ["git --no-pager log", "git --no-pager log --output=made", "review"],
])("an entry %j adds only what it vouches for: %s", async ([entry, command, action]) => {
  expect(await actionOf(command, { global: { workingDirectory: { readOnly: { commands: [entry] } } } })).toBe(action);
});
