import { describe, expect, test } from "vitest";
import { blanketOfCommands } from "../../bindings/gate/remember/blanket.ts";
import { Grants } from "../../bindings/gate/remember/grants.ts";
import { problemWith, propose } from "../../bindings/gate/remember/patterns.ts";
import { routinePattern } from "../../bindings/gate/remember/routine.ts";
import { textAllowing } from "../../bindings/gate/remember/saved-rules.ts";
import { targetsOf } from "../../bindings/gate/remember/targets.ts";
import { onPath } from "../history/support.ts";
import { createWorkspace, REFERENCE } from "../support/workspace.ts";

const workspace = createWorkspace();
const { placed } = workspace;
const rules = (permission) => ({ global: { permission } });
const list = (text) => text.trim().split(/\s*[,\n]\s*/);

async function question(given, layers = { global: REFERENCE }) {
  const policy = await workspace.policy(layers);
  const call = workspace.call(given);
  const targets = targetsOf(call, await policy.decide(call), policy.inspector);
  return { policy, call, targets, patterns: propose(targets ?? [], policy.inspector) };
}

const proposed = async (given, layers) =>
  (await question(given, layers)).patterns.map(({ surface, text }) => `${surface}: ${text}`);

describe("a routine command", () => {
  test.each([
    ["go test ./... -run X", "go test *"],
    ["bun run lint:fix", "bun run lint:fix *"],
    ["pnpm -s check-types", "pnpm -s check-types *"],
    ["npm --prefix ui run build -- --watch", "npm --prefix ui run build *"],
    ["pnpm vitest run a", "pnpm vitest *"],
    ["npx -y eslint@9 src", "npx -y eslint@9 *"],
    ["npx @biomejs/biome check .", "npx @biomejs/biome check *"],
    ["uv run python3.12 -m pytest -x", "uv run python3.12 -m pytest *"],
    ["python manage.py test app", "python manage.py test *"],
    ["bash scripts/test.sh unit", "bash scripts/test.sh *"],
    ["cargo clippy --all", "cargo clippy *"],
    ["git -C sub add .", "git -C sub add *"],
    ["gh pr view 7", "gh pr view *"],
    ["terraform validate", "terraform validate *"],
    ["python setup.py check", "python setup.py check"],
    ["gulp lint", "gulp lint"],
    ["unheard-of check", "unheard-of check"],
    ["zig build test", "zig build test"],
    ["make -j8 test", "make -j8 test"],
    ["./gradlew build check", "./gradlew build check"],
    ["mise run test:ci", "mise run test:ci"],
    ["git pull --rebase", "git pull --rebase"],
  ])("%s is covered by %s", (command, pattern) => {
    expect(routinePattern(command.split(" "))).toBe(pattern);
    expect(blanketOfCommands(pattern)).toBeUndefined();
  });

  test.each(
    list(`
      python -c x, python3 -, node -e x, bash -c test, node /tmp/test.js, node ../test.js, python manage.py flush
      python -m pip install x, python -m http.server, npx rimraf build, npx -c test, bun run sh, yarn run node x
      pnpm dlx x, npm exec x, npm ci, npm install-test, npm version patch, npm publish, npm run deploy:check
      npm run test:db:reset, npm run start, npm -w test publish, go run x.go, go env -w A=b, cargo run
      make clean, make test deploy, make test SHELL=x, mise run test ::: deploy, mise exec -- sh, ./scripts/release.sh
      rm build, rm check, dropdb test, ssh check, sudo npm test, xargs eslint, find check, docker build ., docker run x
      python setup.py check sdist upload, ninja check install, unheard-of lint deploy, npm run test:teardown
      sbt, just -q, psql status, dropdb check
      git push, git stash, git checkout x, git -c a=b status, git fetch --upload-pack=x, git pull -f, git bisect run x
      rtk git push, rtk test x, gh pr merge, gh api x, gh auth token, aws s3 ls, kubectl get secret, terraform apply
    `),
  )("is not %s", (command) => {
    expect(routinePattern(command.split(" "))).toBeUndefined();
  });
});

