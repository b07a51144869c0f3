import { describe, expect, test } from "vitest";
import { describeDiagnostic } from "../../bindings/policy/explain.ts";
import { createWorkspace } from "../support/workspace.ts";
import { decides, file, problemsOf, rules } from "./support.ts";

const workspace = createWorkspace();
const { policy, actionOf, configFiles } = workspace;
const load = (global) => policy({ global });
const ACTIONS = '"allow", "review", "ask", "deny"';

describe("JSONC", () => {
  const text = '// mine\n{\n  /* a */ "permission": {\n    "bash": { "make a//b /* c */": "deny", },\n  },\n}\n';

  test.each([
    ["LF", text],
    ["CRLF", text.replaceAll("\n", "\r\n")],
    ["CR", text.replaceAll("\n", "\r")],
    ["a byte order mark", `\ufeff${text}`],
  ])("comments and trailing commas are read with %s, and rules keep their places", async (_, saved) => {
    const { rules, diagnostics } = await load(saved);
    expect(diagnostics).toEqual([]);
    expect(rules).toMatchObject([{ pattern: "make a//b /* c */", file: configFiles.global, line: 4, column: 15 }]);
  });

  test("rules keep the file's order when their keys look like numbers", async () => {
    expect(await actionOf("7", { global: '{"permission": {"bash": {"?": "allow", "7": "deny"}}}' })).toBe("deny");
  });

  test("a value is an action, an action with a reason, or a map of patterns", async () => {
    const { rules: read } = await policy(
      rules({ read: "ask", ls: { action: "deny", reason: "no" }, bash: { action: "ask", "rm *": "deny" } }),
    );
    expect(read.map(({ surface, pattern, action, reason }) => [surface, pattern, action, reason])).toEqual([
      ["read", "*", "ask", undefined],
      ["ls", "*", "deny", "no"],
      ["bash", "action", "ask", undefined],
      ["bash", "rm *", "deny", undefined],
    ]);
  });
});

describe("a file that cannot be read", () => {
  test.each([
    ['/* a\n b */ {\n  "gate": "all"\n  "enabled": false }', "4:3 error: Syntax error: comma expected."],
    ["{ 'gate': 'all' }", "1:3 error: Syntax error: unexpected text; keys and strings need straight double quotes."],
    ['{ "extraTools": ["C:\\x"] }', "1:18 error: Syntax error: unknown escape; write a backslash as \\\\."],
    ['{ "gate": "all }', "1:11 error: Syntax error: a string has no closing quote."],
    ['{ "gate": "all" } }', "1:19 error: Syntax error: unexpected text after the closing brace."],
    ["[]", "1:1 error: The config must be an object."],
    ["// nothing\n", "1:1 error: The file is empty."],
  ])("%j is reported, and calls go to a person", async (text, problem) => {
    const loaded = await load(text);
    expect(problemsOf(loaded)).toEqual([expect.stringContaining(problem)]);
    expect(loaded.settings).toMatchObject({ gate: "side-effect", enabled: true });
    expect((await loaded.decide(file("read", "f.txt"))).action).toBe("ask");
  });

  test.each([
    [Array.from({ length: 100_001 }, (_, index) => `a${index}`), "There are more than 100000 rules."],
    [["a".repeat(16_385)], "The pattern is longer than 16384 characters."],
  ])("rules past a limit are refused, and calls go to a person: %#", async (patterns, problem) => {
    const bash = Object.fromEntries(patterns.map((pattern) => [pattern, "deny"]));
    const loaded = await load(JSON.stringify({ permission: { bash } }));
    expect(problemsOf(loaded)).toEqual([expect.stringContaining(`error: ${problem}`)]);
    expect((await loaded.decide(file("read", "f.txt"))).action).toBe("ask");
  });

  test.each([300, 5000, 100_000])("nesting %i deep is reported", async (depth) => {
    expect(problemsOf(await load(`{"a":${"[".repeat(depth)}${"]".repeat(depth)}}`))).toEqual([
      "1:1 error: The file is nested too deeply to read.",
    ]);
  });
});

