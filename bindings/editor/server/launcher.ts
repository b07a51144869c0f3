// Opens the user's browser. Anyone can list a process's arguments, so they name only a file. The file is a guarded
// secret, and holds not the token but a ticket that can be traded for it once.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { OWNER_ONLY } from "../../scope/files.ts";
import { isSecret, randomSecret } from "./access.ts";
import { HttpError } from "./http.ts";

const TICKET_MILLISECONDS = 60_000;
const OPENERS: Readonly<Record<string, string>> = { darwin: "open", win32: "explorer.exe" };

export class Launcher {
  readonly #folder: string;
  #ticket: { secret: string; file: string; timer: NodeJS.Timeout } | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Rejects if no browser could be started. */
  async open(origin: string, view: string): Promise<void> {
    this.withdraw();
    const [secret, file] = [randomSecret(), join(this.#folder, `${randomUUID()}.html`)];
    const page = `<!doctype html><meta http-equiv="refresh" content="0;url=${origin}/?ticket=${secret}#${view}">`;
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    writeFileSync(file, page, { flag: "wx", mode: OWNER_ONLY });
    this.#ticket = { secret, file, timer: setTimeout(this.withdraw, TICKET_MILLISECONDS).unref() };
    process.once("exit", this.withdraw);

    const opener = process.env.BROWSER || (OPENERS[process.platform] ?? "xdg-open");
    const child = spawn(opener, [pathToFileURL(file).href], { stdio: "ignore", detached: true });
    child.unref();
    await once(child, "spawn").catch((error) => {
      this.withdraw();
      throw error;
    });
  }

  redeem(given: string): void {
    if (!this.#ticket || !isSecret(given, this.#ticket.secret))
      throw new HttpError(401, "This link has been used or has expired. /perm ui or wicket editor prints a new one.");
    this.withdraw();
  }

  readonly withdraw = (): void => {
    if (!this.#ticket) return;
    const { file, timer } = this.#ticket;
    this.#ticket = undefined;
    clearTimeout(timer);
    process.off("exit", this.withdraw);
    rmSync(file, { force: true });
  };
}
