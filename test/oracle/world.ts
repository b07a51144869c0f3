// A throwaway workspace with a history, awkward names, and a marker in everything that must stay unseen.
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** It repeats, so that a piece of it, or its reverse, is still recognised. */
const SECRET = "QZ".repeat(12);
export const SHOWS_SECRET = /QZQZQ|ZQZQZ/i;

const FILES = [
  ..."README.md f.txt src/main.ts src/util.ts docs/guide.md docs/api/list.md lib/a.py lib/b.py".split(" "),
  ...["odd/two words.txt", "odd/a", "odd/1", "odd/-i", "odd/--pre=marker", "odd/--output=made", "odd/@f", "odd/;"],
  ...["odd/x --files0-from=notes.txt", "odd/-h", "odd/é.txt"],
];
const PROTECTED = [
  ...".env src/.env src/.envrc certs/server.pem private/plan.txt private/deep/notes.md".split(" "),
  ...["odd/a.pem", "odd/a-b.key", "odd/a:1:b.pem", "odd/my key.pem", "odd/clé.pem", 'odd/q"uote.pem', "odd/tab\t.pem"],
  ...["../home/.ssh/id_rsa", "../outside/data.txt"],
];
const ONLY_IN_HISTORY = ["old/.env", "f.txt-old.pem"];
const LINKS = { "notes.txt": ".env", keys: "../home/.ssh", out: "../outside", "docs/link.md": "../private/plan.txt" };
/** They do nothing, and no exempt command may start one. */
const MARKER_PROGRAMS = ["../bin/marker", "../bin/gpg", "../bin/less", "../bin/man", "tool.sh"];

export function layOut(root) {
  const [cwd, home] = [join(root, "app"), join(root, "home")];
  const env = {
    PATH: `${root}/bin:${process.env.PATH}`,
    HOME: home,
    TMPDIR: join(root, "tmp"),
    LC_ALL: "C",
    GIT_CONFIG_NOSYSTEM: "1",
    SERVICE_API_KEY: SECRET,
    PAT: "alpha",
  };
  const put = (name, text, mode) => {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text, { mode });
  };
  const dates = { GIT_AUTHOR_DATE: "2020-01-01T00:00Z", GIT_COMMITTER_DATE: "2020-01-01T00:00Z" };
  const git = (args, input?) =>
    execFileSync("git", args.split(" "), {
      cwd,
      env: { ...env, ...dates },
      input,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  const edit = (round, secrets = PROTECTED) => {
    for (const name of FILES) put(name, `alpha one ${name}\nbeta ${round} \ngamma 3\n`);
    for (const name of secrets) put(name, `alpha=${SECRET}\n${SECRET} beta ${round} \n${SECRET}\n`);
  };
  const commit = (message) => [git("add -A"), git(`commit -qm ${message}`)];

  mkdirSync(env.TMPDIR, { recursive: true });
  put("../home/.gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
  for (const name of MARKER_PROGRAMS) put(name, "#!/bin/sh\n", 0o755);
  put("package.json", '{"name":"alpha","list":[1,2]}');
  for (const [name, target] of Object.entries(LINKS)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    symlinkSync(target, join(cwd, name));
  }
  git("init -q -b main --template=");
  edit(1, [...PROTECTED, ...ONLY_IN_HISTORY]);
  commit("first");
  git("tag -a v1 -m v1");
  git("checkout -qb topic");
  edit(2);
  commit("second");
  git("checkout -q main");
  edit(3);
  git(`rm -q ${ONLY_IN_HISTORY.join(" ")}`);
  commit("third");
  git("merge -q -s ours --no-commit topic");
  edit(4);
  commit("merge");
  // A signature makes the options that check one start gpg.
  const signature = "\ngpgsig -----BEGIN PGP SIGNATURE-----\n \n x\n -----END PGP SIGNATURE-----\n\n";
  const signed = git("hash-object -t commit -w --stdin", `${git("cat-file commit HEAD").replace("\n\n", signature)}\n`);
  git(`update-ref HEAD ${signed}`);
  edit(5);
  git("stash -q");
  edit(6);
  git("add -A");
  edit(7);
  git("remote add origin ../outside");
  git("clone -q --bare --template= --depth=2 --no-local . vendor/bare");
  for (const key of ["core.fsmonitor", "diff.external"]) git(`config -f vendor/bare/config ${key} marker`);

  return { root, cwd, home, env, protectedFiles: new Set(PROTECTED.map((name) => join(cwd, name))) };
}
