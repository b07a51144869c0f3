import fc from "fast-check";
import { expect, test } from "vitest";
import { ACTIONS, rankOf } from "../../bindings/kernel/lattice.ts";
import { explain } from "../../bindings/policy/explain.ts";
import { CASES } from "../cases/cases.ts";
import { runs } from "../kernel/support.ts";
import { bash, createWorkspace } from "../support/workspace.ts";
import { file, powershell } from "./support.ts";

const { policy, call: placed } = createWorkspace();
const oneOf = (...values) => fc.constantFrom(...values);
const some = (fields) => fc.record(fields, { requiredKeys: [] });
const listOf = (...values) => fc.subarray(values);

const action = oneOf(...ACTIONS);
const rulesOf = (...patterns) => fc.oneof(action, fc.dictionary(oneOf("*", ...patterns), action, { maxKeys: 4 }));
const commandRules = rulesOf(
  ..."rm *,rm -rf *,rm x,make *,cat *,rg *,git *,git push *,sudo *,sudo make,echo *,cd *,* | sh,make && *".split(","),
);
const pathRules = rulesOf("*.env", "*.txt", "src/*", "docs/*", "{outside}/*", "~/*");

const config = fc
  .record({
    permission: some({
      bash: commandRules,
      powershell: commandRules,
      ...Object.fromEntries(
        ["read", "write", "path", "path_write", "external_directory"].map((key) => [key, pathRules]),
      ),
    }),
    star: fc.option(action, { nil: undefined, freq: 2 }),
    switches: some({
      yoloMode: oneOf(false, false, true),
      onUnresolvedFacts: action,
      onMixedCommandActions: oneOf("review", "ask", "deny"),
      workingDirectory: some({
        allowRoots: listOf("{outside}", "/"),
        readOnlyCommands: listOf("make", "rm", "cat"),
        readOnly: some({
          profiles: listOf("search", "vcs-read", "nav", "text-read", "print", "text-tools"),
          commands: listOf(
            "make",
            "git",
            "sudo",
            { argv: ["cat"], roles: ["pattern"] },
            { argv: ["rm"], roles: ["pattern"] },
          ),
          unsafeOptions: listOf("-n"),
          sinks: listOf("f.txt"),
        }),
      }),
    }),
  })
  .map(({ permission, star, switches }) => ({ ...switches, permission: { ...permission, "*": star } }));

const path = oneOf("f.txt", ".env", "notes.txt", "src/main.ts", "docs", "out/data.txt", "~/x", ".git/config", "x");
const simple = fc
  .tuple(
    oneOf("rm", "rm -rf", "make", "cat", "cat -n", "rg x", "git push", "git status", "sudo make", "echo", "cd", "sh"),
    fc.array(
      fc.oneof(
        path,
        oneOf("$X", '"$X"', "*.txt", "$(echo)"),
        path.map((name) => `> ${name}`),
      ),
      { maxLength: 2 },
    ),
  )
  .map(([program, args]) => [program, ...args].join(" "));
const command = fc
  .tuple(simple, fc.array(fc.tuple(oneOf(" ; ", " && ", " | ", " || "), simple), { maxLength: 2 }))
  .map((parts) => parts.flat(2).join(""));
const call = fc.oneof(
  { weight: 4, arbitrary: command.map(bash) },
  command.map(powershell),
  fc.tuple(oneOf("read", "write", "edit", "grep"), path).map(([tool, name]) => file(tool, name)),
);
const many = (arbitrary) => fc.array(arbitrary, { minLength: 25, maxLength: 25 });

const highest = (votes) => Math.max(0, ...votes.map((vote) => rankOf(vote.action)));
const isUsersWord = ({ basis }) => basis.kind === "rule" || basis.kind === "guard";

test("a project layer never lowers the user's floor", async () => {
  const project = fc.oneof(
    { weight: 9, arbitrary: config },
    config.map((valid) => ({ ...valid, oops: 1 })),
  );
  const property = fc.asyncProperty(config, project, many(call), async (global, project, calls) => {
    const [alone, both] = [await policy({ global }), await policy({ global, project })];
    for (const one of calls.map(placed)) {
      const [before, after] = [await alone.decide(one), await both.decide(one)];
      // The call's own action may be softer than its votes, through the user's switches.
      const floor = Math.min(rankOf(before.action), highest(before.votes.filter(isUsersWord)));
      const story = `${JSON.stringify(one)}\n${explain(before)}\n${explain(after)}`;
      expect(rankOf(after.action), story).toBeGreaterThanOrEqual(floor);
    }
  });
  await fc.assert(property, { ...runs(200), endOnFailure: true });
});

test("appending a command never makes a call allowed", async () => {
  const labelled = oneOf(...CASES.flatMap(({ tool, input }) => (tool === "bash" ? input.command : [])));
  const pair = fc.tuple(fc.oneof(command, labelled), fc.oneof(simple, labelled, oneOf("ls", "true")));
  const property = fc.asyncProperty(
    config,
    fc.option(config, { nil: undefined }),
    many(pair),
    async (global, project, pairs) => {
      // With both, the user has asked for a denial among allowed commands to be lifted.
      const mixed = global.yoloMode ? { onMixedCommandActions: "deny" } : {};
      const loaded = await policy({ global: { ...global, ...mixed }, project });
      for (const [first, second] of pairs) {
        const before = await loaded.decide(placed(first));
        // A first part that does not parse may be completed by the second, as an open quote is.
        if (before.action === "allow" || before.votes.some(({ basis }) => basis.cause?.includes("parse"))) continue;
        const after = await loaded.decide(placed(`${first} ; ${second}`));
        expect(after.action, `${first} ; ${second}\n${explain(before)}`).not.toBe("allow");
      }
    },
  );
  await fc.assert(property, { ...runs(200), endOnFailure: true });
});

test("skipping the commands that open as no rule does changes no decision", async () => {
  // biome-ignore format: a list of short words
  const pieces = [
    "git", "git", "npm", "rm", "mkfs.ext4", "mk", "curl", "sh", "push", "install", "log", "-g", "-rf", "--", "-C", "x", "'git'",
    '"push"', "p\\ush", "/bin/rm", "Git", "$X", '"$X"', "pu*", "{git,push}", "A=1", "PATH=x", "nice", "sudo", ">o", "|", ";", "&",
  ];
  const joined = (words, gaps) =>
    fc
      .array(fc.tuple(oneOf(...words), oneOf(...gaps)), { minLength: 1, maxLength: 5 })
      .map((all) => all.flat().join("").trim());
  const pattern = joined([...pieces.slice(0, 17), "*", "*", "mkfs*", "pu?h", "|"], [" "]);
  const commands = fc.array(joined(pieces, [" ", " ", " ", " ", "  ", "\t"]), { minLength: 100, maxLength: 100 });
  const property = fc.asyncProperty(fc.dictionary(pattern, action, { maxKeys: 6 }), commands, async (rules, given) => {
    // These match nothing, but could open with anything.
    const never = { "?never": "allow", "?never | never": "allow" };
    const [short, long] = await Promise.all(
      [rules, { ...rules, ...never }].map((bash) => policy({ global: { permission: { bash } } })),
    );
    const filled = Object.keys(rules).map((rule) => rule.replaceAll("*", "x").replaceAll("?", "s"));
    for (const one of [...given, ...filled, ...filled.map((text, index) => `${text} ${given[index]}`)].map(bash))
      expect(await short.decide(one), one.input.command).toEqual(await long.decide(one));
  });
  await fc.assert(property, runs(100));
});
