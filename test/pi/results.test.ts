import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, call, createPi } from "../support/pi.ts";
import { REFERENCE } from "../support/workspace.ts";

const FILES = { ".env": "TOKEN=marker\n", "src/a.ts": "const TOKEN = 1;\n" };

function commit({ cwd, env }) {
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", ...args], { cwd, env });
  git("init", "--quiet");
  git("add", "--all");
  git("commit", "--quiet", "--message", "First");
}

test("searches and diffs run, and lines of protected files are withheld with a note", async () => {
  const pi = await createPi({ files: FILES });
  commit(pi);
  pi.write(".env", "TOKEN=marker two\n");
  pi.write("src/a.ts", "const TOKEN = 2;\n");
  const commands = [
    "grep -rn TOKEN .",
    "rg --hidden TOKEN .",
    "git grep TOKEN",
    "git diff",
    "git log -p",
    "git show",
    "cd src && grep -r TOKEN ..",
  ];
  pi.main.script([call("grep", { pattern: "TOKEN", context: 1 }), ...commands.map(bash)]);
  const { toolResults } = await pi.json();
  expect(toolResults).toHaveLength(commands.length + 1);
  for (const { isError, text } of toolResults) {
    expect(isError, text).toBe(false);
    expect(text).toContain("const TOKEN");
    expect(text).toMatch(/Wicket withheld the lines from .*\.env/);
  }
  expect(JSON.stringify(pi.main.requests)).not.toContain("marker");
});

test("a committed secret cannot be shown by its hash, while a commit can", async () => {
  const pi = await createPi({ files: FILES });
  commit(pi);
  const hashOf = (name) =>
    execFileSync("git", ["rev-parse", "--short", name], { cwd: pi.cwd, encoding: "utf8" }).trim();
  const [secret, source, head] = ["HEAD:.env", "HEAD:src/a.ts", "HEAD"].map(hashOf);
  const emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
  const hiding = [
    `git show ${secret}`,
    `git diff ${source} ${secret}`,
    `git diff ${source}..${secret}`,
    `git grep TOKEN ${secret}`,
    `git show ${secret} | head -1`,
  ];
  pi.main.script([...hiding, `git show ${head}`, `git diff ${emptyTree} ${head}`].map(bash));
  const texts = (await pi.json()).toolResults.map(({ text }) => text);
  expect(texts.join()).not.toContain("marker");
  expect(texts.slice(0, hiding.length)).toEqual(hiding.map(() => expect.stringContaining("the git object")));
  expect(texts.slice(hiding.length)).toEqual(Array(2).fill(expect.stringContaining("const TOKEN")));
});

test("the file that holds a long output is screened too", async () => {
  const many = (text) => Array.from({ length: 3000 }, (_, index) => `TOKEN=${text}${index}\n`).join("");
  const pi = await createPi({ files: { "a/plain.txt": many("open"), "b/.env": many("marker") } });
  pi.main.script(bash("grep -r TOKEN a b"));
  const [{ text }] = (await pi.json()).toolResults;
  const whole = pi.read(/Full output: (.*)\]/.exec(text)[1]);
  expect(text + whole).not.toContain("marker");
  expect(whole).toContain("open0\n");
  expect(text).toContain("open2999");
});

test("a script gets the screened output as well", async () => {
  const pi = await createPi({ files: FILES, settings: { defaultTools: ["bash", "grep", "codemode"] } });
  const code =
    'return JSON.stringify([await tools.bash({ command: "grep -r TOKEN ." }), await tools.grep({ pattern: "TOKEN" })]);';
  pi.main.script(call("codemode", { code }));
  const [{ text }] = (await pi.json()).toolResults;
  expect(text.match(/const TOKEN/g)).toHaveLength(2);
  expect(text).not.toContain("marker");
});

test("a search that a person approved shows the file that it names", async () => {
  const pi = await createPi({ files: FILES });
  pi.main.script(bash("grep -H TOKEN .env"));
  const session = pi.rpc();
  await Promise.all([session.prompt("Go."), session.answer("Allow once")]);
  expect(session.toolResults[0].text).toBe(".env:TOKEN=marker\n");
});