describe("salvage", () => {
  test.each([
    ['{"permissions": {}}', '1:2 error: permissions is not a setting. Did you mean "permission"?'],
    ['{"cache": {"ttlms": 1}}', '1:12 error: cache.ttlms is not a setting. Did you mean "ttlMs"?'],
    ['{"gaet": "all"}', '1:2 error: gaet is not a setting. Did you mean "gate"?'],
    ['{"colour": 1}', "1:2 error: colour is not a setting."],
    ['{"bash": "deny"}', '1:2 error: bash is not a setting. Rules go inside "permission".'],
    ['{"__proto__": {"enabled": false}}', "1:2 error: __proto__ is not a setting."],
    ['{"enabled": "false"}', "1:13 error: enabled must be true or false."],
    ['{"cache": {"ttlMs": 1.5}}', "1:21 error: cache.ttlMs must be a whole number."],
    ['{"auditLog": {"retentionDays": 0}}', "1:32 error: auditLog.retentionDays must be at least 1."],
    ['{"extraTools": "x"}', "1:16 error: extraTools must be a list."],
    ['{"gate": "al"}', '1:10 error: gate must be one of "side-effect", "all". Did you mean "all"?'],
    ['{"onMixedCommandActions": "allow"}', '1:27 error: onMixedCommandActions must be one of "review", "ask", "deny".'],
    ['{"permission": []}', "1:16 error: permission must be an object."],
    ['{"permission": {"bash": ["rm"]}}', `1:25 error: The action for "bash" must be one of ${ACTIONS}.`],
  ])("%s is named, and changes no setting", async (text, problem) => {
    const loaded = await load(text);
    expect(problemsOf(loaded)).toEqual([problem]);
    expect(loaded.settings).toEqual((await policy()).settings);
  });

  test("a problem is printed with its file, line and column", async () => {
    const { diagnostics } = await load('{\n  // why\n  "\\u001b[2J": 1\n}');
    expect(diagnostics.map(describeDiagnostic)).toEqual([
      `${configFiles.global}:3:3: error: \\u{1b}[2J is not a setting.`,
    ]);
  });

  test("a bad field leaves the rest of its section, and a bad item the rest of its list", async () => {
    const { settings } = await load({ cache: { ttlMs: -1, maxEntries: 7 }, extraTools: [1, "a", "", "b", null] });
    expect(settings.cache).toEqual({ enabled: true, ttlMs: 300_000, maxEntries: 7 });
    expect(settings.extraTools).toEqual(["a", "b"]);
  });

  test("a reviewer with one bad field is dropped whole", async () => {
    const loaded = await load({ reviewer: { model: "a/b", maxAllowRiskLevel: "lo" } });
    expect(problemsOf(loaded)[0]).toContain('Did you mean "low"? All of reviewer is ignored.');
    expect(loaded.settings.reviewer.model).toBeNull();
  });

  test.each([
    [{ argv: ["tool"], unsafeOption: ["-w"] }, 'Did you mean "unsafeOptions"?'],
    [{ argv: ["tool"], roles: ["script"] }, 'has the role "script" but no "script" patterns'],
    [{ argv: ["tool"], roles: ["script"], script: ["("] }, "is not a valid regular expression"],
    [{ argv: [] }, "must not be empty"],
    [{ roles: [] }, "argv is missing"],
  ])("the profile %j is dropped whole", async (profile, problem) => {
    const loaded = await load({ workingDirectory: { readOnly: { commands: [profile, "other"] } } });
    expect(problemsOf(loaded)).toEqual([expect.stringContaining(problem)]);
    expect(loaded.settings.workingDirectory.readOnly.commands).toEqual(["other"]);
  });

  test("a bad rule leaves the others", async () => {
    const loaded = await load('{"permission": {"bash": {\n"a": "deny",\n"b": "dney",\n"c": "review"}}}');
    expect(problemsOf(loaded)).toEqual([
      `3:6 error: The action for "b" must be one of ${ACTIONS}. Did you mean "deny"?`,
    ]);
    expect(loaded.rules.map(({ pattern }) => pattern)).toEqual(["a", "c"]);
  });

  test.each([
    [{ action: "deny", resaon: "no" }, '"resaon" is not part of a rule. Did you mean "reason"?'],
    [{ action: "deny", reason: 5 }, "must be a string"],
    [{ "make *": { action: "deny", resaon: "no" } }, 'Did you mean "reason"?'],
  ])("the denial in %j outlives its bad reason", async (bash, problem) => {
    expect(problemsOf(await policy(rules({ bash })))).toEqual([expect.stringContaining(problem)]);
    expect(await actionOf("make", rules({ bash }))).toBe("deny");
  });

  test("a repeated switch is an error, and repeated rules all apply", async () => {
    expect(problemsOf(await load('{"gate": "all", "gate": "side-effect"}'))).toEqual([
      '1:17 error: "gate" is written twice; only this one applies.',
    ]);
    const global = '{"permission": {"bash": {"rm *": "deny"}}, "permission": {"bash": {"make": "allow"}}}';
    expect(problemsOf(await load(global))).toEqual([expect.stringContaining("warning")]);
    expect([await actionOf("rm x", { global }), await actionOf("make", { global })]).toEqual(["deny", "allow"]);
  });
});

