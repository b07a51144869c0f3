import { describe, expect, test } from "vitest";
import { explain } from "../../bindings/policy/explain.ts";
import { bash, createWorkspace } from "../support/workspace.ts";
import { decides, file, powershell, rules } from "./support.ts";

const workspace = createWorkspace();
const OPEN = rules({ "*": "allow" }, { yoloMode: true });
const decide = async (call, layers = OPEN) => (await workspace.policy(layers)).decide(call);

describe("custom tools", () => {
  const call = (tool) => ({ tool, input: {} });
  const permission = { deploy: { action: "deny" }, fetch: "allow", idle: "deny" };
  decides(workspace, rules(permission, { extraTools: ["deploy", "fetch", "other"] }), {
    allow: ["fetch", "idle", "constructor"].map(call),
    review: [call("other")],
    deny: [call("deploy")],
  });
});

describe("the declared inputs of a custom tool", () => {
  const declared = { from: "read", "edits.path": "write", run: "command" };
  const call = (input) => ({ tool: "custom", input, declared });
  const permission = { bash: { "rm *": "deny" }, path_write: { "docs/*": "deny" } };

  describe("are judged even if the tool is not gated", () => {
    decides(workspace, rules(permission), {
      allow: [{}, { from: null }, { from: "docs/guide.md", run: "git status" }, { other: ".env" }].map(call),
      review: [{ from: "out/data.txt" }, { run: "make" }].map(call),
      ask: [{ from: ["f.txt", "notes.txt"] }, { from: "~/.ssh/id_rsa" }, { edits: { path: "AGENTS.md" } }].map(call),
      deny: [
        { edits: [{ path: "a" }, null, { path: "docs/b" }] },
        { run: ["ls", "if true; then rm x; fi"] },
        { from: 5 },
        { from: [[".env"]] },
        { run: { text: "ls" } },
      ].map(call),
    });
  });

  describe("do not vouch for a gated tool", () => {
    decides(workspace, rules(permission, { gate: "all" }), { review: [call({ from: "f.txt" })] });
  });
});

describe("a call that its tool would not take is denied, with the cause", () => {
  test.each([
    [{ tool: "bash", input: {} }, 'bash needs a string as its "command"'],
    [bash(["rm", "x"]), 'bash needs a string as its "command"'],
    [{ tool: "bash" }, "bash needs an object as its input"],
    [{ tool: "read", input: null }, "read needs an object as its input"],
    [file("write", undefined), 'write needs a string as its "path"'],
    [file("grep", ".", { glob: 1 }), 'grep needs a string as its "glob"'],
    [file("read", "file://host/x"), "names no local file"],
    [file("read", "file:///%zz"), "names no local file"],
  ])("%j", async (call, cause) => {
    const decision = await decide(call);
    expect(decision.action).toBe("deny");
    expect(explain(decision)).toContain(cause);
  });
});

describe("limits", () => {
  const nested = (depth) => bash(`${"echo $(".repeat(depth)}ls${")".repeat(depth)}`);

  test.each([
    ["a long command", bash("x".repeat(2 ** 23 + 1)), "longer than 8388608"],
    ["a long path", file("read", "x".repeat(2 ** 23 + 1)), "longer than 8388608"],
    ["a long PowerShell script", powershell("x".repeat(2 ** 20 + 1)), "longer than 1048576"],
    ["a long quoted word", bash(`echo a'${"x".repeat(2 ** 20)}'`), "more than 1048576 characters"],
    ["many words", bash(`echo ${"x ".repeat(2 ** 17)}`), "more than 131072 words"],
    ["many substitutions", bash(`echo ${`"${"$(a)".repeat(9)}"\n`.repeat(3700)}`), "more than 32768 nested parts"],
    ["many open heredocs", bash(`cat ${"<<E ".repeat(65)}`), "more than 64 heredocs"],
    ["much work", bash("eval ".repeat(15) + "a ".repeat(40_000)), "too much work"],
    ["deep substitutions", nested(65), "more than 64 deep"],
    ["deep defaults", bash(`echo ${"${a:-".repeat(65)}${"}".repeat(65)}`), "more than 64 deep"],
    ["deep subshells", bash(`${"( ".repeat(500)}ls${" )".repeat(500)}`), "more than 64 deep"],
  ])("%s is denied with the cause, even in yoloMode, and the policy goes on working", async (_, call, cause) => {
    const policy = await workspace.policy(OPEN);
    const basis = { kind: "limit", cause: expect.stringContaining(cause) };
    expect(await policy.decide(call)).toMatchObject({ action: "deny", votes: [{ basis }] });
    expect((await policy.decide(bash("(ls)"))).action).toBe("allow");
  });

  test.each([
    ["a long comment", bash(`ls #${"x".repeat(2 ** 23 - 100)}\nrm x`)],
    ["many commands", bash(`${"ls;".repeat(20_000)}rm x`)],
    ["deep substitutions", bash(`${"echo $(".repeat(30)}rm x${")".repeat(30)}`)],
    ["a path with many names", file("read", `${"a/".repeat(500_000)}secret`)],
    ["a path that goes down and up", bash(`cat ${"a/".repeat(100_000)}${"../".repeat(100_000)}secret`)],
    ["a long PowerShell script", powershell(`Remove-Item '${"x".repeat(2 ** 20 - 100)}'`)],
  ])("%s within the limits hides no denial", async (_, call) => {
    const permission = {
      bash: { "rm *": "deny" },
      powershell: { "Remove-Item *": "deny" },
      path: { "*/secret": "deny" },
    };
    const { action, votes } = await decide(call, rules(permission));
    expect(action).toBe("deny");
    expect(votes.find((vote) => vote.action === "deny").basis.kind).toBe("rule");
  });

  test("a heredoc of 5 MB is ordinary, also inside a substitution", async () => {
    const heredoc = `cat <<'E'\n${"const a = 'some text';\n".repeat(220_000)}E\n`;
    for (const command of [heredoc, `echo "$(${heredoc})"`])
      expect((await decide(bash(command), {})).action).toBe("allow");
  });

  describe("braces past their bound are unresolved", () => {
    decides(workspace, {}, { allow: ["cat f{1..1024}"], review: ["cat f{1..1025}"] });
  });

  describe("variables that double are unresolved", () => {
    const doubled = (times) => `v=a; ${"v=$v$v; ".repeat(times)}cat $v`;
    decides(workspace, {}, { allow: [doubled(5)], review: [doubled(40)] });
  });

  test("a glob past its bound is unresolved", async () => {
    for (let index = 0; index < 5000; index++) workspace.put(`many/${index}`);
    expect(await workspace.actionOf("cat many/*")).toBe("allow");
    workspace.put("many/more");
    expect(await workspace.actionOf("cat many/*")).toBe("review");
    expect(await workspace.actionOf(`cat ${"many/x* ".repeat(9)}`)).toBe("allow");
    expect(await workspace.actionOf(`cat ${"many/x* ".repeat(10)}`)).toBe("review");
  });
});
