// The options before git's subcommand that leave a query a query.
import type { Arg } from "../../shell/arguments.ts";
import type { Paths } from "../../shell/paths.ts";

const HARMLESS =
  /^(?:-P|--no-(?:pager|optional-locks|replace-objects|lazy-fetch|advice)|--(?:literal|noglob)-pathspecs)$/;
const HARMLESS_SETTING = /^(?:color\.\w+=\w+|core\.quotepath=\w+|core\.pager=(?:cat)?)$/i;

/** Where the harmless options end. */
function subcommandAt(args: readonly Arg[]): number {
  for (let index = 1; ; index++) {
    const { text = "" } = args[index] ?? {};
    if (HARMLESS.test(text)) continue;
    const value = args[index + 1];
    if (!value || value.isDynamic || value.flags !== 0) return index;
    if (!(text === "-C" ? value.text !== "" : text === "-c" && HARMLESS_SETTING.test(value.text))) return index;
    index++;
  }
}

/** `git -C src --no-pager log` as `git log`. Undefined for any command without such options. */
export function withoutHarmlessOptions(args: readonly Arg[]): readonly Arg[] | undefined {
  if (args[0]?.text !== "git" || args[1]?.text[0] !== "-") return undefined;
  const end = subcommandAt(args);
  return end > 1 ? args.toSpliced(1, end - 1) : undefined;
}

/** Where the `-C` among these options lead, if there are any. */
export function folderIn(options: readonly Arg[], paths: Paths): string | undefined {
  let folder: string | undefined;
  for (let index = 0; index + 1 < options.length; index++) {
    if (options[index]?.text === "-C") folder = paths.place(folder ?? ".", (options[++index] as Arg).text);
  }
  return folder;
}