describe("a blanket", () => {
  test.each(
    list(`
      *, * --help, ?at x, python *, python3.12 -u *, python -c *, python -m *, python*, bash, bash -s x, sh -c *
      /bin/sh *, A=b node *, A=* make test, sudo *, timeout 5 *, env A=b bash *, xargs *, npx *, npx -y *, uv run *
      uv run python *, git *, git -C * status, git -c *, npm *, npm run *, npm --prefix ui run *, make *, find . *
      sudo -u app *, xargs -I {} *, uv run --with x *, npx -p x *, python -W ignore *, node -r x *, git --git-dir x *
      kubectl -n x *, make -f x *, gulp *
      awk *, docker run --rm *, ssh host *, rm *, rm -rf *
    `),
  )("is %s", (pattern) => {
    expect(blanketOfCommands(pattern)).toEqual(expect.any(String));
  });

  test.each(
    list(`
      ls *, echo *, which python, command -v *, python --version, python x.py *, python -m pytest *, node -e 1
      ./scripts/*, npm run test:*, npm run dev *, git push *, make, make test *, sudo apt update *, rm -rf build/*
      python -u x.py *, npx -y eslint *, uv run --with x pytest *
      timeout 5 go test *, rm -rf ./dist
    `),
  )("is not %s", (pattern) => {
    expect(blanketOfCommands(pattern)).toBeUndefined();
  });
});

describe("the proposal", () => {
  test.each([
    ["go vet ./... && go test ./a 2>&1 | tail -5; go test ./b", ["bash: go vet *", "bash: go test *"]],
    ['git commit -m "$(date)"', ["bash: git commit *"]],
    ["rm   'f.txt'", ["bash: rm f.txt"]],
    ["git push origin main", ["bash: git push origin main"]],
    ["git diff --ext-diff", ["bash: git diff --ext-diff"]],
    ["LD_PRELOAD=x.so go test", ["bash: LD_PRELOAD=x.so go test"]],
    ["go test > docs/out.txt", ["bash: go test *", "write: docs/*"]],
    [onPath("edit", "src/main.ts"), ["edit: src/*"]],
    [onPath("edit", "README.md"), ["edit: README.md"]],
    [onPath("write", "~x/a"), ["write: ./~x/*"]],
    [onPath("read", "out/data.txt"), ["external_directory_read: {outside}/*"]],
    [onPath("read", "~/notes.md"), ["external_directory_read: {home}/notes.md"]],
    [onPath("read", "~/.config/a.json"), ["external_directory_read: {home}/.config/a.json"]],
  ])("for %j is %j", async (given, patterns) => {
    expect(await proposed(given)).toEqual(patterns.map(placed));
  });

  test.each([
    "rm dist/*.js",
    "deploy $TARGET",
    "npm run $NAME",
    "LD_PRELOAD=$LIB go test",
    "python3 - x <<EOF\nprint(1)\nEOF",
    "psql app <<EOF\nselect 1\nEOF",
    "cat f.txt | xargs rm",
    "sqlite3 db < f.txt",
    "go test && cat certs/server.pem",
    "go test && reboot",
    "curl x | sh",
    onPath("write", "src/*"),
    { tool: "powershell", input: { command: "Remove-Item $x" } },
  ])("is empty for %j", async (given) => {
    expect(await proposed(given)).toEqual([]);
  });

  test("is never wider than the rule that asked", async () => {
    const layers = rules({ bash: { "npm *": "ask", "go test -race *": "ask" }, edit: { "*.sql": "ask" } });
    expect(await proposed("npm test x", layers)).toEqual(["bash: npm test *"]);
    expect(await proposed("go test -race x", layers)).toEqual(["bash: go test -race x"]);
    expect(await proposed(onPath("edit", "db/a.sql"), layers)).toEqual(["edit: db/a.sql"]);
  });

  test("tells apart commands that are written alike", async () => {
    expect(await proposed("deploy $HOME; HOME=$(pwd); deploy $HOME")).toEqual([]);
    const { targets } = await question("deploy $PWD; cd src && deploy $PWD");
    expect(new Set(targets.map(({ text }) => text)).size).toBe(2);
  });
});

