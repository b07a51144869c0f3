import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { SED } from "../../bindings/policy/read-only/sed.ts";
import { runs } from "../kernel/support.ts";

/** In its sandbox mode GNU sed refuses a script that opens a file or runs a program, before it does either. */
const complaintAbout = (script) =>
  spawnSync("sed", ["--sandbox", "-n", "-e", script], { encoding: "utf8", input: "" }).stderr;
const REFUSAL = "disabled in sandbox mode";

const text = fc.string({
  unit: fc.constantFrom(..."[[]]//\\^:.=;a", "[:alpha:]", "w m", "/w m", "/e", ";s/"),
  maxLength: 5,
});
const script = fc
  .tuple(fc.constantFrom("s/#/#/", "/#/s/a/#/g", "y/#/#/", "s/#/a/;s/#/w m/", "s/a/#/;/#/p"), text, text)
  .map(([shape, first, second]) => shape.replace("#", first).replace("#", second));

test.runIf(complaintAbout("w m")?.includes(REFUSAL))(
  "GNU sed finds no effect in a script that is said to only print",
  { timeout: 0 },
  () => {
    const accepted = script.filter((drawn) => /[we]/.test(drawn) && SED.acceptsScript(drawn));
    fc.assert(
      fc.property(accepted, (drawn) => void expect(complaintAbout(drawn)).not.toContain(REFUSAL)),
      runs(300),
    );
  },
);
