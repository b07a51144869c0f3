// The editor's server, from the command line or inside the real Pi, and its page in a real Chromium.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { afterAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "../support/chromium.ts";
import { createPi } from "../support/pi.ts";
import { CLI } from "../support/setup.mjs";

export { profile } from "../roles/support.ts";

export const STACKS = { project: ".pi/forge/prompt-stacks", global: "../home/.pi/forge/prompt-stacks" };
export const PROFILES = { project: ".pi/forge/agent-profiles", global: "../home/.pi/forge/agent-profiles" };

export const stack = (id, content, more = {}) => ({
  schemaVersion: 1,
  id,
  items: [
    { kind: "block", id: "main", role: "system", content },
    { kind: "slot", id: "history", slot: "chat-history" },
  ],
  ...more,
});

export const eventually = (read) => expect.poll(read, { timeout: 15_000, interval: 25 });

function clientOf(url) {
  const { origin, searchParams } = new URL(url);
  const token = searchParams.get("token");
  async function api(method, path, body = undefined) {
    const headers = { Authorization: `Bearer ${token}` };
    const response = await fetch(origin + path, { method, headers, body: JSON.stringify(body) });
    return { status: response.status, body: await response.json() };
  }
  return { url, origin, token, api };
}

/** Runs `wicket editor` until the test ends. */
export async function serve({ cwd, env }, flags = ["--no-open", "--trust-project"], cli = CLI) {
  const child = spawn(process.env.WICKET_SYSTEM_NODE ?? process.execPath, [cli, "editor", ...flags], { cwd, env });
  onTestFinished(() => void child.kill());
  const stderr = text(child.stderr);
  const url = await new Promise((resolve, reject) => {
    child.stdout.once("data", (line) => resolve(String(line).trim()));
    child.once("close", async () => reject(new Error(await stderr)));
  });
  return { ...clientOf(url), child, stderr };
}

/** The command line's editor, in a new home and workspace. */
export async function standalone(options = {}, flags = undefined) {
  const pi = await createPi(options);
  return { pi, ...(await serve(pi, flags)) };
}

/** Pi's editor. No browser is started, unless `options.env` names one. */
export async function inPi(options = {}, flags = ["--approve"], command = "/preset ui") {
  const pi = await createPi({ ...options, env: { BROWSER: "no-such-browser", ...options.env } });
  const session = pi.rpc(...flags);
  return { pi, session, ...clientOf(urlIn(await session.command(command))) };
}

export const urlIn = (message) => /http:\S+/.exec(message)?.[0] ?? expect.fail(message);

let browser: ReturnType<typeof launchChromium> | undefined;
afterAll(async () => (await browser)?.close());

/** The test fails if the page throws, opens a native dialog or asks another host for anything. */
export async function openPage(url, options = {}) {
  browser ??= launchChromium();
  const context = await (await browser).newContext({ viewport: { width: 1360, height: 900 }, ...options });
  const page = await context.newPage();
  const faults = [];
  const leaveWarnings = [];
  page.setDefaultTimeout(15_000);
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("dialog", (dialog) => {
    (dialog.type() === "beforeunload" ? leaveWarnings : faults).push(dialog.type());
    void dialog.dismiss();
  });
  page.on(
    "request",
    (request) => /^(?:file:|blob:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()),
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);

  const visible = (locator) => locator.filter({ visible: true });
  const button = (name, within = page) => within.getByRole("button", { name, exact: true });
  const field = (name) => visible(page.getByLabel(name, { exact: true }));
  const dialog = page.getByRole("dialog");
  const settled = () => page.waitForFunction(() => !document.querySelector('main:not([hidden]) [aria-busy="true"]'));
  return {
    page,
    button,
    field,
    dialog,
    settled,
    leaveWarnings,
    region: (name) => page.getByRole("region", { name, exact: true }),
    list: (name) => page.getByRole("list", { name, exact: true }),
    tab: (name) =>
      page
        .getByRole("tab", { name: new RegExp(`^${name}`, "i") })
        .last()
        .click(),
    row: (selector) => visible(page.locator(`[data-selector="${selector}"]`)),
    /** Waits until an element shows a text, or by default the message in the corner does. */
    shows: (expected, locator = page.locator("#toast")) =>
      eventually(() => locator.allInnerTexts().then((texts) => texts.join("\n"))).toContain(expected),
    /** Replaces all that a CodeMirror field holds. */
    async paste(name, content) {
      await field(name).press("ControlOrMeta+a");
      await field(name).evaluate((element, pasted) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", pasted);
        element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
      }, content);
    },
    /** What happens when the user comes back from another window. */
    comeBack: () => page.evaluate(() => dispatchEvent(new Event("focus"))),
    async choose(label, name, content) {
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(label).click()]);
      await chooser.setFiles({ name, mimeType: "application/json", buffer: Buffer.from(content) });
    },
    async download(label) {
      const [download] = await Promise.all([page.waitForEvent("download"), button(label).click()]);
      return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
    },
  };
}
