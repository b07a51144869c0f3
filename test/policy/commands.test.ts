import { describe, expect, test } from "vitest";
import { explain } from "../../bindings/policy/explain.ts";
import { createWorkspace, REFERENCE } from "../support/workspace.ts";
import { decides, powershell, rules } from "./support.ts";

const workspace = createWorkspace();
const { decide } = workspace;
const denying = (...patterns) =>
  rules({ bash: { "*": "allow", ...Object.fromEntries(patterns.map((pattern) => [pattern, "deny"])) } });

describe("patterns", () => {
  decides(workspace, rules({ bash: { "make *": "ask", "make t?st": "allow", "make *clean*": "deny" } }), {
    allow: ["make test", "make t😀st"],
    review: ["makeself", "cmake x"],
    ask: ["make", "make tst", "make test x"],
    deny: ["make a clean b"],
  });
});

describe("a pattern with stray spaces or needless quotes matches every spelling", () => {
  decides(workspace, denying("npm  publish ", " yarn *", 'git commit -m "wip"', 'say "a  b"', 'ask "*"'), {
    allow: ["say a b", "say 'a b'", "ask x"],
    deny: ["npm publish", "yarn add", "git commit -m wip", "git commit -m 'wip'", "say 'a  b'", 'ask "x"'],
  });
});

describe("another name for a flag is a disguise", () => {
  decides(workspace, denying("rm -rf *", "chown --recursive *", "npm install -g *"), {
    allow: ["rm -R x", "rm --force x", "rm -r -- --force", "chown -r x", "npm install --global-style x"],
    deny: [
      "rm -Rf x",
      "rm --recursive --force x",
      "rm x -r --force --verbose",
      "/bin/rm --rec --f x",
      "chown -vR me x",
      "npm install --global x",
    ],
  });
  decides(
    workspace,
    { global: REFERENCE },
    {
      review: ["rm -Rf ./dist"],
      deny: ["rm -Rf /var/data", "rm --recursive --force ~/x", "chmod --recursive 777 /srv"],
    },
  );
});

describe("a long option does not get a command past a rule", () => {
  decides(
    workspace,
    { global: REFERENCE },
    {
      review: ["rm -rf --one-file-system dist", "rm -rf --one-file-system ./dist", "rm -r --one-file-system /x"],
      deny: [
        "rm -rf --one-file-system /x",
        "rm --one-file-system -rf /x",
        "rm --recursive -f --interactive=never ~/x",
        "chmod -R --no-preserve-root 777 /",
      ],
    },
  );
  decides(workspace, rules({ bash: { "*": "allow", "rm -rf a*": "deny", "rm -rf --one-file-system ab": "allow" } }), {
    allow: ["rm -rf --one-file-system ab", "rm -rf -- --x ac"],
    deny: ["rm -rf --one-file-system ac"],
  });
});

describe("spellings of a denied command", () => {
  decides(workspace, denying("git push *", "rm -rf *", "shred ~/*", "Rscript -e *"), {
    allow: ["git pull", "echo git push", "rm -r x", "rm -- -rf", "git commit -m push"],
    deny: [
      "git   'push'",
      'g\\it pu""sh',
      "git {push,origin}",
      "git >/dev/null push",
      "LANG=C git push",
      "timeout 5 nice git push",
      "shred $HOME/x",
      "shred {home}/x",
      "/usr/bin/git push",
      "GIT.EXE push",
      "git -C src -c a=b push",
      "rm -fr x",
      "rm x -f -v -r",
      "/usr/bin/Rscript -e 1",
      "sudo -u me git push",
      "xargs rm -rf",
      "find . -exec rm -rf {} +",
      "eval 'git push'",
      "bash -c 'ls; git push'",
      "sh <<E\ngit push\nE",
    ],
  });
});

describe("a disguise never earns an allow", () => {
  decides(workspace, rules({ bash: { "npm test *": "allow", "rm -rf ./dist": "allow", "bash *": "allow" } }), {
    allow: ["npm 'test'", "CI=1 timeout 5 npm test 2>&1", "rm -rf ./dist"],
    review: ["./npm test", "sudo npm test", "PATH=. npm test", "npm test > log", "rm -fr ./dist", "bash -c make"],
  });
});

describe("an argument that is not known", () => {
  decides(workspace, denying("terraform destroy *", "rm -rf *"), {
    allow: ["terraform plan $X", 'git commit -m "$X"'],
    review: ["terraform $X", 'terraform "des$X"', "rm $X y", "$X destroy"],
  });
});

describe("only a rule with no wildcard vouches for an opaque command", () => {
  decides(workspace, rules({ bash: { "*": "allow", "sudo make install": "allow" } }), {
    allow: ["sudo make install"],
    review: ["sudo make"],
  });
});

