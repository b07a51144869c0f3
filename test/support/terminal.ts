// Pi's terminal UI, in a tmux of its own.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, vi } from "vitest";
import { PI_CLI } from "./setup.mjs";

/** A dialog takes no answer until the keys have rested for a moment. */
const REST_MILLISECONDS = 600;

export async function openTerminal(pi: { cwd: string; home: string; env: NodeJS.ProcessEnv }, ...flags: string[]) {
  const options = { cwd: pi.cwd, env: { ...pi.env, LANG: "C.UTF-8" }, encoding: "utf8" } as const;
  const tmux = (...args: string[]) => execFileSync("tmux", ["-u", "-S", join(pi.home, "tmux"), ...args], options);
  tmux("new-session", "-d", "-x", "80", "-y", "24", process.execPath, PI_CLI, ...flags);
  onTestFinished(() => void tmux("kill-server"));

  const terminal = {
    screen: (...more: string[]) => tmux("capture-pane", "-p", ...more),
    /** Waits until the screen shows this, and returns the screen. */
    async shows(text: string | RegExp) {
      await vi.waitFor(() => expect(terminal.screen()).toMatch(text), { timeout: 30_000, interval: 30 });
      return terminal.screen();
    },
    type: (text: string) => void tmux("send-keys", "-l", "--", text),
    async press(...keys: string[]) {
      await setTimeout(REST_MILLISECONDS);
      tmux("send-keys", ...keys);
    },
    async submit(text: string) {
      terminal.type(text);
      await terminal.press("Enter");
    },
  };
  await terminal.shows("wicket: ");
  return terminal;
}