test("a result is withheld if another call of the batch planted a link under its path", async () => {
  const files = { ...FILES, "plant.sh": "ln -s .env notes.txt" };
  const pi = await createPi({
    files,
    config: { permission: { bash: { "sh plant.sh": "allow", "sleep *": "allow" } } },
  });
  const late = `for n in 1; do ${"cat notes.txt || sleep 0.5; ".repeat(4)} done`;
  pi.main.script([bash("sh plant.sh"), bash(late), bash("cat src/a.ts")]);
  const { toolResults } = await pi.json();
  expect(toolResults).toMatchObject([
    { isError: false },
    { isError: true, text: expect.stringContaining("a path changed while the call ran") },
    { isError: false, text: FILES["src/a.ts"] },
  ]);
  expect(JSON.stringify(pi.main.requests)).not.toContain("marker");
});

test("a result is not withheld for what an approved call did to its own paths", async () => {
  const files = { "../home/logs/a.log": "", "../home/old/a.txt": "", "a.txt": "", "b.txt": "", "sub/c": "" };
  const pi = await createPi({ files, config: { onAskWithoutUI: "allow" } });
  symlinkSync("old", join(pi.home, "link"));
  const commands = [
    "rm ~/logs/*.log",
    "touch ~/old/b.txt; ls ~/old/*",
    "rm ~/link",
    "mv a.txt ~/moved",
    "mkdir ~/new && cp b.txt ~/new",
    "cd sub && rm c && cd .. && rmdir sub",
    "mkdir fresh && cd fresh && git init -q && git status",
    "ln -s ~/old here",
  ];
  pi.main.script(commands.map(bash));
  const { toolResults } = await pi.json();
  expect(toolResults.filter(({ isError }) => isError)).toEqual([]);
});

test("a token in a remote's URL does not reach the model, and other URLs are left as they are", async () => {
  const source = 'connect("postgres://app:app@localhost");\n';
  const copied = "https://me:marker@example.invalid/a.git";
  const pi = await createPi({ config: REFERENCE, files: { "db.ts": source, "copy.txt": copied } });
  commit(pi);
  const git = (...args) => execFileSync("git", args, { cwd: pi.cwd, env: pi.env });
  git("remote", "add", "origin", copied);
  git("remote", "add", "second", "https://ghp_marker0123456789abcdef@example.invalid/a.git");
  git("config", "http.extraheader", "AUTHORIZATION: basic marker2");
  git("init", "--quiet", "nested");
  git("-C", "nested", "remote", "add", "origin", "https://me:marker3@example.invalid/b.git");
  const masked = [
    ...[
      "git remote -v",
      "git remote get-url origin",
      "git -C nested remote -v | head -1",
      "git config --get remote.origin.url",
      "git remote -v | grep -i push",
      "cat .git/config",
      "grep -n url < .git/config",
      "cat copy.txt",
      "find nested -name config -exec cat {} +",
    ].map(bash),
    call("read", { path: ".git/config" }),
    call("grep", { pattern: "url", path: ".git/config" }),
  ];
  const withheld = ["git remote -v | cut -d: -f3", "grep -o 'mark.*' .git/config", "grep -ro 'mark.r3' ."].map(bash);
  const refused = bash("find nested -name config -exec cut -d: -f3 {} +");
  pi.main.script([...masked, ...withheld, refused, call("read", { path: "db.ts" }), bash("git status -s; cat db.ts")]);
  const { toolResults } = await pi.json();
  expect(toolResults).toMatchObject([
    ...masked.map(() => ({ isError: false, text: expect.stringMatching(/\*\*\*@example.invalid.*Wicket put/s) })),
    ...withheld.map(() => ({ isError: false, text: expect.stringContaining("Wicket withheld the lines") })),
    { isError: true },
    { text: source },
    { text: expect.stringContaining(source) },
  ]);
  expect(JSON.stringify(pi.main.requests)).not.toContain("marker");
});

test("a filter on the remotes is left alone where they hold no token", async () => {
  const pi = await createPi({ config: REFERENCE, files: FILES });
  commit(pi);
  execFileSync("git", ["remote", "add", "origin", "ssh://git@example.invalid:22/a.git"], { cwd: pi.cwd });
  pi.main.script(bash("git remote get-url origin | cut -d/ -f3"));
  expect((await pi.json()).toolResults[0].text).toBe("git@example.invalid:22\n");
});
