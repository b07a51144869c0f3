// An extension that plays a model which makes two calls, and reports when the first was decided and the memory in use.
import { fauxAssistantMessage, fauxProvider, fauxToolCall } from "@earendil-works/pi-ai";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export interface Probe {
  /** Since the process started. */
  firstDecisionMs: number;
  peakMegabytes: number;
}

const SETTLING_MS = 300;

export default function probe(pi: ExtensionAPI): void {
  const model = fauxProvider({ provider: "probe", models: [{ id: "model" }] });
  // Both are denied by every gate, and harmless without one. The second needs tree-sitter.
  const calls = [
    fauxToolCall("read", { path: ".env" }),
    fauxToolCall("bash", { command: "for n in 1; do cat .env; done" }),
  ];
  model.setResponses([
    ...calls.map((call) => fauxAssistantMessage(call, { stopReason: "toolUse" })),
    fauxAssistantMessage("Done."),
  ]);
  pi.registerProvider(model.provider);

  let firstDecisionMs: number | undefined;
  pi.on("tool_execution_end", () => {
    firstDecisionMs ??= performance.now();
  });
  pi.on("agent_end", async () => {
    // Background compilation counts too.
    await new Promise((resolve) => setTimeout(resolve, SETTLING_MS));
    console.error(`probe ${JSON.stringify({ firstDecisionMs, peakMegabytes: process.resourceUsage().maxRSS / 1024 })}`);
  });
}
