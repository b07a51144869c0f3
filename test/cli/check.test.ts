import { existsSync, mkdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ROOT } from "../support/setup.mjs";
import { createCommandLine } from "../support/system-node.ts";

const { wicket, configure, configFiles, cwd, outside, put, link } = createCommandLine();
const RULES = { permission: { bash: { "make *": "allow", "git push *": "ask", "rm *": "deny" } } };

describe("wicket check", () => {
  test.each([
    ["make", "allow", 0],
    ["cargo build", "review", 1],
    ["git push", "ask", 1],
    ["for f in a b; do rm $f; done", "deny", 1],
    ["", "allow", 0],
  ])("%j is %s, with status %i", (command, action, status) => {
    configure({ global: RULES });
    const result = wicket(["check", command]);
    expect(result).toMatchObject({ status, stderr: "" });
    expect(result.stdout.split("\n")[0]).toBe(action);
  });

  test("shows each command and path with what decided it, and runs nothing", () => {
    configure({ global: RULES });
    const { stdout } = wicket(["check", "cat notes.txt; git push; ls > made"]);
    expect(stdout).toMatch(/allow +cat notes\.txt\n +read-only profile "cat"/);
    expect(stdout).toMatch(/ask +read \S+notes\.txt\n +guarded: it may hold secrets/);
    expect(stdout).toMatch(/ask +git push\n +bash rule "git push \*" \(global config\.json:5\)/);
    expect(stdout).toContain(`not read-only (redirect-write:${cwd}/made)`);
    expect(existsSync(join(cwd, "made"))).toBe(false);
  });

  test.each(["jiti/a.mjs", "node-compile-cache/v24/a"])("guards the compiled code that Pi runs: %s", (name) => {
    configure({ global: { permission: { "*": "allow" } } });
    const { stdout } = wicket(["check", "--tool", "write", join(outside, name)], { env: { TMPDIR: outside } });
    expect(stdout).toMatch(/^ask\n.*guarded: it controls Pi/s);
  });

  test("--json gives the action, the reason and the votes", () => {
    expect(JSON.parse(wicket(["check", "--json", "rg --pre x y"]).stdout)).toMatchObject({
      action: "review",
      reason: expect.stringContaining("not read-only"),
      readOnlyCancel: "unsafe-option:--pre",
      votes: expect.arrayContaining([expect.objectContaining({ object: "command", subject: "rg --pre x y" })]),
    });
  });

  test.each([
    [["read", "f.txt"], "allow"],
    [["ls"], "allow"],
    [["write", "new.txt"], "review"],
    [["grep", '{"pattern": "x", "glob": "*.env"}'], "ask"],
    [["powershell", "dir"], "review"],
    [["fetch", '{"url": "x"}'], "allow"],
  ])("--tool %j is %s", (args, action) => {
    expect(wicket(["check", "--tool", ...args]).stdout.split("\n")[0]).toBe(action);
  });

  test("a mistyped tool is pointed out", () => {
    expect(wicket(["check", "--tool", "Bash", '{"command": "ls"}']).stderr).toContain('Did you mean "bash"?');
  });

  test("a command cannot drive the terminal", () => {
    const { stdout } = wicket(["check", "make '\x1b]0;x\x07' ./\u009b2J\u202e"]);
    expect(stdout).toContain("\\u{1b}]0;x\\u{7}");
    expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{C}/u);
  });
});

describe("config files", () => {
  test("the project's is loaded only with --trust-project", () => {
    configure({ project: RULES });
    expect(wicket(["check", "make"])).toMatchObject({ status: 1, stderr: expect.stringContaining("--trust-project") });
    expect(wicket(["check", "--trust-project", "make"])).toMatchObject({ status: 0, stderr: "" });
  });

  test("the user's is found through PI_CODING_AGENT_DIR", () => {
    put("{outside}/extensions/pi-permission-guardian/config.json", RULES);
    expect(wicket(["check", "make"], { env: { PI_CODING_AGENT_DIR: outside } }).status).toBe(0);
  });

  test.each([
    ["not UTF-8", (file) => put(file, Buffer.from("\ufeff{}", "utf16le")), "save it as UTF-8"],
    ["a folder", (file) => mkdirSync(file, { recursive: true }), "not a file"],
    ["a link to nowhere", (file) => link(file, "gone"), "cannot be read"],
    ["over 16 MiB", (file) => [put(file, "{}"), truncateSync(file, 2 ** 24 + 1)], "larger than 16 MiB"],
  ])("one that is %s is named, and calls go to a person", (_, make, cause) => {
    make(configFiles.global);
    const { stdout, stderr } = wicket(["check", "--tool", "read", "f.txt"]);
    expect(stdout).toMatch(/^ask\n/);
    expect(stderr).toContain(`${configFiles.global}:1:1: error: `);
    expect(stderr).toContain(cause);
  });
});

describe("the command line", () => {
  test.each([
    [[], "Name a command"],
    [["chekc"], 'Did you mean "check"?'],
    [["check"], "Give a command"],
    [["check", "git", "status"], "as one argument"],
    [["check", "--jsno", "ls"], "--jsno"],
    [["check", "--batch", "ls"], "takes no such arguments"],
    [["check", "--tool", "read"], 'read needs a string as its "path"'],
    [["check", "--tool", "fetch", "url"], "not JSON"],
    [["check", "--tool", "fetch", "[]"], "must be a JSON object"],
    [["init", "here"], "takes no such arguments"],
  ])("%j is a wrong call", (args, cause) => {
    expect(wicket(args)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  });

  test.each(["--help", "-h", "help"])("%s shows the usage", (flag) => {
    expect(wicket([flag])).toEqual({ status: 0, stdout: expect.stringContaining("wicket check COMMAND"), stderr: "" });
  });

  test("--version is the package's", () => {
    const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    expect(wicket(["--version"])).toEqual({ status: 0, stdout: `${version}\n`, stderr: "" });
  });
});
