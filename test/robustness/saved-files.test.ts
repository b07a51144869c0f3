// Every format that Wicket reads, in the forms that people's editors save it in.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { discoverAgents } from "../../bindings/delegation/agents.ts";
import { ProfileConfig } from "../../bindings/delegation/profile-config.ts";
import { readProjectFile, readUserFile } from "../../bindings/delegation/settings.ts";
import { History } from "../../bindings/history/history.ts";
import { historyFilesAt } from "../../bindings/host/history-files.ts";
import { readLayer } from "../../bindings/policy/config/layer.ts";
import { loadRoles } from "../../bindings/roles/files/load.ts";
import { importSillyTavern } from "../../bindings/roles/stack/silly-tavern.ts";
import { readConsent, saveConsent } from "../../bindings/scope/consent.ts";
import { readText } from "../../bindings/scope/files.ts";
import { readPiFacts } from "../../bindings/scope/pi-settings.ts";
import { agentText, folders } from "../delegation/folders.ts";
import { createCommandLine } from "../support/system-node.ts";

const { wicket } = createCommandLine();

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const jsonLines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

const VARIANTS = {
  clean: (text) => text,
  "a byte order mark": (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "a byte order mark and CRLF": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  "no last newline": (text) => text.trimEnd(),
  "blank lines around": (text) => `\n${text}\n \n`,
  comments: (text, { comment = "// Mine.\n/* A note. */\n" }) => text.replace("\n", `\n${comment}`),
  "trailing commas": (text) => text.replace(/\n?[\]}],?$/gm, ",$&"),
  empty: () => "",
  "UTF-16": utf16,
  "UTF-16, big-endian": (text) => utf16(text).swap16(),
  "Windows-1252": (text) => Buffer.from(text, "latin1"),
};

const NOT_UTF8 = /not UTF-8/;
/** What a variant gives in place of the clean file's value: a problem that matches, or another value. */
const USUAL = { empty: /empty/, "UTF-16": NOT_UTF8, "UTF-16, big-endian": NOT_UTF8, "Windows-1252": NOT_UTF8 };
const JSON_LINES = {
  ...USUAL,
  comments: /not JSON/,
  "trailing commas": /not JSON/,
  empty: [],
  "Windows-1252": undefined,
};

function unless(diagnostics, value) {
  if (diagnostics.length > 0) throw new Error(diagnostics[0].message);
  return value();
}

function onlyOne({ all: [{ diagnostics, definition }] }) {
  return unless(diagnostics, () => definition.description);
}

const settings = ({ source, values }) => unless(source.diagnostics, () => values.timeout);

