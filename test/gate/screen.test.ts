// The searches here really run, in a throwaway workspace whose protected files hold a marker.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createGrepTool } from "@earendil-works/pi-coding-agent";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { Screen } from "../../bindings/gate/screen/screen.ts";
import { disk } from "../../bindings/host/disk.ts";
import { Batch } from "../../bindings/pi/batch.ts";
import { Results } from "../../bindings/pi/results.ts";
import { Policy } from "../../bindings/policy/policy.ts";
import { layOut, SHOWS_SECRET } from "../oracle/world.ts";
import { bash, engine, folderForSuite } from "../support/workspace.ts";

describe.skipIf(process.platform === "win32")("the screen", async () => {
  const root = folderForSuite();
  const { cwd, home, env } = layOut(root);
  const load = (settings = {}) => {
    const global = { permission: { path: { [`${cwd}/private/*`]: "deny" } }, ...settings };
    return Policy.load(engine, { global }, { cwd, home, platform: process.platform, disk });
  };
  const policy = await load();
  const run = (command) =>
    spawnSync("bash", ["-c", command], { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] }).stdout;

  async function screenFor(command, by = policy) {
    const decision = await by.decide(bash(command));
    return Screen.for(bash(command), by, decision);
  }

  test("a search may have as many operands as a command may", async () => {
    const screen = await screenFor(`grep -r alpha ${". ".repeat(131_000)}`);
    expect(screen.filter("./private/a.txt:alpha")).toBe("");
  });

  test.for([
    "grep -r alpha .",
    "grep -R alpha .",
    "grep -rn -C1 beta src odd docs private/..",
    "grep -r -A2 alpha",
    "grep -rbT --color=always -B1 beta .",
    "grep -r alpha . | sort | grep -n . | grep -n .",
    `cd src && grep -r alpha . ../odd "$PWD"`,
    "rg -uu alpha",
    "rg -L -C1 --color=always beta",
    "rg --vimgrep -U 'alpha.*\\n.*'",
    "git grep -n -C1 beta",
    "git grep -A1 --color=always alpha v1",
    "git grep alpha v1:private v1:src",
    "git grep alpha $(git rev-list --all)",
    "git -C src grep alpha v1 -- ..",
    "git diff",
    "git diff --color=always --cached",
    "git -c diff.noprefix=true -c core.quotepath=off diff",
    "git -C src diff v1",
    "git log -p --oneline",
    "git -C odd log -p --author --no-index --author Test",
    "git log -c --stat -p",
    "git show",
    "git show --binary v1",
    "git stash show --",
    "printf README.md:; grep -r alpha certs docs",
    "cat package.json; rg -uu --sort path alpha",
    "printf README.md:; grep -rs alpha certs docs certs{1..200} docs{1..200}",
    "printf +; git diff",
    "printf x; git grep alpha v1",
  ])("withholds protected lines and keeps the others: %s", async (command) => {
    const output = run(command);
    await policy.decide(bash(command));
    const screen = Screen.for(bash(command), policy);
    const kept = screen.filter(output);
    // One name ends in that of a protected file, which counts where lines may be joined.
    const ordinary = (text) => text.split("\n").filter((line) => /^(?!.*files0).*(?:alpha.* one |gamma 3)/.test(line));
    expect(output).toMatch(SHOWS_SECRET);
    expect(kept).not.toMatch(SHOWS_SECRET);
    expect(ordinary(kept)).toEqual(ordinary(output));
    expect(ordinary(kept)).not.toEqual([]);
  });

  describe("where a name holds a new line", () => {
    const HIDDEN = ["a\nb", "\nc\n\nd e\n", "f\nREADME.md"];
    beforeAll(() => {
      mkdirSync(join(cwd, "links/d\ne"), { recursive: true });
      writeFileSync(join(cwd, "links/plain"), "omega shown\n");
      for (const name of HIDDEN) writeFileSync(join(cwd, "private", name), "omega hidden\n");
      for (const name of ["plain:1\nREADME.md", "d\ne/f\ng"])
        symlinkSync(join(cwd, "private/a\nb"), join(cwd, "links", name));
      return () =>
        ["links", ...HIDDEN.map((name) => `private/${name}`)].map((path) =>
          rmSync(join(cwd, path), { recursive: true }),
        );
    });

    test.for([
      "grep -r omega .",
      "rg omega | head -n 20",
      "grep -r omega . | grep omega",
      "grep -rn omega . | grep omega | grep -n .",
      "rg omega | sort",
      "grep -r omega . | grep -e README -e shown",
      "grep -r omega links; printf x; grep -r omega . | grep hidden | tail -n 1",
      "grep -r omega links; printf x; grep -r omega . | grep ^:",
      "grep -r omega links; printf x; grep -r --include='a?b' omega .",
      "grep -r omega links; printf ./private/plan.txt:; grep -r --include='a?b' omega",
      "sh -c 'grep -r omega . | grep -e README -e shown'",
      "grep -R omega links",
      "grep -Rn omega links | grep omega | grep -n .",
      "cd links && rg -L omega | sort",
      "printf x; grep -R omega links",
    ])("withholds the line with its last part: %s", async (command) => {
      const output = run(command);
      const kept = (await screenFor(command)).filter(output);
      expect(output).toContain("omega hidden");
      expect(kept).not.toContain("omega hidden");
      expect(kept).toContain("omega shown");
    });
  });

  describe("where git's settings hold a credential", () => {
    const OWN = "https://me:app@example.invalid/a.git";
    const OTHERS = 'connect("postgres://app:app@localhost");\n\turl = https://you:sample@example.invalid/b.git\n';
    beforeAll(() => {
      run(`git remote add keyed ${OWN}; git worktree add --detach ../second`);
      writeFileSync(join(cwd, "db.txt"), OTHERS);
      return () => run("git remote remove keyed; git worktree remove --force ../second; rm db.txt");
    });

    test.for([{ tool: "read", input: { path: "db.txt" } }, bash("cat db.txt"), bash("cd src && head ../db.txt")])(
      "an ordinary file stays exact, and no git is needed to tell: %j",
      (call) => {
        vi.stubEnv("PATH", "");
        onTestFinished(() => void vi.unstubAllEnvs());
        expect(Screen.for(call, policy, undefined, OTHERS)).toBeUndefined();
        expect(Screen.for(call, policy, undefined, OWN).filter(OWN)).toBe("https://me:***@example.invalid/a.git");
      },
    );

    test("a database's URL stays exact beside the remotes", async () => {
      const command = "git remote -v; head -n 1 db.txt";
      const kept = (await screenFor(command)).filter(run(command));
      expect(kept).toContain("https://me:***@example.invalid");
      expect(kept).toContain("postgres://app:app@localhost");
    });

    test.for([
      "git config --local user.name | tr a b",
      "git remote rename a b | tr a b",
      "git var GIT_EDITOR | tr a b",
    ])("a filter is left alone if no URL reaches it: %s", async (command) => {
      expect(await screenFor(command)).toBeUndefined();
    });

    test.for([".", "src", "../second"])("a filter that cuts the remotes gives nothing in %s", async (folder) => {
      const command = `git -C ${folder} remote -v | cut -d: -f3`;
      expect(run(command)).toContain("app@");
      expect((await screenFor(command)).filter(run(command))).toBe("");
    });

    test("one in an included file counts too", async () => {
      run(`git init -q ../other && cd ../other && git remote add origin https://example.invalid/c.git
        git config include.path '../more keys' && git config -f 'more keys' url.https://me:hidden@example.invalid/.insteadOf https://example.invalid/`);
      const command = "git -C ../other remote -v | cut -d: -f3";
      expect(run(command)).toContain("hidden");
      expect((await screenFor(command)).filter(run(command))).toBe("");
    });
  });

  test("asking git about a hash runs no program that the repository's config names", async () => {
    const mark = join(root, "fetched");
    run(`git init -q ../partial && cd ../partial && git remote add origin ../absent
      git config remote.origin.promisor true && git config remote.origin.uploadpack 'touch ${mark}; false'`);
    const command = `git -C ../partial show ${"a".repeat(40)}`;
    Screen.for(bash(command), policy);
    expect(existsSync(mark)).toBe(false);
    run(command);
    expect(existsSync(mark)).toBe(true);
  });

  test("a policy that was loaded while the call ran screens its result, grammar and all", async () => {
    const request = bash("if true; then grep -r alpha .; fi");
    const batch = new Batch();
    batch.add({ request, decision: await policy.decide(request) });
    const reloaded = await load();
    expect(reloaded.decideNow(request)).toBeUndefined();
    const content = [{ type: "text", text: "./private/plan.txt:alpha\nshown" }];
    const results = new Results({ policy: { current: reloaded }, runtime: {} }, batch);
    const result = await results.check({ toolName: "bash", input: request.input, content });
    expect(result.content[0].text).toMatch(/^shown\n\n\[Wicket withheld the lines/);
  });

  test("withholds the line that git diff --check quotes", async () => {
    const kept = (await screenFor("git diff --check")).filter(run("git diff --check"));
    expect(kept).not.toMatch(SHOWS_SECRET);
    expect(kept).toContain("README.md:2: trailing whitespace.\n+beta 7");
  });

  test.for([{}, { context: 1 }, { path: "odd", context: 2 }, { path: "src" }])(
    "reads Pi's grep tool: %j",
    async (given) => {
      const input = { pattern: "beta", limit: 1000, ...given };
      const [{ text }] = (await createGrepTool(cwd).execute("id", input)).content;
      const kept = Screen.for({ tool: "grep", input }, policy).filter(text);
      expect(text).toMatch(SHOWS_SECRET);
      expect(kept).not.toMatch(SHOWS_SECRET);
      expect(kept).toContain(":2: beta 7");
    },
  );

  test("counts the lines by file, and names the files in its note", async () => {
    const screen = await screenFor("grep -r QZ src");
    expect(screen.filter(run("grep -r QZ src"))).toBe("");
    expect(Object.fromEntries(screen.withheld)).toEqual({ "src/.env": 3, "src/.envrc": 3 });
    expect(screen.note).toMatch(/withheld the lines from src\/\.env(rc)?, src\/\.env/);
  });

  test("leaves text that only mentions a protected name", async () => {
    const text =
      "src/main.ts:3:process.env: x\nsrc/main.ts-4-api.key: 1\nREADME.md:.env: copy it\n  item.key: 1\napi.key=1";
    expect((await screenFor("rg -C1 x")).filter(text)).toBe(text);
  });

  test.for(["cat f.txt", "grep -n key f.txt", "cat f.txt | rg key", "grep -rl key ."])(
    "has nothing to do for %s",
    async (command) => {
      expect(await screenFor(command)).toBeUndefined();
    },
  );

  test("withholds the start of a text that was cut, until a header says whose it is", async () => {
    const rest = "diff --git a/f.txt b/f.txt\n+kept";
    expect((await screenFor("git diff")).filter(`ut\n+hidden\n${rest}`, true)).toBe(rest);
    expect((await screenFor("rg x")).filter("nv:hidden\nf.txt:kept", true)).toBe("f.txt:kept");
  });

  test.for([
    ["git diff", "diff --git a/.env b/.env\n+A=warning: LF will be replaced\nwarning: again\nhidden"],
    ["git diff", "diff --git a/.ewarning: LF will be replaced\nnv b/.env\n+hidden"],
    ["rg x", "src/.env:A=rg: docs: Permission denied\nhidden"],
    ["rg x", "f.txt: src/.envrc:hidden\nPermission denied"],
  ])("is not misled by a message in the middle of a line: %s, %j", async ([command, text]) => {
    expect((await screenFor(command)).filter(text)).not.toContain("hidden");
  });

  test("shows what a person approved by name, and no more", async () => {
    const command = "grep -r alpha src/.env src certs";
    const kept = (await screenFor(command)).filter(run(command));
    expect(kept.split("\n").filter((line) => SHOWS_SECRET.test(line))).toEqual(
      Array(2).fill(expect.stringMatching(/^src\/\.env:/)),
    );
  });

  test("under yoloMode withholds only what is denied", async () => {
    const screen = Screen.for(bash("grep -r alpha ."), await load({ yoloMode: true }));
    screen.filter(run("grep -r alpha ."));
    expect([...screen.withheld.keys()].sort()).toEqual(["./private/deep/notes.md", "./private/plan.txt"]);
  });
});
