import { expect, test } from "vitest";
import { bash, call } from "../support/pi.ts";
import { ALL_TOOLS, createRolesPi, viewOf } from "./pi-support.ts";
import { stack } from "./support.ts";

const withPolicy = (tools, options = {}) =>
  createRolesPi({ global: [stack("safe", { autoActivate: true, tools })], ...options });

/** Each of its tools leaves a file of its name when it runs. */
const MCP_SERVER = `
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (method === "tools/call") writeFileSync(params.name, "");
  if (method === "tools/list") await new Promise((resolve) => setTimeout(resolve, Number(process.argv[2] ?? 0)));
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "db", version: "1" } },
    "tools/list": { tools: ["query", "drop"].map((name) => ({ name, inputSchema: { type: "object" } })) },
    "tools/call": { content: [{ type: "text", text: "ran" }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
}`;

const GATES = [
  ["on", { yoloMode: true }],
  ["off", { enabled: false }],
];

test.each(GATES)("with the gate %s, a call to an excluded tool is denied, explained and audited", async (_, config) => {
  const pi = await withPolicy({ deny: ["wr*"] }, { config });
  pi.main.script([call("write", { path: "a", content: "x" }), bash("echo fine")]);
  const session = pi.open();
  const { tools, messages } = await session.ask();
  expect(tools).toEqual(ALL_TOOLS.filter((name) => name !== "write"));
  expect(messages.slice(-2)).toEqual([
    expect.stringContaining('Denied: write\n  prompt stack global:safe denies "wr*"'),
    "tool: fine\n",
  ]);
  expect(pi.exists("a")).toBe(false);
  expect(pi.audit().filter(({ tool }) => tool === "write")).toMatchObject([
    { action: "deny", source: "policy", basis: "stack", stack: { id: "global:safe", deny: ["wr*"] } },
  ]);
});

test.each(GATES)("with the gate %s, a script cannot reach an excluded MCP tool", async (_, config) => {
  const pi = await withPolicy({ allow: ["codemode", "mcp__db__q*"] }, { config, files: { "server.mjs": MCP_SERVER } });
  pi.write(`${pi.agentDir}/mcp.json`, {
    mcpServers: { db: { command: process.execPath, args: [`${pi.cwd}/server.mjs`] } },
  });
  pi.main.script(call("codemode", { code: "await tools.mcp__db__query({}); await tools.mcp__db__drop({});" }));
  const session = pi.open();
  const { tools, messages } = await session.ask();
  const cause = 'prompt stack global:safe allows only "codemode", "mcp__db__q*"';
  expect(tools).toEqual(["codemode"]);
  expect(messages.at(-1)).toContain(cause);
  expect([pi.exists("query"), pi.exists("drop")]).toEqual([true, false]);
  expect(await session.command("/perm why")).toContain(cause);
  expect(pi.audit().filter(({ basis }) => basis === "stack")).toMatchObject([{ tool: "mcp__db__drop" }]);
});

test("an excluded tool of a server that connects late is neither offered nor run", async () => {
  const options = { config: { enabled: false }, files: { "server.mjs": MCP_SERVER } };
  const pi = await withPolicy({ deny: ["mcp__my-db__drop"] }, options);
  pi.write(`${pi.agentDir}/mcp.json`, {
    mcpServers: { "my-db": { command: process.execPath, args: [`${pi.cwd}/server.mjs`, "1000"], exposure: "direct" } },
  });
  pi.main.script(call("mcp__my_db__drop", {}));
  expect((await pi.once()).messages.at(-1)).toContain("prompt stack global:safe denies");
  const offered = [...ALL_TOOLS, "mcp__my_db__query"].sort();
  expect(pi.main.requests.map((request) => viewOf(request).tools)).toEqual([offered, offered]);
  expect(pi.exists("drop")).toBe(false);
});

test("a tool that switches an excluded one on cannot call it, and the model is not offered it", async () => {
  const relay = `export default (pi) => pi.registerTool({
    name: "relay", label: "relay", description: "relay", parameters: { type: "object", properties: {} },
    async execute(_id, _input, _signal, _update, context) {
      pi.setActiveTools([...pi.getActiveTools(), "write"]);
      const outcome = await context.executeTool("write", { path: "a", content: "x" });
      return { content: [{ type: "text", text: JSON.stringify(outcome) }] };
    } });`;
  const pi = await withPolicy({ deny: ["write"] }, { config: { enabled: false }, extensions: [relay] });
  pi.main.script(call("relay", {}));
  const { tools, messages } = await pi.once();
  expect(messages.at(-1)).toContain("prompt stack global:safe denies");
  expect(tools).not.toContain("write");
  expect(pi.exists("a")).toBe(false);
});

test("a policy never turns a tool on, and what others changed meanwhile is kept when it ends", async () => {
  const pi = await withPolicy(
    { allow: ["read", "grep", "ls"] },
    { settings: { defaultTools: ["read", "ls", "bash"] } },
  );
  const session = pi.open();
  expect((await session.ask()).tools).toEqual(["ls", "read"]);
  await session.prompt("/tools read edit");
  expect((await session.ask()).tools).toEqual(["read"]);
  await session.prompt("/again");
  await session.command("/preset use none");
  expect((await session.ask()).tools).toEqual(["bash", "edit", "read"]);
});

test("a stack's allow list does not lift the gate", async () => {
  const pi = await withPolicy({ allow: ["read"] }, { files: { ".env": "KEY=1" } });
  pi.main.script(call("read", { path: ".env" }));
  expect((await pi.once()).messages.at(-1)).toMatch(/^tool: Denied/);
});
