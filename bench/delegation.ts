// `npm run bench:delegation`: how much later a child is ready than a bare `pi` with the same arguments.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { argumentsFor } from "../bindings/delegation/plan.ts";
import { globalConfigPath } from "../bindings/scope/locations.ts";
import { PI_CLI, ROOT } from "../test/support/setup.mjs";
import { columns, median } from "./report.ts";
import { createWorkspace, inTemporaryFolder, type Workspace, writeFile } from "./workspace.ts";

const ROUNDS = 20;
const MODEL = { provider: "unused", id: "model" };

function startPi({ cwd, env }: Workspace, args: readonly string[]) {
  const child = spawn(process.execPath, [PI_CLI, ...args], { cwd, env, stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    /** Returns what Pi printed up to its response. */
    async send(command: object): Promise<string> {
      child.stdin.write(`${JSON.stringify(command)}\n`);
      for (let printed = ""; ; ) {
        const { done, value } = await lines.next();
        if (done) throw new Error("Pi ended early.");
        printed += value;
        if (JSON.parse(value).type === "response") return printed;
      }
    },
    async close(): Promise<void> {
      child.stdin.end();
      await once(child, "exit");
    },
  };
}

async function timeBare(workspace: Workspace): Promise<number> {
  const tools = ["read", "grep", "find", "ls"];
  const args = argumentsFor({
    mode: "rpc",
    model: MODEL,
    thinkingLevel: "off",
    tools,
    usesProjectSettings: false,
  });
  const start = performance.now();
  const pi = startPi(workspace, args);
  await pi.send({ type: "get_state" });
  const took = performance.now() - start;
  await pi.close();
  return took;
}

/** From the parent's command to its answer: finding the agent, the plan, the child's policy and the handshake. */
async function timeGated(parent: ReturnType<typeof startPi>): Promise<number> {
  const start = performance.now();
  const printed = await parent.send({ type: "prompt", message: "/shepherd spawn scout" });
  const took = performance.now() - start;
  if (!printed.includes("Started scout-")) throw new Error(`The child did not start: ${printed}`);
  await parent.send({ type: "prompt", message: "/shepherd close scout" });
  return took;
}

function printTimes(bare: readonly number[], gated: readonly number[]): void {
  const row = columns(16, 10);
  const statistics = [(times: readonly number[]) => Math.min(...times), median];
  const cells = (value: (statistic: typeof median) => number) => statistics.map((one) => `${value(one).toFixed(0)} ms`);
  const rows = {
    [`${ROUNDS} starts`]: ["best", "median"],
    "bare pi": cells((of) => of(bare)),
    "Wicket's child": cells((of) => of(gated)),
    added: cells((of) => of(gated) - of(bare)),
  };
  for (const [label, texts] of Object.entries(rows)) console.log(row(label, texts));
}

await inTemporaryFolder(async (root) => {
  const workspace = createWorkspace(root);
  const write = (name: string, content: object) => writeFile(join(workspace.agentDir, name), JSON.stringify(content));
  // No request is made, so nothing need listen there.
  write("models.json", {
    providers: {
      unused: {
        api: "openai-completions",
        baseUrl: "http://127.0.0.1:1",
        apiKey: "unused",
        models: [{ id: MODEL.id }],
      },
    },
  });
  write("settings.json", { defaultProvider: MODEL.provider, defaultModel: MODEL.id, packages: [ROOT] });
  write("pi-shepherd/config.json", {});
  writeFile(globalConfigPath(workspace.agentDir), readFileSync(join(ROOT, "schemas/reference.json"), "utf8"));

  const parent = startPi(workspace, ["--mode", "rpc", "--no-session"]);
  try {
    await parent.send({ type: "get_state" });
    const bare: number[] = [];
    const gated: number[] = [];
    // In turns, so that both meet the same load. The first round fills Node's compile cache.
    for (let round = 0; round <= ROUNDS; round++) {
      bare.push(await timeBare(workspace));
      gated.push(await timeGated(parent));
    }
    printTimes(bare.slice(1), gated.slice(1));
  } finally {
    await parent.close();
  }
});
