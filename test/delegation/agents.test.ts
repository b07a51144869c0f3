import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readAgent } from "../../bindings/delegation/agent-file.ts";
import { discoverAgents } from "../../bindings/delegation/agents.ts";
import { ROOT } from "../support/setup.mjs";
import { agentText, folders } from "./folders.ts";

const BUNDLED = join(ROOT, "bindings/delegation/bundled");
const read = (text) => readAgent("user", { file: "a.md", text });

test("the first folder with a name wins, and a project's are found by walking up", () => {
  const place = folders({
    "agent/agents/a.md": agentText("a"),
    ".agents/agents/a.md": agentText("a"),
    ".agents/agents/b.agent.md": agentText("b"),
    "app/.pi/agents/b.md": agentText("b"),
    "app/.pi/agents/scout.md": agentText("scout"),
    "app/.pi/agents/deeper/c.md": agentText("c"),
    "linked.md": agentText("A"),
  });
  symlinkSync(join(place.root, "linked.md"), join(place.cwd, ".pi/agents/link.md"));
  const found = (scope, more = {}) =>
    discoverAgents({ ...place, cwd: join(place.cwd, "src"), ...more }, scope).agents.map(
      ({ name, source }) => `${source} ${name}`,
    );
  expect(found("both")).toEqual(["user a", "user b", "project A", "project scout"]);
  expect(found("user")).toEqual(["user a", "user b"]);
  expect(found("project")).toEqual(["project b", "project A", "project scout"]);
  expect(found("project", { trusted: false })).toEqual([]);
  expect(discoverAgents(place, "user").agents[0].file).toBe(join(place.agentDir, "agents/a.md"));
  expect(discoverAgents(place, "project", BUNDLED).agents.find(({ name }) => name === "scout").source).toBe("project");
});

test("four agents are bundled, and all inherit the model", () => {
  const { agents, diagnostics } = discoverAgents(folders({}), "user", BUNDLED);
  expect(diagnostics).toEqual([]);
  expect(agents.map(({ name, tools, model }) => [name, tools.join(" "), model])).toEqual([
    ["planner", "read grep find ls", undefined],
    ["reviewer", "read grep find ls bash", undefined],
    ["scout", "read grep find ls", undefined],
    ["worker", "read write edit bash", undefined],
  ]);
});

test.each([
  ["tools: read,  bash", { tools: ["read", "bash"] }],
  ["tools:\u00a0read,\u00a0ls", { tools: ["read", "ls"] }],
  ["tools:\n  - read\n  - ls", { tools: ["read", "ls"] }],
  ["tools:\nmodel: default", { tools: undefined, model: undefined }],
  ["model: acme/a/b\nhandoffs: [{ agent: x }]", { model: "acme/a/b" }],
  ["omitContextFiles: true\nomit-pi-documentation: true", { omitContextFiles: true, omitPiDocumentation: true }],
  ['omit-system-prompt: "true"', { omitSystemPrompt: false }],
])("front matter %j is read", (more, fields) => {
  expect(read(agentText("a", more)).agent).toMatchObject(fields);
});

test("Windows line ends, blank lines above and rules in the body change nothing", () => {
  const text = agentText("a", "tools: read", "One.\n---\nTwo.");
  expect(read(text).agent.instructions).toBe("One.\n---\nTwo.");
  expect(read(`\n${text}`.replaceAll("\n", "\r\n"))).toEqual(read(text));
});

test.each([
  ["---\nname: a\n---\n", 1, "description is missing."],
  ["---\nname: a\ndescription: Use when: asked\n---\n", 3, "in quotes"],
  [agentText("a", "tools:\n  write: false"), 5, "tools must be a list of names"],
  [agentText("a", "tools: *all"), 1, "not valid YAML"],
  ["---\nname: a\ndescription: b\n", 1, "no closing ---"],
  ["# Notes\n", 1, "no front matter"],
])("%j is no agent, and says why", (text, line, message) => {
  expect(read(text)).toMatchObject({
    agent: undefined,
    diagnostics: [{ line, message: expect.stringContaining(message) }],
  });
});

test("a key that is nearly one of ours is reported, and other tools' keys are not", () => {
  const { diagnostics } = read(agentText("a", "Tools: read\nuser-invocable: true\nagents: []\nhandoffs: []"));
  expect(diagnostics).toMatchObject([
    { line: 4, severity: "warning", message: 'Tools is ignored. Did you mean "tools"?' },
  ]);
});
