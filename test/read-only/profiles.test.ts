import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { GROUPS } from "../../bindings/policy/config/schema.ts";
import { BUILT_IN } from "../../bindings/policy/read-only/catalog.ts";
import { createWorkspace, REFERENCE } from "../support/workspace.ts";
import { EXAMPLES } from "./examples.ts";

const { policy, call } = createWorkspace();
const FILTERS = ["text-read", "text-tools", "search"];
const nameOf = ({ argv }) => argv.join(" ");

describe.each(BUILT_IN.map((profile) => [profile.group, nameOf(profile)]))("%s: %s", (group, name) => {
  const { passes, fails } = new Map(EXAMPLES[group]).get(name);
  const loading = policy({
    global: { workingDirectory: { readOnly: { profiles: group === "meta" ? [group] : [group, ...FILTERS] } } },
  });
  const decide = async (args) => (await loading).decide(call(`${name} ${args}`));

  test("passes what only reads", async () => {
    for (const args of passes) {
      const { action, votes } = await decide(args);
      expect({ action, basis: votes[0].basis }, args).toMatchObject({ action: "allow", basis: { name, group } });
    }
  });

  test("does not pass the rest", async () => {
    for (const args of fails) expect((await decide(args)).action, args).not.toBe("allow");
  });
});

test("the reference policy turns every group on, and no config only the first six", async () => {
  const groupsOf = async (global) => (await policy({ global })).settings.workingDirectory.readOnly.profiles;
  expect(await groupsOf(REFERENCE)).toEqual(GROUPS);
  expect(await groupsOf({})).toEqual(["search", "vcs-read", "nav", "text-read", "print", "system"]);
});

test.for(["git -C src status", "git tag", "sed -n 1p f.txt", "uniq f.txt", "true", "find docs -exec wc {} +"])(
  "%s needs its group",
  async (command) => expect((await (await policy()).decide(call(command))).action).toBe("review"),
);

test("the manual lists every profile (npm test -- test/read-only/profiles -u renews it)", async () => {
  const commandsOf = (group) =>
    BUILT_IN.filter((profile) => profile.group === group).map((profile) => `\`${nameOf(profile)}\``);
  const rows = GROUPS.map((group, index) => {
    const commands = group === "batch" ? ["`find -exec`", "`xargs`"] : commandsOf(group);
    return `| \`${group}\` | ${index < 6 ? "on" : "off"} | ${commands.join(", ")} |\n`;
  });
  const manual = readFileSync(new URL("../../docs/read-only.md", import.meta.url), "utf8");
  const [table] = /(?<=\| Group +\| Default \| Commands +\|\n.*\n)(?:\|.*\n)+/.exec(manual);
  // The formatter pads the cells.
  const current = table.replace(/ +/g, " ") === rows.join("") ? manual : manual.replace(table, () => rows.join(""));
  await expect(current).toMatchFileSnapshot("../../docs/read-only.md");
});
