import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { CASES } from "../cases/cases.ts";
import { launchChromium } from "../support/chromium.ts";
import { ROOT } from "../support/setup.mjs";
import { createCommandLine } from "../support/system-node.ts";

const { node, put } = createCommandLine();
const unavailable = new Set();
let requested = [];
let browser: Awaited<ReturnType<typeof launchChromium>>;

const server = createServer(async ({ url }, response) => {
  const name = basename(url);
  requested.push(name);
  if (name === "") return response.setHeader("content-type", "text/html").end("<!doctype html>");
  const body = unavailable.has(name) ? undefined : await readFile(join(ROOT, "dist", name)).catch(() => undefined);
  response.writeHead(body ? 200 : 404, {
    "content-type": name.endsWith(".js") ? "text/javascript" : "application/wasm",
  });
  response.end(body);
});

beforeAll(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  browser = await launchChromium();
});

afterAll(async () => {
  await browser?.close();
  server.close();
});

/** A page with the library as `wicket`. */
async function open() {
  requested = [];
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await page.evaluate('import("/browser.js").then((library) => { globalThis.wicket = library; })');
  return page;
}

/** Runs as text on both sides, over a disk that has one link. */
async function decideAll({ loadPolicy, explain }, cases) {
  const kinds = { "/app": "directory", "/app/src": "directory", "/app/.env": "file", "/app/notes.txt": "link" };
  const disk = {
    kind: (path) => kinds[path],
    linkTarget: () => ".env",
    realPath: (path) => path,
    list: (path) => (path === "/app" ? [".env", "notes.txt", "src"] : []),
  };
  const environment = { cwd: "/app", home: "/home", platform: "linux", disk };
  const policies = {};
  const results = [];
  for (const { layers, tool, input } of cases) {
    const key = JSON.stringify(layers);
    policies[key] ??= await loadPolicy(layers, environment);
    const policy = policies[key];
    const decision = await policy.decide({ tool, input });
    results.push({ ...decision, reason: explain(decision), diagnostics: policy.diagnostics });
  }
  return JSON.stringify(results);
}

test("every labelled call gets the same decision, votes and reason as in Node", async () => {
  const cases = JSON.stringify(CASES).replace(/(?<!\$)\{(cwd|home|outside)\}/g, (_, name) =>
    name === "cwd" ? "/app" : `/${name}`,
  );
  const entry = JSON.stringify(pathToFileURL(join(ROOT, "dist/node.js")));
  put("program.mjs", `console.log(await (${decideAll})(await import(${entry}), ${cases}));`);
  const inNode = JSON.parse(node(["program.mjs"]).stdout);
  const inBrowser = JSON.parse(await (await open()).evaluate(`(${decideAll})(wicket, ${cases})`));
  expect(new Set(inNode.map(({ action }) => action)).size).toBe(4);
  expect(inBrowser).toEqual(inNode);
});

test("the grammar is fetched on first need, and again after a failure", async () => {
  const page = await open();
  await page.evaluate("wicket.loadPolicy().then((loaded) => { globalThis.policy = loaded; })");
  const actionOf = (command) =>
    page.evaluate(
      (text) => policy.decide({ tool: "bash", input: { command: text } }).then(({ action }) => action),
      command,
    );
  const loop = "for f in a b; do echo $f; done";

  expect([await actionOf("git status | head"), await actionOf("cat .env")]).toEqual(["allow", "ask"]);
  expect(requested.filter((name) => name.endsWith(".wasm"))).toEqual(["kernel.wasm"]);
  unavailable.add("tree-sitter-bash.wasm");
  await expect(actionOf(loop)).rejects.toThrow(/Could not fetch .*tree-sitter-bash\.wasm: HTTP 404/);
  unavailable.clear();
  expect(await actionOf(loop)).toBe("allow");
});
