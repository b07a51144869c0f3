import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { get } from "node:http";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CONFIG, createPi } from "../support/pi.ts";
import { CLI, ROOT } from "../support/setup.mjs";
import { inPi, PROFILES, profile, STACKS, serve, stack, standalone } from "./support.ts";

const RULES = '{ "permission": { "bash": { "make *": "allow" } } }';

async function statusWith(url, headers) {
  const [response] = await once(get(url, { headers }), "response");
  response.resume();
  return response.statusCode;
}

test("the API needs the token, and its own Host and Origin", async () => {
  const { origin, token } = await standalone();
  const url = `${origin}/api/policy`;
  const authorization = `Bearer ${token}`;
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(await statusWith(url, { authorization })).toBe(200);
  expect(await statusWith(`${url}?token=${token}`, { origin })).toBe(200);
  expect(await statusWith(url, {})).toBe(401);
  expect(await statusWith(url, { authorization: `Bearer ${"x".repeat(token.length)}` })).toBe(401);
  expect(await statusWith(url, { authorization, origin: "http://example.invalid" })).toBe(403);
  expect(await statusWith(url, { authorization, origin: "null" })).toBe(403);
  expect(await statusWith(url, { authorization, host: `example.invalid:${new URL(origin).port}` })).toBe(403);
  expect((await fetch(`${origin}/ticket`, { method: "POST", body: '""' })).status).toBe(401);
});