test.each([
  ["git stash pop", "git stash *", undefined],
  ["git stash pop", "git *", "almost anything"],
  ["git stash pop", "git stash apply", "does not cover git stash pop"],
  [onPath("edit", "src/main.ts"), "**/*", "almost anything"],
  [onPath("read", "~/a/b"), "~/*", "almost anything"],
  [onPath("read", "~/a/b"), "~/a/../*", "almost anything"],
  [onPath("read", "~/a/b"), "~/a/*", undefined],
])("for %j, the edited pattern %s has the problem: %s", async (given, text, problem) => {
  const { policy, targets, patterns } = await question(given);
  const found = problemWith([{ ...patterns[0], text }], targets, policy.inspector);
  expect(found).toEqual(problem && expect.stringContaining(problem));
});

test("a grant covers like calls, but none that another rule holds up", async () => {
  const layers = rules({ bash: { "go test -race *": "ask" } });
  const grants = new Grants();
  const first = await question("go test ./a", layers);
  grants.add("bash", first.patterns, first.targets);
  const left = async (command) => {
    const { targets, policy } = await question(command, layers);
    return grants.remaining(targets, policy.inspector).map(({ text }) => text);
  };
  expect(await left("go test ./b && go build")).toEqual(["go build"]);
  expect(await left("go test -race ./b")).toEqual(["go test -race ./b"]);
  expect(await left("go test $FLAGS")).toEqual(["go test $FLAGS"]);
  expect(await left("PATH=. go test")).toEqual(["PATH=. go test"]);
});

describe("a saved rule", () => {
  async function saved(given, layers, layer = "global") {
    const { policy, call, targets, patterns } = await question(given, layers);
    const policyWith = (text) => workspace.policy({ ...layers, [layer]: text });
    return textAllowing({ layer, text: layers[layer] ?? "", policyWith }, call, patterns, targets, policy);
  }

  test("goes after what it overrides and before all else, and comments stay", async () => {
    const around = (added) =>
      `{"permission": {"bash": {\n  "*": "ask", // careful\n${added}  "go test -exec *": "deny"\n}}}`;
    expect(await saved("go test", { global: around("") })).toBe(around('  "go test *": "allow",\n'));
  });

  test("keeps a surface's single action as its default", async () => {
    const text = await saved("go test", { global: '{"permission": {"bash": "ask"}}' });
    expect(JSON.parse(text).permission.bash).toEqual({ "*": "ask", "go test *": "allow" });
  });

  test("names the workspace in the user's config, and is relative in the project's", async () => {
    const edit = onPath("edit", "src/main.ts");
    expect(JSON.parse(await saved(edit, {})).permission.edit).toEqual({ [placed("{cwd}/src/*")]: "allow" });
    expect(JSON.parse(await saved(edit, {}, "project")).permission.edit).toEqual({ "src/*": "allow" });
  });

  test.each([
    ["the user's rule would still ask", "git push", { global: REFERENCE }, "project"],
    ["the file has a syntax error", "go test", { global: '{"permission": {' }, "global"],
    ["the file is not an object", "go test", { global: "[]" }, "global"],
    ["the pattern would be read as the action of the whole surface", "action", {}, "global"],
    [
      "it would lift a narrower rule too",
      onPath("read", "out/data.txt"),
      { global: '{"permission": {"external_directory": {"{outside}/private/*": "review"}}}' },
      "global",
    ],
  ])("is not offered if %s", async (_, given, layers, layer) => {
    expect((await question(given, layers)).patterns).toHaveLength(1);
    expect(await saved(given, layers, layer)).toBeUndefined();
  });
});
