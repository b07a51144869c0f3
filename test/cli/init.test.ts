import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { createCommandLine } from "../support/system-node.ts";

const { wicket, configure, configFiles, link, put, outside } = createCommandLine();
const { global } = configFiles;

test("init writes a policy that is valid, applies, and leads editors to its schema", () => {
  expect(wicket(["init"])).toEqual({ status: 0, stdout: expect.stringContaining(global), stderr: "" });
  expect(readdirSync(dirname(global))).toEqual(["config.json"]);
  expect(existsSync(new URL(JSON.parse(readFileSync(global, "utf8")).$schema))).toBe(true);
  expect(wicket(["validate", "--strict"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("rules, valid"),
  });
  expect(wicket(["check", "rm -rf /"]).stdout).toMatch(/^deny\n/);
});

test("init leaves a config alone, even one that validate finds broken", () => {
  const text = '// mine\n{ "yolomode": true }';
  configure({ global: text });
  expect(wicket(["init"])).toEqual({ status: 1, stdout: "", stderr: expect.stringContaining("exists already") });
  expect(readFileSync(global, "utf8")).toBe(text);
  expect(wicket(["validate"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(`${global}:2:3: error: yolomode is not a setting. Did you mean "yoloMode"?`),
  });
});

test("init leaves a link alone, even one to nowhere", () => {
  link(global, "dotfiles.json");
  expect(wicket(["init"]).status).toBe(1);
  expect(readlinkSync(global)).toBe("dotfiles.json");
});

test("init names the folder that it cannot make", () => {
  put("{outside}/file");
  const result = wicket(["init"], { env: { PI_CODING_AGENT_DIR: `${outside}/file` } });
  expect(result).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(`${outside}/file`) });
});

test("with no config, validate points to init", () => {
  expect(wicket(["validate"])).toMatchObject({ status: 0, stdout: expect.stringContaining("wicket init writes one") });
});
