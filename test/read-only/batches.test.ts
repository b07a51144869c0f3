import { describe, expect, test } from "vitest";
import { REFERENCE } from "../support/workspace.ts";
import { referenceWorkspace } from "./support.ts";

describe("among plain names", () => {
  const { allows, stops, actionOf } = referenceWorkspace();
  allows([
    "find . -name '*.ts' | xargs wc -l",
    "find src -name '*.ts' | sort | head -n 5 | xargs grep -n x",
    "find docs -type f -exec cat {} +",
    "find . -type f -exec grep -l x {} \\;",
    "find docs -print0 | xargs -0 -n 1 head -n 2",
    "git ls-files -z docs | xargs -0 cat",
    "rg -l0 x docs | xargs -0 cat",
    "git ls-files | grep -v dist | xargs wc -l | sort -n",
    "rg -l x docs | xargs -I{} sed -n 1p {}",
  ]);
  stops([
    "find src -type f -exec cat {} +",
    "find . -name '*.txt' | xargs cat",
    "find src -name '*.ts' -o -type f | xargs cat",
    "find src ! -name '*.ts' | xargs cat",
    "find src -print -name '*.ts' | xargs cat",
    "find -L docs | xargs cat",
    "find out/ | xargs wc",
    "find docs -printf '.env\\n' | xargs cat",
    "find 'a .env b' 2>&1 | xargs cat",
    "find 'a .env b' |& xargs cat",
    "find docs | head -c 1 | xargs grep -rh x",
    "find docs | grep -A1 --group-separator=.env x | xargs cat",
    "find docs | xargs cat < f.txt",
    "find docs | xargs -a f.txt cat",
    "find docs | xargs cat .env",
    "find docs | xargs uniq",
    "find docs | xargs sed",
    "find docs | xargs rg x | cut -c9-",
    "find docs | xargs sh -c cat",
    "find docs | xargs -I{} cat {}/../.env",
    "find docs -exec sort -o {} f.txt \\;",
    "find docs -exec cat {} + -delete",
    "find docs -exec cat {} + -exec rm {} +",
    "find docs -name -exec wc -delete -name {} +",
    "find docs -execdir cat {} +",
    "find f.txt | xargs -0 cat",
    "rg -le0 docs | xargs -0 cat",
    "find docs -print0 | head -n10 | xargs -0 cat",
    "echo .env | xargs cat",
    "cat f.txt | xargs wc",
    "git ls-files :/ | xargs cat",
  ]);

  test("a rule for the reader still holds", async () => {
    const global = { ...JSON.parse(REFERENCE), permission: { bash: { "wc *": "deny" } } };
    expect(await actionOf("find docs | xargs wc -l", { global })).toBe("deny");
  });
});

describe("among names that xargs would split or take for options", () => {
  const { allows, stops, put } = referenceWorkspace();
  put("docs/a --files0-from=.env");
  put("--pre=m");
  allows(["find docs -print0 | xargs -0 wc", "find docs -exec wc {} +", "find docs | xargs grep -l x"]);
  stops(["find docs | xargs wc", "find docs | xargs cat", "git ls-files -z | xargs -0 rg -l x"]);
});

describe("among folders that are named like find's operators", () => {
  const { allows, stops, put } = referenceWorkspace();
  put(",/.env");
  put(")/.env");
  allows(["find docs -exec cat {} +"]);
  stops(["find docs , -type f -exec cat {} +", "find docs ')' -type f | xargs cat"]);
});
