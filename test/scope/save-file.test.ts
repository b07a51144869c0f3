import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { saveFile } from "../../bindings/scope/files.ts";
import { temporaryFolder } from "../support/pi.ts";

test("saving creates the file and its folders, and leaves no draft", () => {
  const folder = join(temporaryFolder(), "a/b");
  saveFile(join(folder, "config.json"), undefined, "{}");
  expect(readdirSync(folder)).toEqual(["config.json"]);
});

test.each(["{}", undefined])("a file that has changed since it held %j is left alone", (before) => {
  const file = join(temporaryFolder(), "config.json");
  writeFileSync(file, "theirs");
  expect(() => saveFile(file, before, "ours")).toThrow("has changed since it was read");
  expect(readFileSync(file, "utf8")).toBe("theirs");
});

test.each([0o600, 0o666])("a linked file stays a link, and keeps its mode: %d", (mode) => {
  const [real, link] = ["real.json", "config.json"].map((name) => join(temporaryFolder(), name));
  writeFileSync(real, "old");
  chmodSync(real, mode);
  symlinkSync(real, link);
  saveFile(link, "old", "new");
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect([readFileSync(real, "utf8"), statSync(real).mode & 0o777]).toEqual(["new", mode]);
});
