import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { asLines, commands, onPath, times } from "../history/support.ts";
import { CLI } from "../support/setup.mjs";
import { createWorkspace } from "../support/workspace.ts";

const CONFIG = '{\n  "permission": {\n    "bash": {\n      "git push *": "ask" // mine\n    }\n  }\n}\n';

/** A workspace with a config and some history, and the `wicket` command in it. */
function setUp() {
  const workspace = createWorkspace();
  const { cwd, home, agentDir, configFiles, put } = workspace;
  const env = { HOME: home, USERPROFILE: home, PI_CODING_AGENT_DIR: agentDir };
  const answering = (input, ...args) =>
    spawnSync(process.execPath, [CLI, ...args], { cwd, env, input, encoding: "utf8" });
  put(configFiles.global, CONFIG);
  put("past.jsonl", asLines([...times(3, ...commands("go test", "ls")), ...times(2, ...commands("tsc"))]));
  const config = (layer) => readFileSync(configFiles[layer], "utf8");
  return { ...workspace, config, answering, wicket: (...args) => answering("", ...args) };
}

describe("wicket replay", () => {
  const { wicket, answering, put } = setUp();

  test("reads files, folders and standard input, and names a bad line", () => {
    put("more/deep/a.jsonl", '{"command":"ls"}\n{"comm');
    const { status, stdout, stderr } = answering(
      '{"command":"git push"}',
      "replay",
      "--json",
      "past.jsonl",
      "more",
      "-",
    );
    expect(JSON.parse(stdout)).toMatchObject({ calls: 10, badLines: 1, actions: { allow: 4, review: 5, ask: 1 } });
    expect(stderr).toMatch(/a\.jsonl:2: The line is not JSON.*\nLeft out 1 bad line/);
    expect(status).toBe(0);
  });

  test("judges a call from the workspace where it was made", () => {
    const read = onPath("read", "{outside}/data.txt");
    put("two.jsonl", asLines([read, { ...read, cwd: "{outside}" }]));
    expect(JSON.parse(wicket("replay", "--json", "two.jsonl").stdout).actions).toMatchObject({ allow: 1, review: 1 });
  });

  test("judges a child's call from its own directory, and with a child's default", () => {
    put("children.json", {
      subagentPolicy: { defaultAction: "deny" },
      permission: { path: { "./src/main.ts": "ask" } },
    });
    const child = { cwd: "{cwd}", child: "scout-1" };
    const actionsOf = (entry) => {
      put("child.jsonl", asLines([entry]));
      return JSON.parse(wicket("replay", "--json", "child.jsonl", "--config", "children.json").stdout).draftActions;
    };
    expect(actionsOf({ ...onPath("read", "main.ts"), ...child, startDir: "{cwd}/src" })).toMatchObject({ ask: 1 });
    expect(actionsOf({ ...onPath("read", "main.ts"), ...child })).toMatchObject({ allow: 1 });
    expect(actionsOf({ ...onPath("edit", "f.txt"), ...child })).toMatchObject({ deny: 1 });
  });

  test("shows what a draft would change", () => {
    put("draft.json", { permission: { bash: { tsc: "allow" } } });
    expect(wicket("replay", "past.jsonl", "--config", "draft.json").stdout).toMatch(
      /allow +3 +37\.5% +5 +62\.5%.*Looser under the draft: 2 calls\n +2 +review -> allow +tsc/s,
    );
  });

  test.each([
    [["absent.jsonl"], "There is no absent.jsonl"],
    [[], "There is no audit log"],
    [["src"], "There is no .jsonl file in src"],
    [["f.txt"], "No call could be read"],
    [["past.jsonl", "--config", "absent.json"], "There is no absent.json"],
    [["past.jsonl", "--config", "f.txt"], "f.txt:1:1: error"],
    [["past.jsonl", "--top", "x"], "--top takes a whole number"],
    [["past.jsonl", "--apply"], "takes no --apply"],
  ])("refuses %j", (args, cause) => {
    expect(wicket("replay", ...args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  });
});

describe("wicket suggest", () => {
  const { wicket, answering, config, configFiles, actionOf } = setUp();

  test("changes nothing without a yes", () => {
    expect(wicket("suggest", "past.jsonl").stdout).toMatch(/saved 5 .*3 +bash: go test \*\n +2 +bash: tsc \*/s);
    expect(JSON.parse(wicket("suggest", "past.jsonl", "--json", "--top", "1").stdout)).toEqual({
      permission: { bash: { "go test *": "allow" } },
    });
    for (const answers of ["", "\nyesterday\n", "q\ny\n"])
      expect(answering(answers, "suggest", "past.jsonl", "--apply").stdout).toContain("Added 0 rules");
    expect([config("global"), existsSync(configFiles.project)]).toEqual([CONFIG, false]);
  });

  test("saves each rule that gets one, before the user's own", () => {
    answering("n\ny\n", "suggest", "past.jsonl", "--apply");
    expect(config("global")).toBe(CONFIG.replace('      "git', '      "tsc *": "allow",\n$&'));
    answering("y\n", "suggest", "past.jsonl", "--apply", "--project");
    expect(JSON.parse(config("project"))).toEqual({ permission: { bash: { "go test *": "allow" } } });
    expect(wicket("suggest", "past.jsonl", "--project").stderr).toContain("needs --trust-project");
  });

  test("cannot be applied by the agent without asking", async () => {
    const global = { permission: { bash: "allow" } };
    expect(await actionOf("yes | wicket suggest --apply past.jsonl", { global })).toBe("ask");
    expect(await actionOf("wicket suggest past.jsonl", { global })).toBe("allow");
  });
});

describe("wicket validate", () => {
  const { wicket, put } = setUp();

  test("warns of mistakes, and fails on them only with --strict", () => {
    put("draft.json", { permission: { bash: { "sh *": "allow" } } });
    const { status, stdout } = wicket("validate", "--config", "draft.json");
    expect([status, stdout]).toEqual([
      0,
      expect.stringMatching(/^draft\.json:4:7: warning: .*blanket.*valid; 1 warning/s),
    ]);
    expect(wicket("validate", "--config", "draft.json", "--strict").status).toBe(1);
  });

  test("fails if an example does", () => {
    put("draft.json", { examples: ["ask", "allow"].map((expect) => ({ command: "git push", expect })) });
    const { status, stdout } = wicket("validate", "--project-config", "draft.json");
    expect([status, stdout]).toEqual([
      1,
      expect.stringMatching(/expects allow, but gets ask.*1 of 2 examples passed/s),
    ]);
  });
});
