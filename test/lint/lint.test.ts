import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { failedExamples, lint } from "../../bindings/lint/lint.ts";
import { createWorkspace, REFERENCE } from "../support/workspace.ts";

const { policy, configFiles } = createWorkspace();
const EXAMPLE = readFileSync(new URL("../../schemas/example.jsonc", import.meta.url), "utf8");

const findings = async (permission) =>
  lint(await policy({ global: { extraTools: ["deploy"], permission } })).map(({ message }) => message);

test.each([
  ["reference policy", REFERENCE],
  ["example", EXAMPLE],
])("the %s raises no alarm", async (_, global) => {
  const loaded = await policy({ global });
  expect([...lint(loaded), ...(await failedExamples(loaded))]).toEqual([]);
});

describe("a dead rule", () => {
  test("is reported at its place with the rule that overrides it, and not when the policy loads", async () => {
    const loaded = await policy({
      project: '{"permission": {"bash": {\n  "rm -rf /*": "deny",\n  "rm *": "review"\n}}}',
    });
    expect(loaded.diagnostics).toEqual([]);
    expect(lint(loaded)).toEqual([
      {
        file: configFiles.project,
        line: 2,
        column: 3,
        severity: "warning",
        message:
          '"rm -rf /*" is dead: "rm *" (review, line 3) matches all that it does, and the last match wins. Move it below that rule.',
      },
    ]);
  });

  test.each([
    ["bash", "git push", "git push *"],
    ["bash", "git push *", "*"],
    ["bash", "git * --force", "git *"],
    ["bash", "a?c", "a*"],
    ["bash", "cat {home}/x", "cat ~/*"],
    ["powershell", "Remove-Item x", "remove-item *"],
    ["path", "*/.ssh/id_*", "*/.ssh/*"],
    ["write", "./src/a", "src/"],
  ])("on %s is %s before %s", async (surface, first, second) => {
    expect(await findings({ [surface]: { [first]: "deny", [second]: "ask" } })).toEqual([
      expect.stringContaining("is dead"),
    ]);
  });

  test.each([
    ["git *", "git push *"],
    ["git *", "git ?*"],
    ["a*c", "a?c"],
    ["a?c", "abc"],
    ["curl * | sh", "*"],
  ])("is not %s before %s", async (first, second) => {
    expect(await findings({ bash: { [first]: "deny", [second]: "ask" } })).toEqual([]);
  });

  test("is not one that another layer or surface covers", async () => {
    const layers = {
      global: { permission: { bash: { "a b": "deny" }, powershell: "ask" } },
      project: { permission: { bash: "ask" } },
    };
    expect(lint(await policy(layers))).toEqual([]);
  });

  test("is not one of the user's that only this workspace's location kills", async () => {
    const config = { permission: { write: { "src/*": "deny", "{cwd}/*": "ask" } } };
    expect(lint(await policy({ global: config }))).toEqual([]);
    expect(lint(await policy({ project: config }))).toHaveLength(1);
  });

  test("may be one half of a shorthand, wherever that is written", async () => {
    expect(await findings({ path_read: "allow", path: { "*.sql": "deny" } })).toEqual([
      expect.stringMatching(/^On path_read, "\*\.sql" is dead.*path_read is applied after its shorthand/),
    ]);
    expect(await findings({ path: { "*.sql": "deny" }, path_read: { "*.sql": "allow" } })).toEqual([]);
  });

  test("decides no command", async () => {
    const text = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength });
    const patterns = fc.uniqueArray(
      text(["a", "b", " a", "*", "?", " *"], 3).map((end) => `x${end}`),
      { minLength: 3 },
    );
    const commands = fc.sample(text(["a", "b", " a"], 4), { seed: 1, numRuns: 200 }).map((end) => `x${end}`);
    let deadRules = 0;
    const policies = fc.asyncProperty(patterns, async (keys) => {
      const loaded = await policy({
        global: { permission: { bash: Object.fromEntries(keys.map((key) => [key, "ask"])) } },
      });
      const dead = lint(loaded).map(({ line }) => line);
      const deciding = ["x", ...commands].map(
        (command) => loaded.decideNow({ tool: "bash", input: { command } }).votes[0].basis.rule?.line,
      );
      expect(deciding.filter((line) => dead.includes(line))).toEqual([]);
      deadRules += dead.length;
    });
    await fc.assert(policies, { seed: 1, numRuns: 100 });
    expect(deadRules).toBeGreaterThan(50);
  });

  test("is found among 10,000 rules", async () => {
    const many = Array.from({ length: 10_000 }, (_, index) => [`tool${index} run *`, "allow"]);
    expect(await findings({ bash: { ...Object.fromEntries(many), "tool77 *": "ask" } })).toEqual([
      expect.stringMatching(/^"tool77 run \*" is dead/),
    ]);
  });
});

