// Inputs that grow in one direction each. The commands are data, and are never run.
import type { Call } from "../bindings/policy/decision.ts";

export interface Input {
  readonly call: Call;
  /** The user's config, as an object or as text. By default the reference policy. */
  readonly config?: object | string;
  /** What the call prints. */
  readonly output?: string;
}

export interface Shape {
  readonly name: string;
  /** About the most that real use has. */
  readonly usual: number;
  make(size: number): Input;
}

/** The workspace has folders of these sizes, as `many/SIZE/f0.txt` and so on. */
export const FOLDER_SIZES = [400, 4000] as const;

const list = <Item>(size: number, item: (index: number) => Item) => Array.from({ length: size }, (_, i) => item(i));
const joined = (size: number, joint: string, item: (index: number) => string) => list(size, item).join(joint);
const bash = (command: string): Call => ({ tool: "bash", input: { command } });
const lines = (size: number) => joined(size, "\n", (i) => `export const value${i} = compute(${i}, "some text");`);

const found = (size: number) => joined(size, "\n", (i) => `many/${size}/f${i}.txt:1:a-b: c`);

function command(name: string, usual: number, text: (size: number) => string, output?: typeof text): Shape {
  return { name, usual, make: (size) => ({ call: bash(text(size)), output: output?.(size) ?? "" }) };
}

function repeated(name: string, usual: number, joint: string, item: (index: number) => string, head = ""): Shape {
  return command(name, usual, (size) => head + joined(size, joint, item));
}

function tool(name: string, usual: number, called: string, input: (size: number) => Call["input"]): Shape {
  return { name, usual, make: (size) => ({ call: { tool: called, input: input(size) } }) };
}

function config(name: string, usual: number, content: (size: number) => object | string): Shape {
  return { name, usual, make: (size) => ({ config: content(size), call: bash("make all src/http/index.ts | sort") }) };
}

function rules(name: string, surface: string, pattern: (index: number) => string): Shape {
  const entries = (size: number) => Object.fromEntries(list(size, (i) => [pattern(i), i % 2 ? "deny" : "allow"]));
  return config(name, 1000, (size) => ({ permission: { [surface]: entries(size) } }));
}

