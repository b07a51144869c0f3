import { describe, expect, test } from "vitest";
import { MERGES } from "../../bindings/policy/config/merge.ts";
import { valueAt } from "../../bindings/policy/config/salvage.ts";
import { createWorkspace } from "../support/workspace.ts";
import { decides, file, problemsOf, rules } from "./support.ts";

const workspace = createWorkspace();
const { policy, decide } = workspace;

const configOf = (name, value) =>
  value === undefined ? {} : name.split(".").reduceRight((inner, key) => ({ [key]: inner }), value);

async function merged(name, users, projects) {
  const loaded = await policy({ global: configOf(name, users), project: configOf(name, projects) });
  return { value: valueAt(loaded.settings, name.split(".")), problems: problemsOf(loaded) };
}

/** The loosest value first. */
const TIGHTENED = {
  enabled: [false, true],
  yoloMode: [true, false],
  debugLog: [true, false],
  gate: ["side-effect", "all"],
  onReviewUnavailable: ["allow", "ask", "review", "deny"],
  onUnresolvedFacts: ["allow", "review", "ask", "deny"],
  onAskWithoutUI: ["allow", "review", "ask", "deny"],
  onMixedCommandActions: ["review", "ask", "deny"],
  "auditLog.enabled": [false, true],
  "auditLog.retentionDays": [1, 30],
  "reviewer.timeoutMs": [1, 30_000],
  "reviewer.maxAllowRiskLevel": ["critical", "high", "medium", "low"],
  "userBashPolicy.enabled": [false, true],
  "userBashPolicy.autoReview": [true, false],
  "classifier.enabled": [true, false],
  "classifier.maxLag": [9, 0],
  "circuitBreaker.consecutiveDenials": [0, 9, 1],
  "circuitBreaker.recentDenials": [0, 99, 1],
  "circuitBreaker.windowSize": [0, 99],
  "cache.enabled": [true, false],
  "cache.ttlMs": [900_000, 0],
  "sessionGrants.enabled": [true, false],
  "subagentPolicy.enabled": [false, true],
  "subagentPolicy.defaultAction": ["review", "ask", "deny"],
  "subagentPolicy.allowSessionGrants": [true, false],
};
const CHOSEN = {
  "reviewer.model": ["a/b", "c/d"],
  "reviewer.reasoningEffort": ["high", null],
  "userBashPolicy.model": ["a/b", null],
  "userBashPolicy.reasoningEffort": ["low", "high"],
  "classifier.model": ["a/b", "c/d"],
  "classifier.reasoningEffort": ["low", "high"],
  "classifier.timeoutMs": [9, 1],
  "cache.maxEntries": [1, 9],
};
/** Less, then more. */
const SHOWN_TO_REVIEWER = {
  "reviewer.maxEvidenceRounds": [0, 9],
  "reviewer.evidenceTools": [false, true],
  "reviewer.transcript": [false, true],
  "reviewer.transcriptBudgetChars": [0, 99_000],
};
const ADDED = [
  "extraTools",
  "workingDirectory.allowRoots",
  "workingDirectory.readOnly.commands",
  "workingDirectory.readOnly.unsafeOptions",
];
const NARROWED = ["workingDirectory.readOnly.profiles", "workingDirectory.readOnlyCommands"];

