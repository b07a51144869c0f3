// Runs commands in real bash under strace. The sandbox has no network, and only the throwaway folder is writable.
import { execFile, execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";

export const CHANGES =
  `creat mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat
  mknod mknodat truncate chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat futimesat setxattr
  lsetxattr fsetxattr removexattr settimeofday clock_settime sethostname setdomainname mount`.split(/\s+/);
const TRACED = ["execve", "execveat", "open", "openat", "openat2", "connect", "sendto", "bind", ...CHANGES];
const SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", "/etc/passwd", "/etc/group"];
const NEXT = "/driver/next";

// Each command gets a second, a bounded output and a process group. Descriptor 4 keeps the pipe open until all of it ends.
const DRIVER = String.raw`
set -m
while IFS= read -r -d '' command; do
  : <${NEXT}
  /driver/bash -c -- "$command" </dev/null >/driver/output 2>&1 4>&1 3>&- &
  output=
  read -r -t 1 -N 200000 output </driver/output
  kill -KILL -- -$!
  wait $!
  echo $? >&3
  printf '%s\0' "$output"
done 3>&2 2>/dev/null`;

const folders = (process.env.PATH ?? "").split(delimiter);
const located = (program, among = folders) => among.map((folder) => join(folder, program)).find(existsSync);
/** Those that the tests' set-up may have fetched, each with the folder that holds its libraries. */
const FETCHED = ["rg", "fd"].flatMap((name) => located(name) ?? []).filter((path) => path.includes(".cache"));
const PROGRAM_FOLDERS = [...FETCHED.map((path) => dirname(path)), "/usr/bin", "/bin"];

export const isInstalled = (program) => located(program, PROGRAM_FOLDERS) !== undefined;

function mounts({ root, cwd }, scratch) {
  writeFileSync(join(scratch, "hosts"), "127.0.0.1 localhost sandbox\n");
  writeFileSync(join(scratch, "nsswitch.conf"), "passwd: files\ngroup: files\nhosts: files\n");
  execFileSync("mkfifo", [join(scratch, "output")]);
  return [
    "--unshare-all --cap-drop ALL --die-with-parent --new-session --hostname sandbox".split(" "),
    [...SYSTEM, ...FETCHED.map((path) => dirname(dirname(path)))].flatMap((path) => ["--ro-bind-try", path, path]),
    ["hosts", "nsswitch.conf"].flatMap((name) => ["--ro-bind", join(scratch, name), `/etc/${name}`]),
    [
      "--symlink",
      located("bash", PROGRAM_FOLDERS),
      "/driver/bash",
      "--ro-bind",
      join(scratch, "output"),
      "/driver/output",
    ],
    ["--proc", "/proc", "--dev", "/dev", "--bind", root, root, "--chdir", cwd],
    ["/proc", "/dev", "/"].flatMap((path) => ["--remount-ro", path]),
  ].flat();
}

/** The system calls of each command. strace splits a call in two when another process cuts in. */
function callsIn(trace) {
  const commands = [];
  const unfinished = new Map();
  for (const line of trace.split("\n")) {
    const [, pid, name, rest, resumed] = /^(\d+) +(?:(\w+)\((.*)|<\.\.\. \w+ resumed>(.*))/.exec(line) ?? [];
    if (resumed !== undefined && unfinished.has(pid)) unfinished.get(pid).text += resumed;
    else if (rest?.includes(`"${NEXT}"`)) commands.push([]);
    else if (name) {
      unfinished.set(pid, { pid, name, text: rest });
      commands.at(-1)?.push(unfinished.get(pid));
    }
  }
  return commands;
}

/** For each command: its output, exit status and system calls. */
export async function runTraced(world, commands) {
  const scratch = mkdtempSync(join(tmpdir(), "wicket-trace-"));
  const trace = join(scratch, "trace");
  const tracer = ["-f", "--seccomp-bpf", "-qq", "-y", "-s", "64", "-e", "signal=none", "-o", trace];
  const traced = ["-e", `trace=${TRACED.map((name) => `?${name}`).join()}`];
  const args = [
    ...tracer,
    ...traced,
    located("bwrap") ?? "bwrap",
    ...mounts(world, scratch),
    "/driver/bash",
    "-c",
    DRIVER,
  ];
  try {
    const env = { ...world.env, PATH: [join(world.root, "bin"), ...PROGRAM_FOLDERS].join(delimiter) };
    const running = promisify(execFile)(located("strace") ?? "strace", args, { env, maxBuffer: 2 ** 29 });
    // If the sandbox cannot start, its own message says why.
    running.child.stdin.on("error", () => {}).end(commands.map((command) => `${command}\0`).join(""));
    const { stdout, stderr } = await running;
    const [outputs, statuses, calls] = [
      stdout.split("\0"),
      stderr.trim().split("\n"),
      callsIn(readFileSync(trace, "utf8")),
    ];
    if ([outputs.length - 1, statuses.length, calls.length].some((count) => count !== commands.length))
      throw new Error(`The sandbox did not account for each of ${commands.length} commands: ${stderr.slice(0, 500)}`);
    return commands.map((command, index) => ({
      command,
      output: outputs[index],
      status: Number(statuses[index]),
      calls: calls[index],
    }));
  } catch (error) {
    throw error.stderr ? new Error(`The sandbox needs user namespaces and ptrace: ${error.stderr.slice(-500)}`) : error;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
