import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { typedFrom } from "../../bindings/editor/page/policy/call-text.ts";
import { describeCause, describeSubject } from "../../bindings/policy/explain.ts";
import { CASES } from "../cases/cases.ts";
import { createWorkspace } from "../support/workspace.ts";
import { openPage, serve } from "./support.ts";

const { cwd, home, configFiles, put, policy, call } = createWorkspace();

/** The page shows paths from the workspace or the home folder. */
const shortened = (text) => text.replaceAll(`${cwd}/`, "").replaceAll(`${home}/`, "~/");

/** Runs in the page: enters each call as a user would and reads what is shown. */
async function decideInPage(calls) {
  const find = (label) => document.querySelector(`[aria-label="${label}"]`);
  const pause = () => new Promise((resolve) => setTimeout(resolve));
  const settle = async () => {
    do await pause();
    while (find("Try a call").ariaBusy === "true");
  };
  const shown = [];
  for (const { tool, text } of calls) {
    find("Tool").value = tool;
    find("Tool").dispatchEvent(new Event("input"));
    await pause();
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    const keys = navigator.platform.startsWith("Mac") ? { metaKey: true } : { ctrlKey: true };
    find("Call").dispatchEvent(new KeyboardEvent("keydown", { key: "a", ...keys }));
    find("Call").dispatchEvent(
      text ? new ClipboardEvent("paste", { clipboardData }) : new KeyboardEvent("keydown", { key: "Backspace" }),
    );
    await settle();
    const votes = [...find("Votes").children].map(({ textContent }) => textContent);
    shown.push({ action: document.querySelector(".verdict strong").textContent, votes });
  }
  return shown;
}

test("the browser and Node give every case the same action, by the same votes", { timeout: 300_000 }, async () => {
  const { url } = await serve({ cwd, env: { PATH: process.env.PATH, HOME: home, USERPROFILE: home } });
  const { page, field } = await openPage(url);
  await field("Call").waitFor();
  let compared = 0;
  for (const cases of Map.groupBy(CASES, ({ layers }) => JSON.stringify(layers)).values()) {
    const [{ layers }] = cases;
    for (const [layer, file] of Object.entries(configFiles)) {
      if (layers[layer] === undefined) rmSync(file, { force: true });
      else put(file, layers[layer]);
    }
    // The worker asks for the logs once the page has the new configs.
    await Promise.all([page.waitForResponse("**/api/history"), page.evaluate(() => dispatchEvent(new Event("focus")))]);
    const calls = cases.map(({ tool, input }) => call({ tool, input }));
    const inBrowser = await page.evaluate(decideInPage, calls.map(typedFrom));
    const inNode = await policy(layers);
    for (const [index, { id }] of cases.entries()) {
      const { action, votes } = await inNode.decide(calls[index]);
      const rows = votes.map((vote) =>
        shortened(`${vote.action ?? "–"}${describeSubject(vote)}${describeCause(vote)}`),
      );
      const shown = { action: inBrowser[index].action, votes: inBrowser[index].votes.map(shortened) };
      expect.soft(shown, id).toEqual({ action, votes: rows });
      compared++;
    }
  }
  expect(compared).toBeGreaterThan(500);
});