describe("merging switches", () => {
  test("every setting has a way to merge", async () => {
    const namesIn = (value, name) =>
      value?.constructor === Object
        ? Object.entries(value).flatMap(([key, inner]) => namesIn(inner, name ? `${name}.${key}` : key))
        : [name];
    expect(Object.keys(MERGES).sort()).toEqual(namesIn((await policy()).settings, "").sort());
  });

  test.each(Object.entries(TIGHTENED))(
    "%s only tightens, and an attempt to loosen it is named",
    async (name, order) => {
      for (const [usersRank, users] of order.entries()) {
        expect((await merged(name, users, undefined)).value).toBe(users);
        for (const [rank, projects] of order.entries()) {
          expect(await merged(name, users, projects)).toEqual({
            value: order[Math.max(usersRank, rank)],
            problems: rank < usersRank ? [expect.stringContaining(`warning: A project cannot loosen ${name},`)] : [],
          });
        }
      }
    },
  );

  test.each(Object.entries(TIGHTENED))("the default of %s is a floor too", async (name, [loosest]) => {
    expect((await merged(name, undefined, loosest)).value).toBe((await merged(name, undefined, undefined)).value);
  });

  test.each(Object.entries(CHOSEN))("a project chooses %s", async (name, [users, projects]) => {
    expect(await merged(name, users, projects)).toEqual({ value: projects, problems: [] });
  });

  test.each(Object.entries(SHOWN_TO_REVIEWER))("%s rises only where the user is silent", async (name, [less, more]) => {
    expect((await merged(name, undefined, more)).value).toBe(more);
    expect((await merged(name, undefined, less)).value).not.toBe(less);
    expect((await merged(name, less, more)).value).toBe(less);
    expect((await merged(name, more, less)).value).toBe(more);
  });

  test.each(ADDED)("a project adds to %s", async (name) => {
    expect(await merged(name, ["a", "b"], ["c", "b"])).toEqual({ value: ["a", "b", "c"], problems: [] });
  });

  test.each(NARROWED)("a project narrows the user's %s, and replaces the default", async (name) => {
    expect(await merged(name, ["nav", "print"], ["print", "meta"])).toEqual({
      value: ["print"],
      problems: [expect.stringContaining('"meta" is ignored')],
    });
    expect((await merged(name, undefined, ["meta"])).value).toEqual(["meta"]);
  });

  test("a project adds no sink", async () => {
    const name = "workingDirectory.readOnly.sinks";
    expect((await merged(name, ["a", "b"], ["b", "c"])).value).toEqual(["b"]);
    expect((await merged(name, undefined, ["c"])).value).toEqual([]);
  });
});

describe("the user's floor", () => {
  const project = {
    permission: { "*": "allow", bash: "allow", write: "allow", path: "allow", external_directory: "allow" },
    workingDirectory: {
      allowRoots: ["/"],
      readOnly: { commands: ["rm", "shred", { argv: ["cat"], roles: ["pattern"] }] },
    },
  };

  describe("holds under each of their rules", () => {
    const permission = {
      bash: { "rm *": "ask" },
      write: { "docs/*": "deny" },
      path: { "*/f.txt": "deny" },
      external_directory_write: "ask",
    };
    decides(
      workspace,
      { ...rules(permission), project },
      {
        allow: ["make", file("write", "new.txt"), file("read", "{outside}/data.txt")],
        ask: ["rm x", file("write", "{outside}/x")],
        deny: [file("write", "docs/x"), "echo a > docs/x", "cat f.txt", "shred f.txt"],
      },
    );
  });

  describe('holds under their "*"', () => {
    decides(
      workspace,
      { ...rules({ "*": "ask" }), project },
      {
        ask: ["make", "shred x", "ls {outside}", file("write", "new.txt"), file("read", "f.txt")],
      },
    );
  });

  describe("holds for guarded paths and commands", () => {
    const lifting = { permission: { ...project.permission, path: { "*.env": "allow" } } };
    decides(workspace, { project: lifting }, { ask: ["cat .env", file("write", ".pi/x"), "pi install x"] });
  });

  describe("is no ceiling", () => {
    const layers = { ...rules({ bash: "allow" }), project: { permission: { bash: { "make *": "deny" } } } };
    decides(workspace, layers, { allow: ["cargo build"], deny: ["make"] });
  });

  describe("is not softened by allowing the rest of a denied call", () => {
    const users = rules({ bash: { "rm *": "deny" } }, { onMixedCommandActions: "review" });
    decides(workspace, { ...users, project }, { review: ["rm x; ls"], deny: ["rm x; make"] });
  });

  describe("is not softened by turning yoloMode off", () => {
    const layers = { ...rules({ bash: { "rm *": "deny" } }, { yoloMode: true }), project: { yoloMode: false } };
    decides(workspace, layers, { deny: ["rm x; $Y"] });
  });

  test("an ask that only a person may lift stays one", async () => {
    const users = rules({ bash: { "rm *": "deny" } }, { onMixedCommandActions: "ask" });
    const layers = { ...users, project: { permission: { bash: { "echo *": "allow", "rg *": "allow" } } } };
    for (const config of [users, layers])
      expect(await decide("rm x; rg $(echo)", config)).toMatchObject({ adjustment: "denied-but-unresolved" });
  });
});

describe("a child agent", () => {
  const layers = rules({ bash: { make: "allow" } }, { subagentPolicy: { defaultAction: "deny" }, yoloMode: true });
  decides(
    workspace,
    layers,
    { allow: ["make", "git status"], deny: ["cargo", file("edit", "f.txt")] },
    { isSubagent: true },
  );
  decides(
    workspace,
    { global: { subagentPolicy: { enabled: false, defaultAction: "deny" } } },
    { review: ["cargo build"] },
    { isSubagent: true },
  );
});