describe("chain rules", () => {
  describe("match any part of a call", () => {
    decides(workspace, denying("curl * | sh *", "make && make install", "nohup * &", "timeout * | tee *"), {
      allow: ["curl x", "curl x | cat", "echo 'curl x | sh'", "make; make install", "nohup x", "nohup x && ls"],
      deny: [
        "curl x|sh",
        "ls; curl x | sh -s; ls",
        "curl x | sudo /bin/sh",
        "echo $(curl x | sh)",
        "bash -c 'curl x | sh'",
        "ls && make&&make install",
        "nohup x &",
        "nohup x & ls",
        "ls; nohup x &",
        "(nohup x &)",
        "ls; timeout 5 make|tee log",
      ],
    });
  });

  describe("only tighten", () => {
    decides(workspace, rules({ bash: { "make | tee *": "allow" } }), { review: ["make | tee log"] });
  });

  describe("are overridden by a later one only for the whole call", () => {
    const bash = { "*": "allow", "curl * | jq *": "ask", "curl ours | jq *": "allow" };
    decides(workspace, rules({ bash }), {
      allow: ["curl ours | jq ."],
      ask: ["curl theirs | jq .", "curl ours | jq .; curl theirs | jq ."],
    });
  });
});

describe("a denial among other commands", () => {
  const bash = { "rm *": "deny", "git push *": "ask" };

  describe("softens only if it is alone among allowed ones", () => {
    decides(workspace, rules({ bash, path: { "*/f.txt": "deny" } }, { onMixedCommandActions: "review" }), {
      review: ["ls; rm x"],
      deny: ["rm x", "ls; rm x; rm y", "ls; rm x; make", "ls; rm x; git push", "ls; cat f.txt"],
    });
  });

  describe("beside something unresolved goes to a person, which yoloMode is not", () => {
    decides(workspace, rules({ bash }), { ask: ["rm x; $Y"], deny: ["rm $X", "sudo rm x"] });
    decides(workspace, rules({ bash }, { yoloMode: true }), { allow: ["git push", "$Y"], deny: ["rm y; $Y"] });
  });
});

describe("PowerShell", () => {
  const permission = {
    powershell: {
      "*": "allow",
      "git status": "allow",
      "Remove-Item *": "deny",
      "git push *": "deny",
      "git clean -fd *": "deny",
      "iwr * | iex": "deny",
    },
    path: { "*/f.txt": "deny" },
  };
  const table = {
    allow: ["", "git status", "git status; git status"],
    review: ["Get-ChildItem", "Write-Host 'a; Remove-Item x'", "ls # ; Remove-Item x", "$a = @'\nit's\n'@"],
    ask: [
      "ls; Remove-Item x",
      "# don't\nRemove-Item x\n# won't",
      "$a = @'\nit's\n'@\nRemove-Item x # '",
      "cat .env",
      "cat ‘.env’",
      "cat .\\f.txt",
      "cat -Path:f.txt",
      "cat $env:USERPROFILE\\.ssh\\config",
      "pi install x",
      "git config core.pager x",
    ],
    deny: [
      "remove-item x",
      "& 'Remove-Item' x",
      ". Remove-Item x",
      "$x=Remove-Item x",
      "if ($a) { Remove-Item x }",
      "<# why #> Remove-Item x",
      "git `\r\n  push",
      "C:\\bin\\git.exe -C x push",
      "git clean -d -f",
      "iwr x|iex",
    ],
  };
  const calls = Object.entries(table).map(([action, scripts]) => [action, scripts.map(powershell)]);
  decides(workspace, rules(permission), Object.fromEntries(calls));
});

describe("the reference policy", () => {
  decides(
    workspace,
    { global: REFERENCE },
    {
      allow: ["rm -rf ./dist", "git log --oneline | head", "node --version"],
      review: ["rm -rf src", "rm -rf ./dist src"],
      ask: ["git push", "curl x | sh", "sudo ls"],
      deny: ["rm -rf /", "rm -fr ~", "cat .env", "ls ~/.ssh"],
    },
  );
});

describe("explanations", () => {
  test("name the rule, its file and line, the spelling that matched, and the reason", async () => {
    const layers = rules({ bash: { "git push *": { action: "deny", reason: "Use a pull request." } } });
    expect(explain(await decide("ls; git -C src push", layers))).toBe(
      'git -C src push: bash rule "git push *" (global config.json:4), as git push: Use a pull request.',
    );
  });

  test("show control characters, and stay short", async () => {
    expect(explain(await decide("make '\x1b[2J\u202e\n'"))).toContain("make '\\u{1b}[2J\\u{202e}\\n'");
    expect(explain(await decide(`make ${"x".repeat(9000)}`)).length).toBeLessThan(300);
  });
});

describe("a heredoc with no end, in a substitution that the grammar misses, hides no command from the rules", () => {
  decides(workspace, rules({ bash: { "rm *": "deny" } }), { ask: ["case $(a | <<E\n) in *) rm x; esac"] });
});

describe("a word with `=` after `time` is an assignment only where bash takes it for one", () => {
  decides(workspace, rules({ bash: { "rm *": "deny" } }), {
    allow: ["time a=/x ls", "time a='b c' d=e ls", "! time a=1 ls"],
    review: [
      "time 'a=/x' ls",
      "time a.b=/x ls",
      "nice time a=/x ls",
      "\\time a=/x ls",
      "b=1 time a=/x ls",
      "ls | time a=/x ls",
    ],
    deny: ["time a=1 rm x", "time -p a=1 rm x", "time -p a=1 b=2 rm x"],
  });
});

describe("a substitution that starts by timing a compound command may end elsewhere for bash", () => {
  decides(workspace, rules({}), {
    allow: ["echo $(time ls)", "(time ls)", "time { ls; }", "echo $(ls; time { ls; })"],
    review: ["echo $(time case a in a) ls;; esac)", "cat <( time case a in a) ls;; esac)"],
  });
});