test("the page comes without the token, under a strict content policy, and no other file is served", async () => {
  const { origin, url, token } = await standalone();
  const page = await fetch(url);
  expect(await page.text()).not.toContain(token);
  const policy = page.headers.get("content-security-policy");
  expect(policy).toMatch(/^default-src 'none';.*frame-ancestors 'none'/);
  expect(policy).not.toMatch(/'unsafe-|https?:|\*/);
  expect(page.headers.get("referrer-policy")).toBe("no-referrer");
  for (const path of ["/cli.js", "/editor/..%2Fcli.js"]) expect((await fetch(origin + path)).status).toBe(404);
});

test("a wrong request is answered with its cause, and changes nothing", async () => {
  const { api, pi } = await standalone({ config: RULES });
  const put = (body, layer = "global") => api("PUT", `/api/policy/${layer}`, body);
  const refusal = (status, cause) => ({ status, body: { error: expect.stringContaining(cause) } });
  expect(await put({ before: RULES, text: " ".repeat(5 * 2 ** 20) })).toEqual(refusal(413, "4 MiB"));
  expect(await put(undefined)).toEqual(refusal(400, "not JSON"));
  expect(await put({ text: 1 })).toEqual(refusal(400, "text"));
  expect(await put({ text: "{}" }, "other")).toEqual(refusal(404, "other"));
  expect(await put({ before: RULES, text: '{"gate": 1}' })).toEqual(refusal(422, "config.json:1:10"));
  expect(await put({ before: "{}", text: "{}" })).toEqual(refusal(409, "has changed"));
  expect(await put({ text: "{}" })).toEqual(refusal(409, "has changed"));
  expect(await api("GET", "/api/history/..%2Fconfig.json")).toEqual(refusal(404, "no audit log"));
  expect(pi.read(pi.configFile)).toBe(RULES);
});

test("nothing is written outside Wicket's folders, by an ID or through a link", async () => {
  const { api, pi } = await standalone();
  const outside = join(pi.home, "outside");
  mkdirSync(outside);
  symlinkSync(outside, join(pi.cwd, ".pi"));
  const text = JSON.stringify(stack("a", "A"));
  expect((await api("PUT", "/api/policy/project", { text: RULES })).body.error).toContain("leads out of");
  expect((await api("POST", "/api/stacks/project:a", { text })).body.error).toContain("leads out of");
  expect((await api("POST", "/api/stacks/global:..%2F..%2Fa", { text })).body.error).toContain("must start with");
  expect(readdirSync(outside)).toEqual([]);
});

test("a project's config that is a link to another of its files is not saved over that file", async () => {
  const { api, pi } = await standalone({ files: { "package.json": "{}" } });
  const link = join(pi.cwd, ".pi", CONFIG);
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(join(pi.cwd, "package.json"), link);
  expect((await api("PUT", "/api/policy/project", { before: "{}", text: RULES })).body.error).toContain("leads out of");
  expect(pi.read("package.json")).toBe("{}");
});

test("a bare ID reaches only the project's resource, and a global one takes its scope", async () => {
  const file = `${STACKS.global}/a.json`;
  const { api, pi } = await standalone({ files: { [file]: stack("a", "Global") } });
  const [before, text] = [pi.read(file), JSON.stringify(stack("a", "Edited"))];
  expect((await api("PUT", "/api/stacks/a", { before, text })).status).toBe(404);
  expect((await api("DELETE", "/api/stacks/a", { before })).status).toBe(404);
  expect((await api("POST", "/api/stacks/a", { text })).status).toBe(200);
  expect([pi.read(file), pi.read(`${STACKS.project}/a.json`)]).toEqual([before, text]);

  expect((await api("POST", "/api/stacks/global:a", { text })).status).toBe(409);
  expect((await api("DELETE", "/api/stacks/global:a", { before: text })).status).toBe(409);
  expect((await api("PUT", "/api/stacks/global:a", { before, text })).status).toBe(200);
  expect((await api("DELETE", "/api/stacks/global:a", { before: text })).status).toBe(200);
  expect([pi.exists(file), pi.exists(`${STACKS.project}/a.json`)]).toEqual([false, true]);
});

test("an edit cannot change an ID, add a second automatic profile, or give a global profile a project's stack", async () => {
  const files = {
    [`${PROFILES.global}/a.json`]: profile("a"),
    [`${PROFILES.global}/b.json`]: profile("b", { autoActivate: true }),
    [`${PROFILES.project}/a.json`]: profile("a"),
  };
  const { api, pi } = await standalone({ files });
  const before = pi.read(`${PROFILES.global}/a.json`);
  const put = (scope, fields) =>
    api("PUT", `/api/profiles/${scope}:a`, { before, text: JSON.stringify(profile("a", fields)) });
  expect((await put("global", { id: "c" })).body.error).toContain('id must stay "a"');
  expect((await put("global", { autoActivate: true })).body.error).toContain("autoActivate is set in b.json too");
  expect((await put("global", { promptStack: "project:x" })).body.error).toContain("cannot use the project's stack");
  expect(pi.read(`${PROFILES.global}/a.json`)).toBe(before);
  expect((await put("project", { autoActivate: true })).status).toBe(200);
});

test("without --trust-project a project's files are neither shown nor changed", async () => {
  const files = { [`${STACKS.project}/a.json`]: stack("a", "A"), [`${STACKS.global}/b.json`]: stack("b", "B") };
  const { api, pi } = await standalone({ projectConfig: RULES, files }, ["--no-open"]);
  expect((await api("GET", "/api/policy")).body.layers.project).toEqual({
    file: join(pi.cwd, ".pi", CONFIG),
    locked: expect.stringContaining("--trust-project"),
  });
  expect((await api("PUT", "/api/policy/project", { before: RULES, text: "{}" })).status).toBe(403);
  expect((await api("GET", "/api/stacks")).body.map(({ selector }) => selector)).toEqual(["global:b"]);
  expect((await api("POST", "/api/stacks/c", { text: JSON.stringify(stack("c", "C")) })).status).toBe(403);
});

test("a project's delegation settings are not used without trust, even where they are its only file", async () => {
  const files = {
    ".pi/forge/config.json": { subagents: { timeoutMs: 2000 } },
    [`${PROFILES.global}/a.json`]: profile("a"),
  };
  const source = async ({ api }) => (await api("GET", "/api/profiles")).body[0].delegation.inherited.timeout.source;
  expect(await source(await standalone({ files }, ["--no-open"]))).toBe("built-in");
  expect(await source(await standalone({ files }))).toBe("project");

  const served = await inPi({ files }, []);
  const pending = source(served);
  expect((await served.session.answer("No, ignore its files")).title).toContain("Use its files?");
  expect(await pending).toBe("built-in");
});

test("a project's first files need no flag", async () => {
  const { api } = await standalone({}, ["--no-open"]);
  expect((await api("PUT", "/api/policy/project", { text: RULES })).body.layers.project.text).toBe(RULES);
  const { body } = await api("POST", "/api/stacks/a", { text: JSON.stringify(stack("a", "A")) });
  expect(body.stacks.map(({ selector }) => selector)).toEqual(["project:a"]);
});

test("the project's port is used while it is free", async () => {
  const holder = createServer().listen(0, "127.0.0.1");
  await once(holder, "listening");
  onTestFinished(() => void holder.close());
  const { port } = holder.address();
  const pi = await createPi({ files: { ".pi/forge/config.json": { webEditor: { port } } } });
  expect(new URL((await serve(pi)).url).port).not.toBe(String(port));
  await once(holder.close(), "close");
  expect(new URL((await serve(pi)).url).port).toBe(String(port));
});

test("a browser that cannot be started is reported, no ticket stays behind, and Ctrl+C ends the command", async () => {
  const { pi, child, stderr } = await standalone({ env: { BROWSER: "no-such-browser" } }, []);
  const tickets = join(pi.configFile, "../tickets");
  await expect.poll(() => existsSync(tickets) && readdirSync(tickets)).toEqual([]);
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(await stderr).toContain("No browser could be started.");
});

test("the editor's code is in no file that Pi or the command loads at its start", () => {
  const loadedBy = (file) => {
    const source = readFileSync(join(ROOT, "dist", file), "utf8");
    return source + [...source.matchAll(/from "\.\/(.+)";/g)].map(([, name]) => loadedBy(name)).join("");
  };
  for (const entry of ["pi.js", "cli.js"]) expect(loadedBy(entry)).not.toContain("// bindings/editor/");
  expect(spawnSync(process.execPath, [CLI, "--help"], { encoding: "utf8" }).stdout).toContain("wicket editor");
});
