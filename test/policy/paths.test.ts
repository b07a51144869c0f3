import { renameSync, rmSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { bash, createWorkspace } from "../support/workspace.ts";
import { decides, file, rules } from "./support.ts";

const workspace = createWorkspace();
const { put, link, policy } = workspace;
const read = (path) => file("read", path);
const write = (path) => file("write", path);

put("private/a.txt");
link("to-private", "private");
link("hop", "to-private/a.txt");
link("private/exit", "../f.txt");
link("loop", "loop");
link("dangling", "{outside}/new.txt");
link("{outside}/way-in", "{cwd}");
const PRIVATE = rules({ write: "allow", edit: "allow", path: { "private/*": "deny" } });

describe("path patterns", () => {
  const path = { "docs/*": "deny", "dist/": "deny", "src/**": "deny", "~/a/*": "deny", "$HOME/b": "deny" };
  decides(workspace, rules({ path, external_directory: "allow" }), {
    allow: ["docs2", "other/docs/x", "{outside}/docs/x", "~/b/c"].map(read),
    deny: ["docs", "docs/a/b", "./x/../docs//y", "dist/out.js", "src", "~/a", "~/b"].map(read),
  });
});

describe("an accent matches whether it is composed or not", () => {
  decides(workspace, rules({ path: { "donn\u00e9es/*": "deny", "e\u0301te\u0301/*": "deny" } }), {
    allow: [read("donnees/x")],
    deny: [read("donne\u0301es/x"), "cat \u00e9t\u00e9/x", "cat \u00e9te\u0301/x"],
  });
});

describe("directions", () => {
  const permission = {
    write: "allow",
    edit: "allow",
    path_read: { "docs/*": "allow", "dist/*": "deny" },
    path: { "docs/*": "deny" },
    external_directory_read: "allow",
  };
  decides(workspace, rules(permission), {
    allow: [read("docs/guide.md"), write("dist/out.js"), read("{outside}/data.txt")],
    review: [write("{outside}/data.txt")],
    deny: [write("docs/guide.md"), file("edit", "dist/out.js")],
  });
});

describe("links", () => {
  decides(workspace, PRIVATE, {
    allow: [read("{outside}/way-in/f.txt"), read("out/../f.txt"), "cat new/a/../../f.txt"],
    review: [read("loop"), read("loop/x"), write("dangling"), read("out/data.txt"), "cat out/../f.txt"],
    deny: [
      read("hop"),
      read("private/exit"),
      write("to-private/new/deep.txt"),
      "cat {outside}/way-in/private/a.txt",
      "cat new/a/b/../../../hop",
    ],
  });

  describe("every form of a path must be allowed", () => {
    link("docs/code", "../src");
    decides(workspace, rules({ write: { "docs/*": "allow" } }), {
      allow: [write("docs/x"), "echo > /dev/null"],
      review: [write("docs/code/x"), write("docs/../x")],
    });
  });

  describe("a workspace that is reached through a link", () => {
    const table = { allow: [read("{cwd}/f.txt")], deny: [read("private/a.txt"), read("{cwd}/private/a.txt")] };
    decides(workspace, PRIVATE, table, { cwd: `${workspace.outside}/way-in` });
  });

  test("are looked at again for each call", async () => {
    const loaded = await policy(PRIVATE);
    link("moving", "f.txt");
    expect((await loaded.decide(read("moving"))).action).toBe("allow");
    rmSync(`${workspace.cwd}/moving`);
    link("moving", "private/a.txt");
    expect((await loaded.decide(read("moving"))).action).toBe("deny");
  });

  test.each(["moved away", "deleted"])(
    "count in place of the process's own directory, once that is %s",
    async (fate) => {
      const cwd = `${workspace.outside}/${fate}/app`;
      for (const folder of [cwd, "{outside}/vault"]) put(`${folder}/f.txt`);
      link(`${cwd}/secret.txt`, "{outside}/vault/f.txt");
      const before = process.cwd();
      process.chdir(cwd);
      onTestFinished(() => process.chdir(before));
      const loaded = await policy(rules({ path: { "*/vault/*": "deny" } }), { cwd });
      const actionsOn = (name) => [read(name), bash(`cat ${name}`)].map((call) => loaded.decideNow(call).action);
      expect([actionsOn("f.txt"), actionsOn("secret.txt")]).toEqual([
        ["allow", "allow"],
        ["deny", "deny"],
      ]);

      if (fate === "deleted") rmSync(cwd, { recursive: true });
      else renameSync(cwd, `${cwd}-old`);
      link(cwd, "{outside}/vault");
      expect(actionsOn("f.txt")).toEqual(["deny", "deny"]);
    },
  );
});

describe("roots", () => {
  decides(
    workspace,
    { global: { workingDirectory: { allowRoots: ["../outside", "~/dev"] } } },
    {
      allow: [read("out/data.txt"), read("~/dev/x"), "cd {outside} && ls"],
      review: [read("~/development/x"), read("{cwd}2/x"), read("/")],
    },
  );
});

describe("the spellings that Pi's file tools accept", () => {
  for (const name of ["cafe\u0301", "it\u2019s", "1\u202fPM.png", "a b"]) link(name, "private/a.txt");
  decides(workspace, PRIVATE, {
    allow: [read("$HOME/x"), read("~user/x"), read(" private/a.txt"), file("ls", ""), file("ls", null)],
    review: [read("~"), read("file://{outside}/data.txt")],
    deny: [
      ...["@private/a.txt", "file://{cwd}/%70rivate/a.txt", "file://localhost{cwd}/hop", "~/../app/hop"].map(read),
      ...["caf\u00e9", "it's", "1 PM.png", "a\u00a0b"].map(read),
      ...["ls", "grep", "find", "edit"].map((tool) => file(tool, "it's")),
      write("@private/new.txt"),
    ],
  });
});

/** A disk that ignores letter case, and holds these folders. */
function foldingDisk(...folders) {
  const realPath = (path) => folders.find((folder) => folder.toLowerCase() === path.toLowerCase());
  return { kind: (path) => realPath(path) && "directory", linkTarget: () => undefined, realPath, list: () => [] };
}

describe("letter case", () => {
  describe("counts on Linux", () => {
    const environment = { platform: "linux", cwd: "/app", disk: foldingDisk() };
    decides(workspace, PRIVATE, { allow: [read("PRIVATE/a.txt")] }, environment);
  });

  describe("is the stored one on macOS", () => {
    const environment = { platform: "darwin", cwd: "/app", disk: foldingDisk("/app", "/app/private") };
    decides(workspace, PRIVATE, { allow: [read("/APP/x")], deny: [write("PRIVATE/new.txt")] }, environment);
  });
});

describe("Windows", () => {
  const disk = foldingDisk("C:/Work", "C:/data");
  const environment = { platform: "win32", cwd: "C:\\Work", home: "C:\\Users\\me", disk };
  const layers = rules({ write: "allow", path: { "*/private/*": "deny", "C:\\data\\*": "deny" } });
  const table = {
    allow: [read("c:\\work\\x"), read("/c/Work/x"), read("C:x"), read("\\Work\\x"), "ls > NUL"],
    review: [read("D:\\Work\\x"), read("D:x"), read("C:\\Work2"), read("..\\x"), read("\\\\server\\share\\x")],
    ask: [read(".env::$DATA"), read(".ENV. "), read("~\\.ssh\\config"), write(".GIT\\config")],
    deny: [
      ...["PRIVATE\\x", "c:/DATA./x", "/mnt/c/data/x", "/cygdrive/c/data", "\\\\?\\C:\\data\\x"].map(read),
      read("file:///C:/data/x"),
      "cat /c/data/x",
    ],
  };
  decides(workspace, layers, table, environment);

  test("a network share is never looked at", async () => {
    const seen = [];
    const watched = { ...disk, kind: (path) => void seen.push(path), realPath: (path) => void seen.push(path) };
    await workspace.decide("cat //server/share/x //server/share/*", {}, { ...environment, disk: watched });
    expect(seen).toContain("C:/Work");
    expect(seen.filter((path) => path.includes("server"))).toEqual([]);
  });
});

test("a link is followed however long its name, where the file system allows that", async () => {
  const name = "x".repeat(300);
  const disk = {
    kind: (path) => (path.endsWith(name) ? "link" : "directory"),
    linkTarget: () => ".env",
    realPath: (path) => path,
    list: () => [],
  };
  const policy = await workspace.policy({}, { disk });
  expect((await policy.decide(workspace.call(`cat ${name}`))).action).toBe("ask");
});
