// Commands that the oracle once saw write or leak, each with others of its kind.
import { describe } from "vitest";
import { referenceWorkspace } from "./support.ts";

const { stops } = referenceWorkspace();

describe("a program that writes temporary files", () => {
  stops(["sort -S0 f.txt", "sort --buffer-size=1 f.txt", "sort -m --batch-size=2 f.txt f.txt f.txt", "java -version"]);
});

describe("git printing content where no patch was asked for", () => {
  stops(["git show --indexed-objects", "git stash show -- | cut -c2-", "git stash show --sparse | tail"]);
  stops(["git show -p --default :.env f.txt", "git show --default 1a2b3c4", "git diff --default=HEAD:.env"]);
});

describe("an option that drops the named file, or garbles the lines", () => {
  stops(["git diff-files -p --ignore-missing f.txt | cut -c2-", "rg x --trace", "rg --debug x"]);
});
