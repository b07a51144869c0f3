// Times loading stacks and profiles, and compiling a stack against a long history, each at three sizes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Bench } from "tinybench";
import { Kernel } from "../bindings/kernel/kernel.ts";
import { Compilation, type Toolkit } from "../bindings/roles/compile/compiler.ts";
import type { Message } from "../bindings/roles/compile/messages.ts";
import { Registry } from "../bindings/roles/compile/registry.ts";
import { checkRoles, loadRoles } from "../bindings/roles/files/load.ts";
import { createTimeLimit } from "../bindings/roles/files/time-limit.ts";
import { isUsable } from "../bindings/roles/resource.ts";
import { type Stack, stackSchema } from "../bindings/roles/stack/schema.ts";
import { columns, MACHINE } from "./report.ts";
import { writeFile } from "./workspace.ts";

const REVIEWER = JSON.parse(
  readFileSync(new URL("../schemas/roles/prompt-stacks/reviewer.json", import.meta.url), "utf8"),
);

/** The example reviewer, with history options that visit every message, and two rules that read all their text. */
const STACK: Stack = stackSchema.parse({
  ...REVIEWER,
  items: [
    ...REVIEWER.items.slice(0, -1),
    {
      kind: "slot",
      id: "history",
      slot: "chat-history",
      options: { includeLastUserMessage: false, stripAssistantThinking: true, maxChars: 1e9 },
    },
    { kind: "block", id: "ask", role: "user", content: "{{iftools::read::Read first. }}{{trim::{{lastUserMessage}}}}" },
  ],
  regex: {
    rules: [
      { id: "notes", stage: "history", pattern: "<note>.*?</note>", flags: "gs" },
      { id: "tickets", stage: "compiled", pattern: "TICKET-(\\d+)", flags: "g", replace: "#$1" },
    ],
  },
});

function writeRoles(root: string, count: number) {
  const place = { cwd: join(root, `${count}`), globalDir: join(root, `${count}-global`), trusted: true };
  for (let index = 0; index < count / 2; index++) {
    const [id, forge] = [`role-${index}`, index % 2 ? place.globalDir : join(place.cwd, ".pi/forge")];
    const profile = {
      schemaVersion: 1,
      type: "pi-forge.agent-profile",
      id,
      model: { provider: "acme", id: "large" },
      thinkingLevel: "low",
      promptStack: id,
    };
    writeFile(join(forge, `prompt-stacks/${id}.json`), JSON.stringify({ ...STACK, id }, null, 2));
    writeFile(join(forge, `agent-profiles/${id}.json`), JSON.stringify(profile, null, 2));
  }
  return place;
}

function conversationOf(count: number): Message[] {
  const text = (words: string) => ({
    type: "text",
    text: `${"Some ordinary words of a message. ".repeat(12)}${words}`,
  });
  const round = (id: string) => [
    { role: "user", content: [text(`See TICKET-${id}.`)] },
    { role: "assistant", content: [{ type: "thinking" }, { type: "toolCall", id }] },
    { role: "toolResult", toolCallId: id, content: [text(id)] },
    { role: "assistant", content: [text(`<note>${id}</note>`)] },
  ];
  return JSON.parse(JSON.stringify(Array.from({ length: count / 4 }, (_, index) => round(`${index}`)).flat()));
}

function loading(root: string, { registry }: Toolkit, count: number): () => void {
  const place = writeRoles(root, count);
  return () => {
    const catalogs = loadRoles(place, registry.slotNames);
    const usable = catalogs.stacks.all.filter(isUsable).length + catalogs.profiles.all.filter(isUsable).length;
    if (usable !== count || [...checkRoles(catalogs).values()].flat().length > 0)
      throw new Error("The files did not load.");
  };
}

function compiling(toolkit: Toolkit, count: number): () => void {
  const conversation = conversationOf(count);
  const runtime = {
    options: { cwd: "/work", selectedTools: ["read", "bash"] },
    latestUserMessage: "Why?",
    now: new Date(),
  };
  return () => {
    const compilation = new Compilation(STACK, runtime, toolkit);
    compilation.system("Pi's prompt");
    if (compilation.messages(conversation).length !== count || compilation.findings.length > 0)
      throw new Error("The stack did not compile.");
  };
}

function time(
  title: string,
  sizes: readonly number[],
  iterations: number,
  prepare: (size: number) => () => void,
): void {
  const row = (...cells: string[]) => console.log(columns(0, 12)("", cells));
  console.log(`\n${title}`);
  row("count", "first", "median", "best", "median each");
  for (const size of sizes) {
    const work = prepare(size);
    const start = performance.now();
    work();
    const first = performance.now() - start;
    const result = new Bench({ iterations, time: 0, warmup: false, throws: true })
      .add(title, work)
      .runSync()[0]?.result;
    if (result?.state !== "completed") throw new Error(`${title} did not finish.`);
    const { p50, min } = result.latency;
    row(`${size}`, ...[first, p50, min].map((ms) => `${ms.toFixed(2)} ms`), `${((p50 * 1000) / size).toFixed(2)} µs`);
  }
}

const wasm = new WebAssembly.Module(readFileSync(new URL("../dist/kernel.wasm", import.meta.url)));
const kernel = await Kernel.instantiate(wasm);
const toolkit = { kernel, registry: new Registry(), timeLimit: createTimeLimit() };
const root = process.argv[2] as string;

console.log(`Node ${process.versions.node}, ${MACHINE}`);
console.log("Only the first run of each table's first row is cold.");
time("Loading files, half stacks and half profiles", [1000, 2000, 4000], 10, (size) => loading(root, toolkit, size));
time("Compiling against a history of messages", [2000, 4000, 8000], 200, (size) => compiling(toolkit, size));
