// What the variables that bash inherits from Pi change in the meaning of a command.
import type { InheritedShell } from "../shell/disk.ts";

type Variables = Readonly<Record<string, string | undefined>>;

const EXPORTED_FUNCTION = /^BASH_FUNC_(.+)(?:%%|\(\))$/;
/** The options that `bash -c` has anyway, and those that change neither a word nor what runs. */
const HARMLESS_OPTIONS = new Set(
  `braceexpand hashall interactive-comments errexit nounset pipefail xtrace verbose errtrace noclobber emacs vi
  checkwinsize cmdhist complete_fullquote extquote force_fignore globasciiranges globskipdots histappend hostcomplete
  inherit_errexit interactive_comments patsub_replacement progcomp promptvars sourcepath`.split(/\s+/),
);

export function inheritedShell(variables: Variables): InheritedShell {
  return {
    cdPath: variables.CDPATH ? variables.CDPATH.split(":") : [],
    functions: Object.keys(variables).flatMap((name) => EXPORTED_FUNCTION.exec(name)?.[1] ?? []),
  };
}

/** Why no command is sure to mean what it does in a plain bash. An inherited `GLOBIGNORE` or `IFS` has no effect. */
export function inheritedAlteration(variables: Variables): string | undefined {
  if (variables.BASH_ENV) return "the file that BASH_ENV names could redefine commands";
  if (variables.POSIXLY_CORRECT !== undefined) return "POSIXLY_CORRECT changes how programs read their options";
  for (const name of ["SHELLOPTS", "BASHOPTS"]) {
    const option = variables[name]?.split(":").find((one) => one !== "" && !HARMLESS_OPTIONS.has(one));
    if (option !== undefined) return `${name} turns on ${JSON.stringify(option)}`;
  }
  return undefined;
}
