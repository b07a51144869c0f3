// A headless Chromium that opens no connection of its own.
import { chromium } from "playwright-core";
import { findChromium, NO_CHROMIUM } from "./setup.mjs";

export function launchChromium() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error(NO_CHROMIUM);
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  return chromium.launch({ executablePath, args: [...args, "--disable-sync", "--no-first-run"] });
}