export const SHAPES: readonly Shape[] = [
  command("one heredoc", 10_000, (size) => `cat > a.ts <<'E'\n${lines(size)}\nE`),
  command("one heredoc in a substitution", 10_000, (size) => `git commit -m "$(cat <<'E'\n${lines(size)}\nE\n)"`),
  command("one heredoc with variables", 1000, (size) => `cat > a <<E\n${joined(size, "\n", (i) => `a $v${i}`)}\nE`),
  command("one heredoc with substitutions", 200, (size) => `cat > a <<E\n${"a $(pwd)\n".repeat(size)}E`),
  command("one heredoc for a shell", 500, (size) => `bash <<'E'\n${joined(size, "\n", (i) => `make t${i}`)}\nE`),
  command("one quoted word", 1000, (size) => `node -e '${lines(size)}'`),
  command("one word of many pieces", 2000, (size) => `make ${"a'b'\\c\"d\"".repeat(size)}`),
  command("one word of open braces", 2000, (size) => `make ${"{a".repeat(size)}`),
  command("one word of brackets", 2000, (size) => `ls ${"[a".repeat(size)}`),
  command("white space", 10_000, (size) => `make a${" ".repeat(size)}b`),
  command("one cluster of flags", 2000, (size) => `rm -${"ab".repeat(size)} x`),
  repeated("heredocs", 300, "\n", (i) => `cat > f${i}.ts <<'E'\n// ${i}\n${lines(10)}\nE`),
  repeated("heredocs in substitutions", 200, "\n", (i) => `git commit -m "$(cat <<'E'\nStep ${i}\nE\n)"`),
  repeated("comments", 2000, "\n", (i) => `# note ${i}`, "if true; then ls; fi\n"),
  repeated("readers", 1000, "; ", (i) => `cat f${i}.txt`),
  repeated("unknown programs", 500, " && ", (i) => `tool${i} run`),
  repeated("one program again", 1000, "\n", () => "npm test"),
  repeated("pipeline of filters", 500, " | ", (i) => `grep -v a${i}`, "grep -rn a src | "),
  repeated("pipeline of programs", 500, " | ", (i) => `tool${i}`),
  repeated("downloads and pipes", 500, "; ", (i) => `curl a${i} | sort`),
  repeated("files of a reader", 1000, " ", (i) => `src/f${i}.ts`, "cat "),
  repeated("files of a program", 1000, " ", (i) => `src/f${i}.ts`, "make "),
  repeated("files outside", 300, " ", (i) => `~/notes/d${i}/f`, "cat "),
  repeated("searched folders", 300, " ", (i) => `src/d${i}`, "grep -rn a "),
  repeated("options", 1000, " ", (i) => `-e a${i}`, "grep README.md "),
  repeated("git's options", 500, " ", (i) => `-c a.b${i}=c`, "git "),
  repeated("unknown words", 1000, " ", (i) => `"$v${i}"`, "git "),
  repeated("redirects", 500, " ", (i) => `> f${i}`, "echo "),
  repeated("assignments", 500, "; ", (i) => `v${i}=a; echo $v${i}`),
  repeated("assignments in front", 500, " ", (i) => `V${i}=a`, "env "),
  repeated("changes of directory", 300, "; ", (i) => `cd d${i}; ls`),
  repeated("searches", 200, "; ", (i) => `grep -rn a${i} src | head`),
  repeated("commands of git", 300, "; ", (i) => `git -C src log -p -${i}`),
  repeated("a variable that grows", 1000, "; ", () => "v=$v/a; cat $v", "v=a; "),
  repeated("exports", 500, " && ", (i) => `export V${i}=a`),
  repeated("globs", 100, " ", (i) => `src/*/a${i}*`, "ls "),
  repeated("braces", 300, " ", (i) => `f${i}.{a,b,c}`, "touch "),
  repeated("substitutions", 300, " ", (i) => `$(basename a${i})`, "echo "),
  repeated("backticks", 300, " ", (i) => `\`basename a${i}\``, "echo "),
  repeated("loops", 200, "\n", (i) => `for f in a b; do cat $f${i}; done`),
  repeated("functions", 200, "\n", (i) => `f${i}() { ls; }; f${i}`),
  repeated("tests", 200, "\n", (i) => `if [[ -f a${i} ]]; then ls; fi`),
  repeated("wrappers", 300, "; ", (i) => `sudo bash -c 'make t${i}'`),
  repeated("find's actions", 300, " ", (i) => `-exec cat a${i} {} \\;`, "find . "),
  repeated("syntax errors", 100, " ", (i) => `if (a${i} ; }`),
  command("branches of a case", 200, (size) => `case $a in ${joined(size, " ", (i) => `a${i}) ls;;`)} esac`),
  command("branches of an if", 200, (size) => `if a; then b; ${"elif a; then b; ".repeat(size)}fi`),
  command("pipeline in a group", 200, (size) => `{ ${joined(size, " | ", () => "sort")}; }`),
  command("list in a group", 300, (size) => `{ ${joined(size, " && ", () => "ls")}; }`),
  command("values of a loop", 500, (size) => `for f in ${joined(size, " ", (i) => `f${i}`)}; do cat $f; done`),
  command("nesting", 3, (size) => `${"echo $(".repeat(size)}ls${")".repeat(size)}`),
  command("nested loops", 3, (size) => `${"while a; do ".repeat(size)}cd b${"; done".repeat(size)}`),
  command("results of a glob", FOLDER_SIZES[0], (size) => `cat many/${size}/*.txt`),
  command("deep path", 200, (size) => `cat ${"a/".repeat(size)}f`),
  command("path that goes back", 200, (size) => `cat ${"src/../".repeat(size)}README.md`),
  command("lines of a search", FOLDER_SIZES[0], () => "grep -rn a .", found),
  command("operands and lines of a search", FOLDER_SIZES[0], (size) => `grep -rn a src many/${size}/*; make`, found),
  command(
    "approved paths and lines",
    200,
    (size) => `grep -rn a ${joined(size, " ", (i) => `~/d${i}`)}`,
    (size) => joined(size, "\n", (i) => `../home/d${i}/f:1:a`),
  ),
  command(
    "long line of a search",
    5000,
    () => "grep -rn a .",
    (size) => `README.md:1:${"a-1:".repeat(size)}`,
  ),
  command(
    "files of a diff",
    300,
    () => "git diff",
    (size) => joined(size, "\n", (i) => `diff --git a/f${i} b/f${i}\n--- a/f${i}\n+++ b/f${i}\n@@ -1 +1 @@\n-a\n+b`),
  ),
  tool("read: deep path", 2000, "read", (size) => ({ path: `${"a/".repeat(size)}f` })),
  tool("write: lines", 10_000, "write", (size) => ({ path: "a.ts", content: lines(size) })),
  tool("edit: edits", 100, "edit", (size) => ({
    path: "README.md",
    edits: list(size, (i) => ({ oldText: `a${i}\nb`, newText: `a${i}\nc` })),
  })),
  tool("edit: changed lines", 200, "edit", (size) => ({
    path: "README.md",
    edits: [{ oldText: lines(size), newText: lines(size).toUpperCase() }],
  })),
  tool("PowerShell: statements", 500, "powershell", (size) => ({
    command: joined(size, "; ", (i) => `Get-Item a${i}`),
  })),
  rules("command rules", "bash", (i) => `tool${i} run *`),
  rules("rules for one program", "bash", (i) => `make -ab t${i} *`),
  rules("rules with open ends", "bash", (i) => `* --flag${i} *`),
  rules("chain rules", "bash", (i) => `tool${i} * | sh`),
  rules("path rules", "path", (i) => `src/d${i}/*`),
  config("rules for custom tools", 300, (size) => ({
    permission: Object.fromEntries(list(size, (i) => [`tool${i}`, "ask"])),
  })),
  config("roots", 100, (size) => ({ workingDirectory: { allowRoots: list(size, (i) => `~/r${i}`) } })),
  config("read-only commands", 300, (size) => ({
    workingDirectory: { readOnlyCommands: list(size, (i) => `t${i} a`) },
  })),
  config("examples", 300, (size) => ({ examples: list(size, (i) => ({ command: `a${i}`, expect: "ask" })) })),
  config("mistaken keys", 200, (size) => Object.fromEntries(list(size, (i) => [`key${i}`, true]))),
  config("mistaken values", 200, (size) => ({ extraTools: list(size, (i) => i) })),
  config("comments in a config", 5000, (size) => `${"// A note.\n".repeat(size)}{}`),
];
