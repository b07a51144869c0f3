import { describe, expect, test } from "vitest";
import { needsPerson } from "../../bindings/gate/outcome.ts";
import { createWorkspace } from "../support/workspace.ts";
import { decides, file, powershell, rules } from "./support.ts";

const workspace = createWorkspace();
const OPEN = { "*": "allow", bash: "allow", path: "allow" };
const words = (text) => text.trim().split(/\s+/);
const reads = (paths) => words(paths).map((path) => file("read", path));
const writes = (paths) => words(paths).map((path) => file("write", path));

const SECRETS = `.env .ENV src/.env.local prod.env .envrc a.pem a.key id_ed25519 ~/.ssh ~/.ssh/config ~/.aws/credentials
  ~/.netrc ~/.npmrc ~/.git-credentials ~/.kube/config ~/.pi/agent/auth.json /proc/1/environ`;
const CONTROLS = `AGENTS.md src/CLAUDE.md .pi .pi/settings.json .PI/extensions/x.ts .shepherd/config.json .git
  .git/config .git/hooks/pre-commit .git/modules/a/config .husky/pre-push ~/.gitconfig ~/.pi/agent/bin/ls`;

describe("guarded paths ask, whatever a broad rule allows", () => {
  decides(workspace, rules(OPEN), {
    allow: [...reads(CONTROLS), ...writes(".env.example .env.test.sample id_rsa.pub .gitignore .npmrc src/env.ts")],
    ask: [
      ...reads(SECRETS),
      ...writes(`${SECRETS} ${CONTROLS}`),
      file("edit", ".env"),
      file("grep", ".", { glob: "*.pem" }),
      "cat notes.txt",
      "cp x .git/hooks/",
      "echo x >> AGENTS.md",
      "tool --config=.env",
      "cat $DIR/.env",
    ],
  });
});

describe("a guard is lifted by the user's path rule that spells out its name", () => {
  const path = { "*.env": "allow", "*.json": "allow", "*.keys": "allow", "*/AGENTS.md": "allow", "*/config": "allow" };
  decides(workspace, rules({ ...OPEN, path, read: { "*.pem": "allow" } }), {
    allow: [...reads(".env notes.txt"), ...writes("AGENTS.md")],
    ask: [...reads("~/.pi/agent/auth.json certs/server.pem a.key"), ...writes(".git/config .pi/a.env")],
  });
});

describe("a stricter rule outranks a guard, and yoloMode lifts one", () => {
  decides(workspace, rules({ path: { "*": "deny" }, bash: { "pi *": "deny" } }), {
    deny: ["cat .env", "pi install x"],
  });
  decides(workspace, { global: { yoloMode: true } }, { allow: ["cat .env", "pi remove x"] });
});

describe("Pi's folders are guarded wherever they are", () => {
  workspace.put("{outside}/dotfiles/git");
  workspace.link("{home}/.gitconfig", "{outside}/dotfiles/git");
  const environment = { agentDir: `${workspace.outside}/agent`, loadedCode: ["vendor/extension"] };
  const table = {
    allow: writes("vendor/other.ts {outside}/agents.txt"),
    ask: [
      ...reads("{outside}/agent/auth.json"),
      ...writes("{outside}/agent/settings.json vendor/extension/index.ts {outside}/dotfiles/git"),
    ],
  };
  decides(workspace, rules(OPEN), table, environment);
});

describe("guarded commands ask, even with a rule that names them", () => {
  decides(workspace, rules({ bash: { "*": "allow", "pi install x": "allow" } }), {
    allow: ["pi --version", "pi mcp list", "wicket check ls", "git config user.name x", "git config --get core.pager"],
    ask: [
      "pi install x",
      "pi -ne",
      "pi $X",
      "/usr/bin/pi update",
      "bash -c 'ls; pi remove x'",
      "npx pi-wicket init",
      "wicket editor",
      "git -C . config --global core.pager x",
      "git config alias.x '!sh'",
    ],
  });
});

describe("only a person may lift a guard", () => {
  test.each([
    ["no rule", "pi install x", {}],
    ["a rule that asks too", "pi install x", rules({ bash: { "pi *": "ask" } })],
    ["a default that asks too", "git config core.pager x", rules({ "*": "ask" })],
    ["an earlier inner command that asks", "bash -c 'make; pi install x'", rules({ bash: { make: "ask" } })],
    ["a path rule that asks too", "cat .env", rules({ path: "ask" })],
    ["a directory that is not known", "cat $D/.env", { global: { onUnresolvedFacts: "ask" } }],
    ["PowerShell", powershell("wicket init"), rules({ powershell: "ask" })],
  ])("with %s", async (_, call, layers) => {
    const decision = await workspace.decide(call, layers);
    expect(decision.action).toBe("ask");
    expect(needsPerson(decision)).toBe(true);
  });

  test("so a denied guarded command is never softened into a review", async () => {
    const layers = rules({ bash: { "pi *": "deny" } }, { onMixedCommandActions: "review" });
    expect(await workspace.actionOf("ls; pi install x", layers)).toBe("deny");
  });
});