describe("a surface that is nearly a known one earns a warning", () => {
  test.each([
    ["Bash", 'is taken as the name of a custom tool. Did you mean "bash"?'],
    ["path-read", 'Did you mean "path_read"?'],
  ])("%s", async (surface, warning) => {
    const { diagnostics } = await policy(rules({ [surface]: "deny" }));
    expect(diagnostics).toMatchObject([{ severity: "warning", line: 3, message: expect.stringContaining(warning) }]);
  });
});

describe("a broken layer", () => {
  const broken = (config) => ({ ...config, oops: true });

  describe("allows nothing, and keeps its other rules", () => {
    const bash = { "make *": "allow", "mv *": "review", "rm *": "deny" };
    decides(
      workspace,
      { global: broken({ yoloMode: true, permission: { bash } }) },
      {
        allow: ["git status"],
        review: ["mv f.txt g.txt", "bash -c ls"],
        ask: ["make", "cargo build", file("read", "f.txt"), file("write", "new.txt")],
        deny: ["rm f.txt"],
      },
    );
  });

  describe("leaves the other layer's allow and yoloMode", () => {
    decides(workspace, { ...rules({ bash: { make: "allow" } }), project: "{" }, { allow: ["make"], ask: ["cargo"] });
    decides(workspace, { global: { yoloMode: true }, project: "{" }, { allow: ["cargo build"] });
  });

  describe("of the user's may have held a denial, so a project allows nothing either", () => {
    const project = {
      permission: { bash: { "make *": "allow", "rm *": "deny" }, write: "allow" },
      workingDirectory: { allowRoots: ["{outside}"], readOnly: { commands: ["shred"] } },
    };
    decides(
      workspace,
      { global: '{"permission": {"bash": "deny"', project },
      {
        ask: ["make", "shred f.txt", file("write", "new.txt"), "cat {outside}/data.txt"],
        deny: ["rm f.txt"],
      },
    );
  });

  test("has ask in place of allow in its failure branches", async () => {
    const branches = (action) => ({ onReviewUnavailable: action, onUnresolvedFacts: action, onAskWithoutUI: action });
    expect((await load(broken(branches("allow")))).settings).toMatchObject(branches("ask"));
    expect((await load(broken(branches("deny")))).settings).toMatchObject(branches("deny"));
  });

  test("keeps the gate switched off", async () => {
    expect(await actionOf("make", { global: broken({ enabled: false }) })).toBe("allow");
  });

  test.each([
    [{}, "ask"],
    [{ reviewer: { model: "a/b" } }, "deny"],
    [broken({ reviewer: { model: "a/b" } }), "ask"],
    [{ onReviewUnavailable: "deny" }, "deny"],
  ])("with %j, a review that cannot be had is %s", async (config, action) => {
    expect((await load(config)).settings.onReviewUnavailable).toBe(action);
  });
});
