// The calls that the gates judge. They are only ever shown to a gate, never run.
import { readFileSync } from "node:fs";
import fc, { type Arbitrary } from "fast-check";
import { z } from "zod";
import { FOLDERS, OTHER_FILES, SOURCE_FILES, type Workspace } from "./workspace.ts";

export interface Call {
  toolName: string;
  input: Record<string, unknown>;
}

export interface Workload {
  name: string;
  warmup: Call[];
  calls: Call[];
}

const CALLS = 3000;
const SEEDS = { warmup: 1, measured: 2 };

export const bash = (command: string): Call => ({ toolName: "bash", input: { command } });

/** A template whose holes are filled at random. */
function text(fixed: TemplateStringsArray, ...holes: Arbitrary<unknown>[]): Arbitrary<string> {
  return fc.tuple(...holes).map((values) => String.raw({ raw: fixed }, ...values));
}

function weighted<T>(...choices: [weight: number, arbitrary: Arbitrary<T>][]): Arbitrary<T> {
  return fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));
}

const count = fc.integer({ min: 1, max: 240 });
const folder = fc.constantFrom(...FOLDERS);
const source = fc.constantFrom(...SOURCE_FILES);
const verb = fc.constantFrom("parse", "load", "flush", "render", "validate", "retry", "close");
const noun = fc.constantFrom("Invoice", "Session", "Header", "Queue", "Token", "Route", "Ledger");
const symbol = text`${verb}${noun}`;
const sentence = text`Make ${symbol} report an empty ${noun} instead of throwing`;
const code = fc
  .array(text`export const ${symbol} = (limit = ${count}) => items.slice(0, limit);`, { minLength: 2, maxLength: 30 })
  .map((lines) => lines.join("\n"));

function files({ cwd, home }: Workspace): Arbitrary<string> {
  return weighted(
    [60, source],
    [25, source.map((path) => `${cwd}/${path}`)],
    [12, fc.constantFrom(...OTHER_FILES)],
    [2, fc.constant(`${home}/notes/todo.md`)],
    [1, fc.constant(".env")],
  );
}

function commands(workspace: Workspace): Arbitrary<Call> {
  const file = files(workspace);
  const inspect = fc.oneof(
    text`cat ${file}`,
    text`sed -n '${count},+${count}p' ${file}`,
    text`head -n ${count} ${file}`,
    text`wc -l ${file} ${file}`,
    text`ls -la ${folder}`,
    text`ls ${folder}/*.ts`,
    text`rg -n "${symbol}|${symbol}" ${folder}`,
    text`grep -rn '${symbol}' ${folder} --include='*.ts'`,
    text`find ${folder} -type f -name '*.ts' -not -path '*/node_modules/*'`,
    text`git log --oneline -${count}`,
    text`git diff HEAD -- ${source}`,
    text`git status --short ${folder}`,
  );
  const check = fc.oneof(
    text`npm test -- ${source}`,
    text`npx vitest run ${folder} -t "${symbol}"`,
    text`npx eslint --max-warnings ${count} ${folder}`,
    text`CI=1 timeout ${count} npm run build`,
    text`go test ./${folder}/... -run Test${noun} -count=1`,
    text`python3 -m pytest -q -k ${symbol}`,
  );
  const change = fc.oneof(
    text`git add ${source} ${source}`,
    text`git commit -m "${sentence}"`,
    text`git push origin fix/${symbol}`,
    text`mkdir -p ${folder}/${verb}`,
    text`mv ${source} ${folder}/${symbol}.ts`,
    text`rm -rf ${folder}/generated`,
    text`sed -i 's/${symbol}/${symbol}/g' ${file}`,
    text`echo "${sentence}" >> docs/design.md`,
  );
  const filter = fc.oneof(text`head -${count}`, text`tail -n ${count}`, text`grep -v ${noun}`, text`sort | uniq -c`);
  const plain = weighted([6, inspect], [2, check], [2, change]);
  const pipeline = fc.oneof(text`${inspect} | ${filter}`, text`${check} 2>&1 | ${filter} | ${filter}`);
  const list = fc.oneof(
    text`cd ${fc.constant(workspace.cwd)} && ${fc.oneof(plain, pipeline)}`,
    text`${change} && ${check} && ${inspect}`,
    text`${inspect} 2>/dev/null || echo "no ${noun}"`,
    text`${inspect}; echo ---; ${pipeline}`,
  );
  const nested = fc.oneof(
    text`cat > ${folder}/${symbol}.ts <<'EOF'\n${code}\nEOF`,
    text`git commit -m "$(cat <<'EOF'\n${sentence}\n\n${sentence}.\nEOF\n)"`,
    text`wc -l $(git ls-files ${folder}) | ${filter}`,
    text`for f in ${folder}/*.ts; do echo "== $f"; grep -c ${symbol} "$f"; done`,
    text`if [ -f ${file} ]; then ${plain}; else echo missing; fi`,
    text`(cd ${folder} && ${check})`,
    text`git ls-files ${folder} | while read -r f; do head -${count} "$f"; done`,
  );
  const wrapped = fc.oneof(text`git ls-files ${folder} | xargs grep -l ${symbol}`, text`bash -c 'ls ${folder}'`);
  return weighted([48, plain], [22, pipeline], [20, list], [8, nested], [2, wrapped]).map(bash);
}

