import { expect, test } from "vitest";
import { disk } from "../../bindings/host/disk.ts";
import { inheritedAlteration, inheritedShell } from "../../bindings/host/inherited-shell.ts";
import { Policy } from "../../bindings/policy/policy.ts";
import { bash, createWorkspace, engine } from "../support/workspace.ts";

const { cwd, home } = createWorkspace();
const global = { permission: { path: { "*/src/docs/*": "deny" } } };

test.for([
  [{}, "cd outside && ls", true],
  [{ CDPATH: ".:.." }, "cd outside && ls", false],
  [{ CDPATH: ".:.." }, "cd ./outside && ls", true],
  [{ CDPATH: ".:.." }, "cd src && cat main.ts", true],
  [{ CDPATH: "~" }, "cd .ssh && cat id_rsa.bak", false],
  [{ CDPATH: "~" }, "cd '' && ls", false],
  [{ CDPATH: "~" }, "cd src && cd .. && ls", true],
  [{ CDPATH: "~other" }, "cd src && cat main.ts", false],
  [{ CDPATH: "src" }, "cd docs && cat guide.md", false],
  [{ "BASH_FUNC_ls%%": "() { :; }" }, "ls", false],
  [{ "BASH_FUNC_cd%%": "() { :; }" }, "cd src && cat main.ts", false],
  [{ "BASH_FUNC_module%%": "() { :; }" }, "ls", true],
])("with %j, whether %s is allowed: %s", async ([variables, command, isAllowed]) => {
  const environment = { cwd, home, platform: process.platform, disk, inherited: inheritedShell(variables) };
  const policy = await Policy.load(engine, { global }, environment);
  expect((await policy.decide(bash(command))).action === "allow").toBe(isAllowed);
});

test.for([
  [{ BASH_ENV: "~/.bashrc" }, true],
  [{ POSIXLY_CORRECT: "" }, true],
  [{ BASHOPTS: "cmdhist:dotglob" }, true],
  [{ SHELLOPTS: "keyword" }, true],
  [{ BASH_ENV: "", SHELLOPTS: "braceexpand:errexit:hashall:interactive-comments:pipefail" }, false],
])("whether %j turns the exemption off: %s", ([variables, isAltered]) => {
  expect(inheritedAlteration(variables) !== undefined).toBe(isAltered);
});
