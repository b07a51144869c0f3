import { describe, expect, test } from "vitest";
import { referenceWorkspace } from "./support.ts";

const { allows, stops, decideByReference } = referenceWorkspace();

describe("a variable is followed while its assignment is sure to have run", () => {
  allows([
    'f=src/main.ts; wc -l "$f" && sed -n 1,5p $f',
    "cd src && f=main.ts && cat ${f}",
    'd=src; f="$d/main.ts"; cat "$f"',
    "f=.env; f=f.txt; cat $f",
    "f=f.txt; f=$(cat $f); echo $f",
    "f=f.txt; LC_ALL=C cat $f 2>/dev/null",
    "f=f.txt; (cat $f) | head; echo $(cat $f)",
    "token=abc; KEY=x; echo $token $KEY",
  ]);
  stops([
    "f=.env; true || f=f.txt; cat $f",
    "f=.env; false && f=f.txt; cat $f",
    "f=.env; true || f=f.txt && cat $f",
    "f=.env; false && f=f.txt || cat $f",
    "f=.env; (f=f.txt); cat $f",
    "f=.env; f=f.txt | true; cat $f",
    "f=.env; f=f.txt & cat $f",
    "f=.env; f=f.txt true; cat $f",
    "f=.env; f=f.txt <missing; cat $f",
    "f=.env; if false; then f=f.txt; fi; cat $f",
    "f=.en; f+=v; cat $f",
    "a=f.txt; a=.env b=$a; cat $b",
    "f=/dev/null; f=made >$f",
    "f=f.txt; f=.env x=$(cat $f); echo $x",
    "f=f.txt; f=.env x=$(cat $f >&2) true",
    "f=f.txt; f=.env cat <<<$(cat $f)",
    'o=--pre=m x=$(rg "$o" y f.txt)',
    "f=f.txt; read f <<<.env; cat $f",
    "f=f.txt; export f=.env; cat $f",
    "f=; : ${f:=.env}; cat $f",
    "f=f.txt; while true; do cat $f; f=.env; done",
    "f='f.txt .env'; cat $f",
    "f='.e*'; cat $f",
    "e=; sed $e 'w made'",
    "o=-i; sed $o 1d f.txt",
    "_=f.txt; echo .env; cat $_",
    "true || KEY=x; echo $KEY",
  ]);

  test("so a rule sees the value", async () => {
    expect((await decideByReference('f=.env; cat "$f"')).action).toBe("deny");
  });
});

describe("a for loop is judged once for each value", () => {
  allows([
    'for f in README.md src/*.ts; do echo "== $f"; head -n 3 "$f"; done',
    "for d in src docs; do for n in 1 2; do ls $d | head -n $n; done; done",
    'for d in src docs; do (cd "$d" && ls); done',
    "for n in {1..900}; do for m in {1..900}; do echo $n $m; done; done",
  ]);
  stops([
    "for f in f.txt .env; do cat $f; done",
    'for f in *; do cat "$f"; done',
    'for f in $(ls); do cat "$f"; done',
    'for f; do cat "$f"; done',
    "for f in f.txt; do f=.env; cat $f; done",
    "f=f.txt; for n in 1 2; do cat $f; f=.env; done",
    "for f in f.txt .env; do true; done; cat $f",
    "for d in src ..; do cd $d; done; cat .env",
    "select f in f.txt; do cat $f; done",
    "for PATH in .; do ls; done",
  ]);
});

describe("what is set around a reader", () => {
  allows(["set -euo pipefail; export LC_ALL=C; [ -f f.txt ] && cat f.txt || true"]);
  stops(["PS_PERSONALITY=bsd ps -e", 'TEXTDOMAINDIR=. TEXTDOMAIN=x; echo $"hello"', "export PAGER=m; git log"]);
});

describe("a glob that names a variable", () => {
  const { stops, put } = referenceWorkspace();
  put("PATH=.");
  put("http_proxy");
  stops(["export PA*; ls", "read http*"]);
});

describe("a search that leaves by another descriptor is not followed", () => {
  allows(["rg x 2>&1 | head", "cat f.txt >&2", "rg -l x & cat f.txt"]);
  stops([
    "{ rg x >&2 | wc -l; } 2>&1 | cut -c9-",
    "rg x & rg y",
    "(cat f.txt &); git diff",
    "{ rg x | head >&3 | wc -l; } 3>&1 | cut -c9-",
    "{ { git diff; } >&2 | wc -l; } 2>&1 | tail",
  ]);
});

describe("a search may pass through filters that keep its names", () => {
  allows(["rg x | sed -n 5,9p", "git diff | sed -n 1,90p", "rg x | sort | uniq"]);
  stops(["git diff | sed -n 5,9p", "rg x | sed s/.*://", "rg x | uniq -c", 'rg x | grep "y$(cut -c9- >&2)"']);
});
