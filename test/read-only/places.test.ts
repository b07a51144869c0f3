import { describe, expect, test } from "vitest";
import { readOnlyCancelOf } from "../../bindings/policy/explain.ts";
import { referenceWorkspace } from "./support.ts";

const { allows, stops, put, decide, decideByReference } = referenceWorkspace();
put("vendor/bare/HEAD");
put("vendor/bare/objects/x");
put("private/plan.txt");

const global = {
  workingDirectory: { readOnly: { profiles: ["search", "vcs-read", "vcs-queries", "nav", "text-read", "print"] } },
  permission: { path: { "{cwd}/private/*": "deny" } },
};
const actionOf = async (command) => (await decide(command, { global })).action;

describe("a reader that is given no path", () => {
  test.for(["ls", "rg x", "grep -r x", "find", "du", "git status", "echo | rg --files"])(
    "%s reads where it runs",
    async (command) => {
      const { votes } = await decideByReference(`cd {outside}; ${command}`);
      expect(votes.filter(({ object }) => object === "external").length).toBe(2);
    },
  );

  test("reads nothing there if it reads a pipe", async () => {
    const { votes } = await decideByReference("cd {outside}; echo | rg x");
    expect(votes.filter(({ object }) => object === "external").length).toBe(1);
  });
});

describe("git's own options", () => {
  allows([
    "git -C src status",
    "git -C {cwd} --no-pager log -3",
    "git -C src -C ../docs diff -- guide.md | tail",
    "git -c color.ui=never diff",
  ]);
  stops([
    "git -C .. status",
    "git -C out log",
    'git -C "$D" log',
    "git -C src add .",
    "git -c core.pager=m log",
    "git -p log",
    "git --git-dir=vendor/bare log",
    "git --no-pager diff --output=made",
  ]);

  test.for([
    "git -C private log",
    "git -C src blame ../private/plan.txt",
    "git -C src show HEAD:private/plan.txt",
    "cd src && git show :/private/plan.txt",
  ])("%s is judged where git looks", async (command) => expect(await actionOf(command)).toBe("deny"));

  test.for(["git -C vendor/bare log", "cd vendor/bare/objects && git log"])(
    "%s would obey a cloned config",
    async (command) => {
      expect(readOnlyCancelOf(await decideByReference(command))).toBe("bare-repository");
    },
  );
});
