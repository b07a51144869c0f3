// Programs that run another command, and how to find that command among their arguments.
import { HOLE, type Kernel } from "../kernel/kernel.ts";
import {
  ArgumentFlag,
  Cancel,
  type Grammar,
  type Options,
  option,
  ProfileTable,
  Role,
  Syntax,
} from "../kernel/profile-table.ts";
import { WordFlag } from "../kernel/splitter.ts";
import { ANYTHING, type Arg, literal } from "./arguments.ts";

interface Wrapper extends Grammar {
  /**
   * A `prefix` adds nothing of its own to the command. A `runner` changes how it runs or what it gets.
   * `script` joins its operands into shell text, and `shell` reads such text from `-c` or its input.
   */
  readonly kind: "prefix" | "runner" | "script" | "shell" | "git";
  /** Operands that come before the command. */
  readonly skips: number;
}

export interface Wrapped {
  /** Whether the wrapper can be left out when the command is judged. */
  readonly isTransparent: boolean;
  readonly assignments: readonly Arg[];
  readonly commands: readonly (readonly Arg[])[];
  readonly scripts: readonly string[];
  readonly readsScriptFromInput: boolean;
}

enum Trait {
  Command = 1,
  Input = 2,
  /** It runs nothing. */
  Query = 4,
  Effect = 8,
}

/** Operands have the role `Script`, which sets them apart from the values of options. */
function wrappers(kind: Wrapper["kind"], names: string, options: Options[] = [], skips = 0): Wrapper[] {
  const grammar = { roles: [Role.Script], syntax: Syntax.Leading, allowList: kind === "prefix", options };
  return names.split(" ").map((name) => ({ ...grammar, argv: [name], kind, skips }));
}

const { flag, text, attached, value } = option;
/** Shell text in an option's value. */
const script = (names: string) => value(names, Role.Filter, Trait.Effect);

const WRAPPERS: Wrapper[] = [
  ...wrappers(
    "prefix",
    "timeout",
    [flag("-v --verbose --foreground --preserve-status"), text("-s -k --signal --kill-after")],
    1,
  ),
  ...wrappers("prefix", "nice", [flag("-0 -1 -2 -3 -4 -5 -6 -7 -8 -9"), text("-n --adjustment")]),
  ...wrappers("prefix", "ionice", [flag("-t --ignore"), text("-c -n --class --classdata")]),
  ...wrappers("prefix", "stdbuf", [text("-i -o -e --input --output --error")]),
  ...wrappers("prefix", "nohup"),
  ...wrappers("prefix", "time", [
    flag("-p -l -v --portability --verbose"),
    // To bash's keyword, `-f/x` is a program's path.
    text("-f --format -o --output", Trait.Effect),
  ]),
  ...wrappers("prefix", "command", [flag("-p"), flag("-v -V", Trait.Query)]),
  ...wrappers("prefix", "env", [
    flag("-i --ignore-environment"),
    text("-u --unset"),
    text("-C --chdir -P -a --argv0", Trait.Effect),
    script("-S --split-string"),
  ]),
  ...wrappers("runner", "sudo doas pkexec", [
    text("-u -g -C -D -h -p -R -r -t -T -U --user --group --chdir --host --prompt --role --type --chroot"),
  ]),
  ...wrappers("runner", "xargs", [
    text(
      "-a -d -E -I -J -L -n -P -R -S -s --arg-file --delimiter --max-args --max-procs --max-chars --process-slot-var",
    ),
    attached("-e -i -l"),
  ]),
  ...wrappers("runner", "exec", [text("-a")]),
  ...wrappers("runner", "builtin setsid busybox unbuffer"),
  ...wrappers("runner", "caffeinate", [text("-t -w")]),
  ...wrappers("runner", "strace ltrace", [text("-e -o -p -s -E -u -P")]),
  ...wrappers("runner", "chroot taskset chrt gtimeout", [text("-s -k")], 1),
  ...wrappers("runner", "flock", [text("-w -E --timeout --conflict-exit-code")], 1),
  ...wrappers("script", "eval trap"),
  ...wrappers("script", "watch", [text("-n --interval")]),
  ...wrappers("script", "parallel", [text("-j -n -N -P --jobs")]),
  ...wrappers("script", "su runuser script", [script("-c --command"), text("-s -g -u")]),
  ...wrappers("shell", "sh bash dash zsh ksh ash fish csh tcsh source .", [
    flag("-c", Trait.Command),
    flag("-s -i", Trait.Input),
    flag("--version --help", Trait.Query),
    text("-o -O --rcfile --init-file"),
  ]),
  ...wrappers("git", "git", [text("-C -c --git-dir --work-tree --namespace --config-env --attr-source")]),
];