const FORMATS = {
  config: {
    path: "config.json",
    text: json({ permission: { bash: { "café *": "deny" } } }),
    read(_, file) {
      const { source, rules } = readLayer("global", readText(file));
      return unless(source.diagnostics, () => rules[0].pattern);
    },
    value: "café *",
  },
  stack: {
    path: "forge/prompt-stacks/a.json",
    text: json({
      schemaVersion: 1,
      id: "a",
      description: "café",
      items: [
        { kind: "block", id: "b", role: "system", content: "Hi." },
        { kind: "slot", id: "h", slot: "chat-history" },
      ],
    }),
    read: (place) => onlyOne(loadRoles(place, new Set(["chat-history"])).stacks),
    value: "café",
  },
  profile: {
    path: "forge/agent-profiles/a.json",
    text: json({
      schemaVersion: 1,
      type: "pi-forge.agent-profile",
      id: "a",
      description: "café",
      model: { provider: "p", id: "m" },
      thinkingLevel: "low",
      promptStack: null,
    }),
    read: (place) => onlyOne(loadRoles(place, new Set()).profiles),
    value: "café",
  },
  "SillyTavern preset": {
    path: "preset.json",
    text: json({
      prompts: [{ identifier: "main", role: "system", content: "café" }],
      prompt_order: [{ character_id: 1, order: [{ identifier: "main", enabled: true }] }],
    }),
    read: (_, file) => importSillyTavern(readText(file), () => false).stack.items[0].content,
    value: "café",
  },
  "forge config": {
    path: "forge/config.json",
    text: json({ $schema: "café", subagents: { timeoutMs: 7000 } }),
    read(place) {
      const config = new ProfileConfig(place);
      return unless(config.diagnostics, () => config.settingsFor().timeout.milliseconds);
    },
    value: 7000,
  },
  "user's workspace settings": {
    path: "agent/pi-shepherd/config.json",
    text: json({ $schema: "café", timeout: 7 }),
    read: ({ agentDir }) => settings(readUserFile(agentDir)),
    value: 7,
  },
  "project's workspace settings": {
    path: "app/.shepherd/config.json",
    text: json({ $schema: "café", projectScope: true, timeout: 7 }),
    read: ({ cwd }) => settings(readProjectFile(cwd)),
    value: 7,
  },
  "Markdown agent": {
    path: "agent/agents/a.md",
    text: agentText("a", "tools: [read, grep]", "café\nau lait"),
    comment: "# Mine.\n",
    read(place) {
      const { diagnostics, agents } = discoverAgents(place, "user");
      return unless(diagnostics, () => agents.map(({ tools, instructions }) => [tools, instructions]));
    },
    value: [[["read", "grep"], "café\nau lait"]],
    others: { ...USUAL, empty: /no front matter/ },
  },
  // Without an answer Wicket asks again, and says why if it cannot keep the new one.
  "trusted-projects.json": {
    path: "agent/extensions/pi-permission-guardian/trusted-projects.json",
    text: json({ projects: { "/café": false, "{cwd}": true } }),
    read({ agentDir, cwd }) {
      const before = readConsent(agentDir, cwd);
      saveConsent(agentDir, cwd, false);
      return [before, readConsent(agentDir, cwd)];
    },
    value: [true, false],
    others: { ...USUAL, empty: [undefined, false] },
  },
  // It counts exactly where it does for Pi, which reports a file that it cannot use.
  "Pi's settings.json": {
    path: "agent/settings.json",
    text: json({ theme: "café", shellPath: "/bin/zsh" }),
    read: (place) => readPiFacts(place).shell.shellPath ?? "ignored",
    value: "/bin/zsh",
    others: Object.fromEntries(
      ["comments", "trailing commas", "empty", "UTF-16", "UTF-16, big-endian"].map((name) => [name, "ignored"]),
    ),
  },
  "batch lines": {
    path: "calls.jsonl",
    text: jsonLines({ tool: "bash", input: { command: "echo café" } }, { tool: "read", input: { path: ".env" } }),
    read(_, file) {
      const { stdout } = wicket(["check", "--batch"], { input: readFileSync(file) });
      const answers = (stdout.match(/.+/g) ?? []).map((line) => JSON.parse(line));
      const problems = answers.flatMap(({ error }) => (error ? { message: error } : []));
      return unless(problems, () => answers.map(({ action }) => action));
    },
    value: ["allow", "ask"],
    others: JSON_LINES,
  },
  "history lines": {
    path: "history.jsonl",
    text: jsonLines({ command: "echo café" }, { tool: "read", input: { path: ".env" } }),
    async read(_, file) {
      const history = new History(historyFilesAt(file));
      const entries = (await Array.fromAsync(history)).flat();
      return unless(history.problems, () => entries.map(({ call }) => call.tool));
    },
    value: ["bash", "read"],
    others: JSON_LINES,
  },
};

describe.each(Object.entries(FORMATS))("%s", (_, format) => {
  test.each(Object.entries(VARIANTS))("%s: it works, or the message names the cause", async (variant, save) => {
    const { path, text, read, value, others = USUAL } = format;
    const place = folders({ [path]: "" });
    const file = join(place.root, path);
    writeFileSync(file, save(text.replace('"{cwd}"', JSON.stringify(place.cwd)), format));
    const expected = others[variant] ?? value;
    const reading = (async () => read(place, file))();
    if (expected instanceof RegExp) await expect(reading).rejects.toThrow(expected);
    else expect(await reading).toEqual(expected);
  });
});
