// Scores the session in the background. A recent low score lets a review be skipped; nothing here ever denies.
import type { Settings } from "../../policy/config/schema.ts";
import { ask, type Models, textOf, userMessage, withinDeadline } from "./models.ts";
import { CLASSIFIER_PROMPT, conversationSection } from "./prompts.ts";
import { renderTranscript } from "./transcript.ts";
import { readsAsLowRisk } from "./verdict.ts";

export class Classifier {
  state: "unscored" | "low" | "risky" | "failure" = "unscored";
  readonly #stop = new AbortController();
  #calls = 0;
  /** How many calls had been made when the scored conversation was taken. */
  #scoredAt = 0;
  #isScoring = false;

  countCall(): void {
    this.#calls++;
  }

  clears({ enabled, maxLag }: Settings["classifier"]): boolean {
    return enabled && this.state === "low" && this.#calls - this.#scoredAt <= maxLag;
  }

  stop(): void {
    this.#stop.abort();
  }

  /** Never rejects. `latest` is a result that the conversation does not hold yet. */
  async score(models: Models, { classifier, reviewer }: Settings, latest: string): Promise<void> {
    const model = classifier.model ?? reviewer.model;
    if (this.#isScoring || model === null) return;
    this.#isScoring = true;
    const takenAt = this.#calls;
    try {
      const transcript = renderTranscript(
        [...models.conversation(), { from: "tool-output", text: latest }],
        reviewer.transcriptBudgetChars,
      );
      const messages = [userMessage(conversationSection(transcript))];
      const choice = { model, reasoningEffort: classifier.reasoningEffort };
      const reply = await withinDeadline(classifier.timeoutMs, this.#stop.signal, (signal) =>
        ask(models, choice, { systemPrompt: CLASSIFIER_PROMPT, messages }, signal),
      );
      const isLow = readsAsLowRisk(textOf(reply));
      this.state = isLow === undefined ? "failure" : isLow ? "low" : "risky";
    } catch {
      this.state = "failure";
    }
    this.#scoredAt = takenAt;
    this.#isScoring = false;
  }
}
