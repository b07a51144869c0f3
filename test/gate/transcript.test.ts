import { expect, test } from "vitest";
import { renderTranscript } from "../../bindings/gate/review/transcript.ts";

const BUDGET = 24_000;
const wishes = Array.from({ length: 200 }, (_, index) => ({ from: "user", text: `Wish ${index}. ${"x".repeat(300)}` }));

test("a day of the user's messages leaves room for what just happened", () => {
  const transcript = renderTranscript([...wishes, { from: "tool-output", text: "Denied: git push" }], BUDGET);
  expect(transcript).toMatch(/Wish 199\..*\n.*Denied: git push"\}$/);
  expect(transcript.length).toBeLessThanOrEqual(BUDGET);
});

test("room that nothing else needs goes back to the user's words", () => {
  expect(renderTranscript(wishes, BUDGET).length).toBeGreaterThan(BUDGET - 100);
});
