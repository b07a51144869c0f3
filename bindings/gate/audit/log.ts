// Daily JSON Lines files. Each line is one `write` to a file opened for appending, so a crash loses no line that was
// written and several processes can share the file.
import {
  closeSync,
  constants,
  fchmodSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { OWNER_ONLY } from "../../scope/files.ts";

const FILE_NAME = /^guardian-\d{4}-\d\d-\d\d\.jsonl$/;
const APPEND = constants.O_WRONLY | constants.O_CREAT | constants.O_APPEND;
const LONGEST_RETENTION = 36_500;

function midnight(date: Date, daysLater: number): Date {
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysLater);
}

/** By the local calendar. */
function fileNameFor(date: Date): string {
  const [month, day] = [date.getMonth() + 1, date.getDate()].map((part) => String(part).padStart(2, "0"));
  return `guardian-${date.getFullYear()}-${month}-${day}.jsonl`;
}

/** A process that was killed may have left half a line. */
function endsLine(file: string, size: number): boolean {
  const [descriptor, last] = [openSync(file, "r"), Buffer.alloc(1)];
  try {
    readSync(descriptor, last, 0, 1, size - 1);
    return last.toString() === "\n";
  } finally {
    closeSync(descriptor);
  }
}

export class AuditLog {
  /** Why lines are being lost, while they are. */
  failure: string | undefined;
  readonly folder: string;
  readonly #warn: (message: string) => void;
  #retentionDays = Infinity;
  #hasWarned = false;
  #descriptor: number | undefined;
  #dayEndsAt = 0;
  /** The last write left half a line. */
  #isTorn = false;
  #second = 0;
  #secondText = "";

  constructor(folder: string, warn: (message: string) => void) {
    this.folder = folder;
    this.#warn = warn;
  }

  /** It never throws: the log must not change a decision. */
  append(entry: { readonly id: string; readonly [field: string]: unknown }): void {
    const now = Date.now();
    try {
      const descriptor =
        this.#descriptor !== undefined && now < this.#dayEndsAt ? this.#descriptor : this.#open(new Date(now));
      const line = `${this.#isTorn ? "\n" : ""}{"time":"${this.#timeText(now)}",${JSON.stringify(entry).slice(1)}\n`;
      const written = writeSync(descriptor, line);
      this.#isTorn = written !== Buffer.byteLength(line);
      if (this.#isTorn) throw new Error("the disk is full");
      this.failure = undefined;
    } catch (error) {
      this.failure = (error as Error).message;
      if (!this.#hasWarned) this.#warn(`Wicket cannot write its audit log: ${this.failure}. Calls are still judged.`);
      this.#hasWarned = true;
    }
  }

  /** Formatting a date costs more than the rest of a line. */
  #timeText(now: number): string {
    const milliseconds = now % 1000;
    if (now - milliseconds !== this.#second) {
      this.#second = now - milliseconds;
      this.#secondText = new Date(now).toISOString().slice(0, -4);
    }
    return `${this.#secondText}${String(milliseconds).padStart(3, "0")}Z`;
  }

  /** The next line opens the file again, so one that was moved or deleted is noticed. */
  close(): void {
    const descriptor = this.#descriptor;
    this.#descriptor = undefined;
    try {
      if (descriptor !== undefined) closeSync(descriptor);
    } catch (error) {
      this.failure = (error as Error).message;
    }
  }

  #open(today: Date): number {
    this.close();
    if (this.#dayEndsAt !== 0 && today.getTime() >= this.#dayEndsAt) this.#removeExpired();
    this.#dayEndsAt = midnight(today, 1).getTime();
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const file = join(this.folder, fileNameFor(today));
    this.#descriptor = openSync(file, APPEND, OWNER_ONLY);
    const stats = fstatSync(this.#descriptor);
    if (stats.isFile()) fchmodSync(this.#descriptor, OWNER_ONLY);
    this.#isTorn = stats.isFile() && stats.size > 0 && !endsLine(file, stats.size);
    return this.#descriptor;
  }

  /** Removes older files now, and on each new day. */
  keepFor(days: number): void {
    if (days === this.#retentionDays) return;
    this.#retentionDays = days;
    this.#removeExpired();
  }

  #removeExpired(): void {
    const oldest = fileNameFor(midnight(new Date(), 1 - Math.min(this.#retentionDays, LONGEST_RETENTION)));
    try {
      for (const name of readdirSync(this.folder))
        if (FILE_NAME.test(name) && name < oldest) rmSync(join(this.folder, name), { force: true });
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code !== "ENOENT" && code !== "ENOTDIR") this.#warn(`Wicket cannot remove its old audit logs: ${message}.`);
    }
  }
}