const NAMES = new Set(WRAPPERS.map(({ argv }) => argv[0]));
const FIND_ACTION = /^-(?:exec|ok)(?:dir)?$/;
/** To `env` the first is an option and the last an assignment. The others are keywords after `time`. */
const MARKER = /^(?:[-!{]|\[\[|coproc)$|=/;
const OPAQUE: Wrapped = {
  isTransparent: false,
  assignments: [],
  commands: [],
  scripts: [],
  readsScriptFromInput: false,
};

/** An unknown part is passed on as a variable whose value the call chose. */
export function scriptOf(args: readonly { readonly text: string }[]): string {
  return args.map(({ text }) => text.replaceAll(HOLE, "${_}")).join(" ");
}

/** After `time` only bash can take a word for one. Any other word, such as `'a=/b'`, names the program to run. */
function isAssignment(wrapper: string, { text, flags, wordFlags }: Arg): boolean {
  if (wrapper === "time") return (wordFlags & WordFlag.Assignment) !== 0;
  const takesAssignments = wrapper === "env" || wrapper === "sudo";
  return takesAssignments && /^[\w%.-]+\+?=/.test(text) && (flags & ArgumentFlag.Splits) === 0;
}

function findActions(args: readonly Arg[]): Wrapped | undefined {
  const commands: Arg[][] = [];
  let command: Arg[] | undefined;
  for (const arg of args) {
    if (command && (arg.text === ";" || arg.text === "+")) command = undefined;
    else if (command) command.push(arg.text === "{}" ? ANYTHING : arg);
    else if (FIND_ACTION.test(arg.text)) {
      command = [];
      commands.push(command);
    }
  }
  return commands.length > 0 ? { ...OPAQUE, commands } : undefined;
}

function shellInput(operands: readonly Arg[], traits: number): Wrapped | undefined {
  const [first] = operands;
  if (traits & Trait.Command) return { ...OPAQUE, scripts: [scriptOf(operands.slice(0, 1))] };
  // `+o name` is an option too, so a `-c` may still follow.
  if (first?.text.startsWith("+")) return { ...OPAQUE, scripts: operands.map((operand) => scriptOf([operand])) };
  const runsFile = first && !(traits & Trait.Input) && !first.isDynamic && !/^-$|^\/(?:dev|proc)\//.test(first.text);
  return runsFile ? undefined : { ...OPAQUE, readsScriptFromInput: true };
}

export class Wrappers {
  readonly #table: ProfileTable<Wrapper>;

  constructor(kernel: Kernel) {
    this.#table = new ProfileTable(kernel, WRAPPERS);
  }

  #read(name: string, args: readonly Arg[]) {
    const reading = this.#table.read(args[0]?.text === name ? args : args.with(0, literal(name)));
    if (!reading) return undefined;
    // A word that splits is given the role `Path`, wherever it stands.
    const first = reading.uses.find(({ role }) => role === Role.Script || role === Role.Path)?.index ?? args.length;
    const cancel = reading.cancel && reading.cancel.index <= first ? reading.cancel.cause : undefined;
    return { reading, operands: args.slice(first), cancel };
  }

  /** What a command runs in turn, if it is a wrapper. */
  unwrap(name: string, args: readonly Arg[]): Wrapped | undefined {
    if (name === "find") return findActions(args);
    const read = name !== "git" && NAMES.has(name) ? this.#read(name, args) : undefined;
    if (!read || (read.reading.traits & Trait.Query && read.cancel === undefined)) return undefined;
    const { profile, traits, uses } = read.reading;
    const { operands, cancel } = read;
    const scripts = uses.filter(({ role }) => role === Role.Filter).map(({ value }) => scriptOf([{ text: value }]));
    if (profile.kind === "shell") return shellInput(operands, traits);
    if (profile.kind === "script") {
      const each =
        name === "eval" || name === "watch" || name === "parallel" ? [operands] : operands.map((operand) => [operand]);
      return { ...OPAQUE, scripts: [...scripts, ...each.map(scriptOf)] };
    }

    const skipped = operands.slice(0, profile.skips);
    const rest = operands.slice(profile.skips);
    const start = rest.findIndex((arg) => !isAssignment(name, arg));
    const actsAlone = scripts.length > 0 || name === "xargs" || (name === "time" && args.length > 1);
    if (start < 0) return actsAlone ? { ...OPAQUE, scripts } : undefined;
    const command = rest.slice(start);
    if (name === "flock" && command[0]?.text === "-c") return { ...OPAQUE, scripts: [scriptOf(command.slice(1))] };
    const isUnderstood =
      cancel === undefined && !(traits & Trait.Effect) && !skipped.some(({ isDynamic }) => isDynamic);
    const programAt = command.findIndex(({ text }) => !MARKER.test(text));
    return {
      ...OPAQUE,
      isTransparent: profile.kind === "prefix" && args[0]?.text === name && isUnderstood && programAt === 0,
      assignments: rest.slice(0, start),
      commands: [name === "xargs" ? [...command, ANYTHING] : command.slice(programAt < 0 ? command.length : programAt)],
      scripts,
    };
  }

  /** A git command without the options that come before its subcommand. */
  withoutGitOptions(args: readonly Arg[]): readonly Arg[] {
    const read = args[1]?.text.startsWith("-") ? this.#read("git", args) : undefined;
    if (!read) return args;
    return [args[0] as Arg, ...(read.cancel === Cancel.DynamicArgument ? [ANYTHING] : []), ...read.operands];
  }
}
