import { expect, test } from "vitest";
import { retained, Transcript } from "../../bindings/delegation/transcript.ts";

test("a transcript keeps its last 512 KiB and 100 calls", () => {
  const transcript = new Transcript();
  for (let index = 0; index < 300; index++)
    transcript.add([
      { from: "tool-call", text: `read ${index}` },
      { from: "tool-output", text: "宽 ".repeat(40_000) },
    ]);
  expect(Buffer.byteLength(transcript.text)).toBeLessThanOrEqual(512 * 1024);
  expect([transcript.isCut, transcript.progress.length, transcript.progress.at(-1)]).toEqual([true, 100, "read 299"]);
});

test("a reply that never ends is bounded, and is the partial report", () => {
  const transcript = new Transcript();
  transcript.add([{ from: "agent", text: "Earlier." }]);
  for (let index = 0; index < 100_000; index++) transcript.stream("more ");
  expect(transcript.lastWords).toMatch(/^more more/);
  expect(transcript.text.length).toBeLessThan(51_000);
});

test("base64 and terminal controls are not kept", () => {
  expect(retained(`a\tb\r\n\x1b[2J ${"QUJD".repeat(200)}`)).toBe("a\tb\n\\u{1b}[2J [800 characters of base64]");
});