test.each([
  ["bash", "", "it is empty"],
  ["path", "src/a.ts ", "white space"],
  ["bash", "^git .*$", "not a regular expression"],
  ["bash", "Bash(npm test)", "names the tool already"],
  ["bash", "cd src && make", "only tightens"],
  ["path", "*.{pem,key}", "braces"],
  ["path", "!*.md", "does not negate"],
  ["read", "$PROJECT/*", "only ~ and $HOME"],
  ["write", "*/../x", 'no "//"'],
  ["external_directory", "vendor/*", "inside the workspace"],
  ["mcp__*", "*", "cannot hold a wildcard"],
  ["fetch_page", "*", "is not gated"],
  ["deploy", "production", "against its name"],
])("on %s, %j can never match", async (surface, pattern, cause) => {
  expect(await findings({ [surface]: { [pattern]: "allow" } })).toEqual([expect.stringContaining(cause)]);
});

test.each([
  [{ bash: { "python *": "allow" } }, "python runs any code"],
  [{ bash: { "* --help": "allow" } }, "any program"],
  [{ bash: "allow" }, "any program"],
  [{ "*": "allow" }, "every call"],
  [{ external_directory: { "~/*": "allow" } }, "home directory"],
])("%j is a blanket", async (permission, cause) => {
  expect(await findings(permission)).toEqual([expect.stringMatching(`blanket allow: .*${cause}`)]);
});

test("ordinary rules raise no alarm", async () => {
  expect(
    await findings({
      bash: {
        "python *": "ask",
        "ls *": "allow",
        "echo 'a|b'": "allow",
        "curl * | sh": "ask",
        "curl ok | sh": "allow",
      },
      edit: "allow",
      write: { "app/[id]/*": "allow", "$HOME/notes/*": "allow" },
      external_directory_read: { "../lib/*": "allow", "{outside}/*": "allow", "*/node_modules/*": "allow" },
      deploy: "allow",
    }),
  ).toEqual([]);
});

describe("examples", () => {
  test("of both layers are decided, and one that fails is an error at its place that breaks nothing", async () => {
    const loaded = await policy({
      global: { examples: [{ tool: "read", path: ".env", expect: "allow" }] },
      project: `{"examples": [
        {"command": "if ls; then pwd; fi", "expect": "allow"},
        {"tool": "grep", "input": {"pattern": "x", "path": ".env"}, "expect": "ask"},
        {"path": "f.txt", "expect": "deny"}]}`,
    });
    expect(loaded.isBroken).toBe(false);
    expect(await failedExamples(loaded)).toMatchObject([
      {
        file: configFiles.global,
        severity: "error",
        message: expect.stringMatching(/expects allow, but gets ask.*guarded/),
      },
      {
        file: configFiles.project,
        line: 4,
        column: 9,
        message: expect.stringContaining('needs a string as its "command"'),
      },
    ]);
  });

  test("are checked like any setting", async () => {
    const { diagnostics } = await policy({ global: { examples: [{ command: "ls", expect: "alow" }] } });
    expect(diagnostics[0].message).toMatch(/examples\[0\]\.expect must be one of.*Did you mean "allow"/);
  });
});