/** The first two hold only substitutions. The loops need tree-sitter. */
function nestedCommands(workspace: Workspace): Arbitrary<Call>[] {
  const file = files(workspace);
  const step = fc.oneof(text`grep -c ${symbol} "$f"`, text`head -${count} "$f" | wc -l`, text`npx eslint "$f"`);
  const steps = fc.array(step, { minLength: 1, maxLength: 5 }).map((lines) => lines.join("\n"));
  const heredoc = text`"$(cat <<'EOF'\n${sentence}\n\n${code}\nEOF\n)"`;
  return [
    text`git add ${source} && git commit -m ${heredoc}`,
    text`gh pr create --title "${sentence}" --body ${heredoc}`,
    text`for f in ${source} ${source}; do\ncat > "$f.${verb}" <<EOF\n// $(date)\n${code}\nEOF\ndone`,
    text`for f in ${folder}/*.ts; do\n${steps}\ndone`,
    text`git ls-files ${folder} | while read -r f; do\nif [ -s "$f" ]; then\n${steps}\nfi\ndone`,
    text`for n in $(seq ${count}); do for f in ${file} ${file}; do\n${steps}\ndone; done`,
  ].map((command) => command.map(bash));
}

function fileCalls(workspace: Workspace): Arbitrary<Call> {
  const path = files(workspace);
  const tool = (toolName: string, fields: Record<string, Arbitrary<unknown>>) =>
    fc.record(fields).map((input): Call => ({ toolName, input }));
  return weighted(
    [45, tool("read", { path, offset: count, limit: count })],
    [25, tool("edit", { path, edits: fc.tuple(fc.record({ oldText: symbol, newText: code })) })],
    [8, tool("write", { path: text`${folder}/${symbol}.ts`, content: code })],
    [12, tool("grep", { path: folder, pattern: symbol, limit: count })],
    [5, tool("find", { path: folder, pattern: text`**/${verb}*.ts`, limit: count })],
    [5, tool("ls", { path: folder, limit: count })],
  );
}

function sample(calls: Arbitrary<Call>, seed: number): Call[] {
  return fc.sample(calls, { seed, numRuns: CALLS, unbiased: true });
}

/** No call of the warm-up is among those measured. */
function workload(name: string, generator: Arbitrary<Call>, calls = sample(generator, SEEDS.measured)): Workload {
  const measured = new Set(calls.map((call) => JSON.stringify(call)));
  const unseen = generator.filter((call) => !measured.has(JSON.stringify(call)));
  return { name, calls, warmup: sample(unseen, SEEDS.warmup) };
}

function readCorpus(file: string, { cwd, home }: Workspace): Call[] {
  const entry = z.object({ command: z.string() });
  const lines = readFileSync(file, "utf8").split("\n");
  const calls = lines.flatMap((line, index) => {
    if (line.trim() === "") return [];
    try {
      const { command } = entry.parse(JSON.parse(line));
      return bash(command.replace(/\/workspace\/app|\/home\/user/g, (root) => (root === "/home/user" ? home : cwd)));
    } catch {
      throw new Error(`${file}:${index + 1}: expected a JSON object with a "command" string.`);
    }
  });
  if (calls.length === 0) throw new Error(`${file} holds no commands.`);
  return calls;
}

export function createWorkloads(workspace: Workspace, corpus: string | undefined): Workload[] {
  return [
    corpus === undefined
      ? workload("Generated commands", commands(workspace))
      : workload(`Commands of ${corpus}`, commands(workspace), readCorpus(corpus, workspace)),
    workload("File tools", fileCalls(workspace)),
    workload("Heredocs and loops", fc.oneof(...nestedCommands(workspace))),
  ];
}

export function createLoops(workspace: Workspace): Workload {
  return workload("Loops alone", fc.oneof(...nestedCommands(workspace).slice(2)));
}
