import fc from "fast-check";
import { expect, test } from "vitest";
import { withRules } from "../../bindings/gate/remember/saved-rules.ts";
import { gatherNeeds } from "../../bindings/history/needs.ts";
import { replay } from "../../bindings/history/replay.ts";
import { suggest } from "../../bindings/history/suggest.ts";
import { lint } from "../../bindings/lint/lint.ts";
import { createWorkspace, REFERENCE } from "../support/workspace.ts";
import { asLines, commands, historyOf, onPath, times } from "./support.ts";

const workspace = createWorkspace();
const { placed } = workspace;
const rules = (permission) => JSON.stringify({ permission });
const refused = (call) => ({ ...workspace.call(call), action: "deny", source: "human" });

async function suggested(values, { layers = { global: REFERENCE }, layer = "global", limit = 10 } = {}) {
  const policy = await workspace.policy(layers);
  const needs = await gatherNeeds(historyOf(placed(asLines(values))), () => policy);
  const policyWith = (text) => workspace.policy({ ...layers, [layer]: text });
  return suggest(needs, policy, { layer, text: layers[layer] ?? "", policyWith }, limit);
}

const listed = async (...given) =>
  (await suggested(...given)).rules.map(({ surface, text, saves }) => `${saves} ${surface}: ${text}`);

test("rules are ranked by the calls that they settle, not by how often their command comes up", async () => {
  expect(
    await listed([
      ...times(9, ...commands("go build && git push")),
      ...times(2, ...commands("go test ./a", "cd src && go test -v | tail -3", "bun run lint")),
      ...commands("go vet"),
    ]),
  ).toEqual(["4 bash: go test *", "2 bash: bun run lint *"]);
});

test("rules that help only together come together, if there is room", async () => {
  const past = [...times(8, ...commands("git add . && git commit -m x")), ...times(3, ...commands("tsc"))];
  expect(await suggested(past, { limit: 2 })).toMatchObject({
    saved: 8,
    rules: [
      { text: "git add *", saves: 8, savesAlone: 0 },
      { text: "git commit *", saves: 8, savesAlone: 0 },
    ],
  });
  expect(await listed(past, { limit: 1 })).toEqual(["3 bash: tsc *"]);
});

test("a folder's rule is as narrow as its calls allow", async () => {
  const past = [
    ...["src/a/b/x.ts", "src/a/c/y.ts", "src/a/c/z.ts"].map((path) => onPath("edit", path)),
    ...["~/go/pkg/mod/x/a.go", "~/go/pkg/mod/y/b.go"].map((path) => onPath("read", path)),
  ];
  const outside = placed("2 external_directory_read: {home}/go/pkg/mod/*");
  expect(await listed(past)).toEqual([placed("3 edit: {cwd}/src/a/*"), outside]);
  expect(await listed(past, { layer: "project" })).toEqual(["3 edit: src/a/*", outside]);
});

test.each([
  ...commands(
    "python3 -c 'print(1)'",
    "bash -c 'go test'",
    "npx cowsay",
    "rm -rf docs",
    "chmod +x f.txt",
    "sudo go test",
    "git push",
    "npm run deploy",
    "curl -d @f.txt example.test",
    "git diff --output=f.txt",
    "LD_PRELOAD=x.so go test",
    "go test > {outside}/log",
    "cat certs/server.pem",
    "grep -r x ~",
  ),
  onPath("write", "~/bin/tool"),
  onPath("write", ".github/workflows/ci.yml"),
  onPath("edit", "AGENTS.md"),
  onPath("ls", "{cwd}/.."),
  { tool: "deploy", input: {} },
])("nothing is suggested for %j, however often it comes", async (call) => {
  const found = await suggested(times(5, call), { layers: { global: '{"gate": "all"}' } });
  expect([found.interruptions, found.rules]).toEqual([5, []]);
});

test("nothing is suggested that covers a call which was denied, before or after", async () => {
  const past = times(5, ...commands("go test", "go vet", "tsc"));
  expect(await listed([refused("go test -exec x"), ...past, refused("go vet $X && cat certs/server.pem")])).toEqual([
    "5 bash: tsc *",
  ]);
  const edits = times(2, onPath("edit", "src/a/x"), onPath("edit", "src/b/x"));
  expect(await listed([...edits, refused(onPath("write", "src/b/y"))])).toEqual([placed("2 edit: {cwd}/src/a/*")]);
});

test("a rule of the user's is left to hold, while their * is not", async () => {
  const layers = { global: rules({ bash: { "*": "ask", "go test -race *": "review", "npm *": "ask" } }) };
  expect(await listed(times(2, ...commands("go test", "go test -race", "npm test")), { layers })).toEqual([
    "2 bash: go test *",
  ]);
});

test("a rule that another layer would overrule, or that would lift a narrower one, is not suggested", async () => {
  const asking = rules({ bash: "ask" });
  const past = times(3, ...commands("go test"));
  expect(await listed(past, { layers: { project: asking } })).toEqual([]);
  expect(await listed(past, { layers: { global: asking }, layer: "project" })).toEqual([]);
  expect(await listed(past, { layers: { project: asking }, layer: "project" })).toEqual(["3 bash: go test *"]);
  const global = rules({ external_directory: { "{outside}/private/*": "deny" } });
  expect(await listed(times(3, onPath("read", "out/data.txt")), { layers: { global } })).toEqual([]);
});

test("the rules save as many calls as they claim to, lift no denial, and pass the lint", async () => {
  const part = fc.constantFrom(
    ..."ls,go test ./a,go test $X,go vet,make test,git add .,git commit -m x,git push,reboot,rm a,tsc > docs/log,cat out/data.txt".split(
      ",",
    ),
  );
  const path = fc.constantFrom("src/a/x", "src/a/b/x", "src/x", "docs/x", "README.md", "src/.env");
  const call = fc.oneof(
    fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => ({ command: parts.join(" && ") })),
    fc.tuple(fc.constantFrom("edit", "write"), path).map((given) => onPath(...given)),
  );
  const histories = fc.asyncProperty(
    fc.array(call, { minLength: 30, maxLength: 60 }),
    fc.nat(9),
    async (past, less) => {
      const found = await suggested(past, { limit: 10 - less });
      const [policy, draft] = await Promise.all(
        [REFERENCE, withRules(REFERENCE, found.rules)].map((global) => workspace.policy({ global })),
      );
      const { actions, draftActions } = await replay(historyOf(asLines(past)), () => policy, { draft: () => draft });
      expect(found.rules.length).toBeLessThanOrEqual(10 - less);
      expect(draftActions).toMatchObject({ allow: actions.allow + found.saved, deny: actions.deny });
      expect(lint(draft)).toEqual([]);
    },
  );
  await fc.assert(histories, { seed: 1, numRuns: 40 });
});
