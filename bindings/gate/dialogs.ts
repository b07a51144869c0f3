// Dialogs open one at a time, in order, whichever agent needs them.

export class Dialogs {
  #last: Promise<unknown> = Promise.resolve();
  #pending = 0;

  get isOpen(): boolean {
    return this.#pending > 0;
  }

  /** Once `signal` is aborted, `open` runs out of turn, and must then show nothing. */
  inTurn<Answer>(signal: AbortSignal, open: () => Promise<Answer>): Promise<Answer> {
    const earlier = this.#last;
    const turn = new Promise<void>((resolve) => {
      const go = () => {
        signal.removeEventListener("abort", go);
        resolve();
      };
      if (signal.aborted) go();
      else signal.addEventListener("abort", go);
      earlier.then(go);
    });
    this.#pending++;
    const answer = turn.then(open).finally(() => this.#pending--);
    this.#last = answer.catch(() => {}).then(() => earlier);
    return answer;
  }
}
