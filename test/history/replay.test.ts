import { build } from "esbuild";
import { expect, test } from "vitest";
import { describeReplay } from "../../bindings/history/describe.ts";
import { replay } from "../../bindings/history/replay.ts";
import { createWorkspace, REFERENCE } from "../support/workspace.ts";
import { asLines, commands, historyOf, onPath, times } from "./support.ts";

const workspace = createWorkspace();

async function replayed(values, global = REFERENCE, drafted = undefined) {
  const policy = await workspace.policy({ global });
  const draft = drafted && (await workspace.policy({ global: drafted }));
  return replay(historyOf(asLines(values)), () => policy, { draft: draft && (() => draft) });
}

test("like calls add up to one cause, and allowed or denied ones to none", async () => {
  const { actions, causes } = await replayed(
    [
      ...commands(
        "go test ./a",
        "CI=1 go test ./b | tail",
        "if true; then go test; fi",
        "npm run lint",
        "npm run lint -s",
      ),
      ...commands("git push", "ls", "reboot"),
      onPath("edit", "src/main.ts"),
    ],
    { permission: { bash: { true: "allow", "git push *": "ask", reboot: "deny" } } },
  );
  expect(actions).toEqual({ allow: 1, review: 6, ask: 1, deny: 1 });
  expect(causes).toEqual([
    { cause: "no rule for go test", count: 3 },
    { cause: "no rule for npm run lint", count: 2 },
    { cause: expect.stringContaining('bash rule "git push *"'), count: 1 },
    { cause: "no rule for edit", count: 1 },
  ]);
});

test("a draft's changes are listed with loosenings first, and the largest step first among those", async () => {
  const draft = { permission: { bash: { "make *": "allow", "reboot *": "allow", ls: "ask" } } };
  const result = await replayed(
    [...times(9, ...commands("ls", "make")), ...commands("reboot", "pwd")],
    REFERENCE,
    draft,
  );
  expect(result.draftActions).toEqual({ allow: 11, review: 0, ask: 9, deny: 0 });
  expect([result.looser.total, result.stricter.total]).toEqual([10, 9]);
  expect(describeReplay(result)).toMatch(/1 +deny -> allow +reboot.*9 +review -> allow +make.*9 +allow -> ask +ls/s);
});

test("with no draft, calls are compared with what the log says of them, if it holds them whole", async () => {
  const logged = (command) => ({ tool: "bash", input: { command }, policyAction: "deny" });
  const { calls, incomplete, looser } = await replayed([
    logged("ls"),
    logged("bash <<E\n[7 characters, sha256 00]\nE"),
    logged({ length: 70_000, sha256: "00" }),
    { tool: "custom", input: {}, policyAction: "deny" },
  ]);
  expect([calls, incomplete]).toEqual([3, 1]);
  expect(looser.top).toMatchObject([{ call: "ls", from: "deny", to: "allow" }]);
});

test("a command cannot steer the terminal", async () => {
  const text = describeReplay(await replayed(commands("\x1b[2Jx\u202e"), {}, { permission: { bash: "ask" } }));
  expect(text).toContain("\\u{1b}[2Jx\\u{202e}");
  expect(text).toMatch(/^[\n -~]*$/);
});

test("history and lint bundle for a browser", async () => {
  const entryPoints = ["bindings/history/*.ts", "bindings/lint/*.ts"];
  const options = { entryPoints, bundle: true, write: false, outdir: "unused", external: ["web-tree-sitter"] };
  expect((await build(options)).errors).toEqual([]);
});
