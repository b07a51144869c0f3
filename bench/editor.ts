// How soon the editor's page answers a keystroke, and how long it takes over 10,000 past calls. No command is run but
// `wicket`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { Page } from "playwright-core";
import { logFolder } from "../bindings/scope/locations.ts";
import { launchChromium } from "../test/support/chromium.ts";
import { CLI } from "../test/support/setup.mjs";
import { columns, MACHINE } from "./report.ts";
import { createWorkloads } from "./workloads.ts";
import { createWorkspace, inTemporaryFolder, node, type Workspace, writeFile } from "./workspace.ts";

const PAST_CALLS = 10_000;
const TYPED_COMMANDS = 12;
const REPLAYS = 9;
const row = columns(52, 11);

interface Sample {
  /** From the event to the new result, laid out. */
  readonly elapsed: number;
  /** The longest time in between for which the page could not have taken input. */
  readonly stall: number;
}

/** Runs in the page: times from the next key or focus event until a section has been busy and is so no longer. */
function timeSection(label: string): { sample: Promise<Sample> } {
  const section = document.querySelector(`[aria-label="${label}"]`) as HTMLElement;
  const stop = new AbortController();
  let [start, tick, stall] = [0, 0, 0];
  const beat = () => {
    if (start > 0) stall = Math.max(stall, performance.now() - tick);
    tick = performance.now();
  };
  const timer = setInterval(beat, 4);
  const begin = ({ timeStamp }: Event) => {
    [start, tick] = [timeStamp, timeStamp];
    stop.abort();
  };
  for (const name of ["keydown", "focus"]) addEventListener(name, begin, { capture: true, signal: stop.signal });
  const sample = new Promise<Sample>((resolve) =>
    new MutationObserver((_, observer) => {
      if (section.ariaBusy === "true") return;
      document.body.getBoundingClientRect();
      beat();
      resolve({ elapsed: performance.now() - start, stall });
      observer.disconnect();
      clearInterval(timer);
    }).observe(section, { attributeFilter: ["aria-busy"] }),
  );
  return { sample };
}

async function time(page: Page, section: string, act: () => Promise<unknown>): Promise<Sample> {
  const timing = await page.evaluateHandle(timeSection, section);
  await act();
  return timing.evaluate(({ sample }) => sample);
}

async function settle(page: Page): Promise<void> {
  await page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'));
}

async function typeInto(page: Page, section: string, text: string, between?: () => Promise<void>): Promise<Sample[]> {
  const samples: Sample[] = [];
  for (const key of text) {
    samples.push(await time(page, section, () => page.keyboard.type(key)));
    await between?.();
  }
  return samples;
}

function printTimes(label: string, times: readonly number[]): void {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number) => `${sorted[Math.ceil(share * sorted.length) - 1]?.toFixed(1)} ms`;
  console.log(row(label, [String(times.length), at(0.5), at(0.95), at(1)]));
}

/** Returns some commands to type. */
function writeHistory(workspace: Workspace, corpus: string | undefined): string[] {
  const workloads = createWorkloads(workspace, corpus);
  const calls = [...workloads.flatMap(({ calls }) => calls), ...workloads.flatMap(({ warmup }) => warmup)];
  const lines = calls.slice(0, PAST_CALLS).map(({ toolName, input }) => {
    const entry = { time: new Date(), tool: toolName, input, action: "allow", source: "policy", cwd: workspace.cwd };
    return `${JSON.stringify(entry)}\n`;
  });
  writeFile(join(logFolder(workspace.agentDir), "guardian-2026-01-01.jsonl"), lines.join(""));
  const commands = calls.map(({ input }) => String(input.command)).filter((text) => /^[ -~]{20,120}$/.test(text));
  return commands.slice(0, TYPED_COMMANDS);
}

async function measure(page: Page, commands: readonly string[]): Promise<void> {
  const elapsed = (samples: readonly Sample[]) => samples.map((sample) => sample.elapsed);
  await page.getByText("10,000 past calls").waitFor();
  await settle(page);
  console.log(row("", ["samples", "median", "p95", "worst"]));
  const typed: Sample[] = [];
  for (const command of commands) {
    await page.getByLabel("Call", { exact: true }).press("ControlOrMeta+a");
    await page.keyboard.press("Backspace");
    await settle(page);
    typed.push(...(await typeInto(page, "Try a call", command)));
  }
  printTimes("Keystroke in a call to its verdict", elapsed(typed));

  await page.getByText('"rm *"', { exact: true }).click();
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  const pause = () => settle(page);
  printTimes("Keystroke in a rule to the verdict", elapsed(await typeInto(page, "Try a call", "x".repeat(30), pause)));
  const edits = await typeInto(page, "Impact", "x".repeat(REPLAYS), pause);
  printTimes("Keystroke in a rule to the impact on 10,000 calls", elapsed(edits));

  const afresh: Sample[] = [];
  while (afresh.length < REPLAYS) {
    afresh.push(await time(page, "Impact", () => page.evaluate(() => dispatchEvent(new Event("focus")))));
    await settle(page);
  }
  printTimes("The same, with the log and the disk read afresh", elapsed(afresh));
  printTimes(
    "Longest stall of the page in each of those",
    [...edits, ...afresh].map(({ stall }) => stall),
  );
}

const { values } = parseArgs({ options: { corpus: { type: "string" } } });
await inTemporaryFolder(async (root) => {
  const workspace = createWorkspace(root);
  const commands = writeHistory(workspace, values.corpus);
  node(workspace, [CLI, "init"]);
  const server = spawn(process.execPath, [CLI, "editor", "--no-open"], workspace);
  try {
    const [url] = await once(server.stdout, "data");
    const browser = await launchChromium();
    console.log(`Chromium ${browser.version()}, ${MACHINE}, the reference policy`);
    const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
    await page.goto(String(url).trim());
    await measure(page, commands).finally(() => browser.close());
  } finally {
    server.kill();
  }
});
