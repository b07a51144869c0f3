// The conversation as a reviewer sees it: one JSON line an entry, so that no text can pose as another speaker's.

/** Only `user` is what a person typed. `agent-task` is a message to this agent that another agent or a program wrote. */
export type Speaker = "user" | "agent-task" | "agent" | "tool-call" | "tool-output" | "attachment";

export interface Entry {
  readonly from: Speaker;
  readonly text: string;
}

const LONGEST_USER_ENTRY = 6000;
const LONGEST_ENTRY = 1500;
const SHORTEST_ENTRY = 40;

function lineFor({ from, text }: Entry, room: number): string | undefined {
  for (
    let length = Math.min(room, from === "user" ? LONGEST_USER_ENTRY : LONGEST_ENTRY);
    length >= SHORTEST_ENTRY;
    length >>= 1
  ) {
    const half = length >> 1;
    const line = JSON.stringify({
      from,
      text: text.length > length ? `${text.slice(0, half)} […] ${text.slice(-half)}` : text,
    });
    if (line.length < room) return line;
  }
  return undefined;
}

/** The user's words come first, since only they can authorise, but a long day's must leave room for what just happened. */
export function renderTranscript(entries: readonly Entry[], budget: number): string {
  const lines = new Map<number, string>();
  let room = budget;
  const fill = (wantsUser: boolean, reserved: number): void => {
    for (let index = entries.length - 1; index >= 0 && room - reserved > SHORTEST_ENTRY; index--) {
      const entry = entries[index] as Entry;
      const line =
        (entry.from === "user") === wantsUser && !lines.has(index) ? lineFor(entry, room - reserved) : undefined;
      if (line === undefined) continue;
      lines.set(index, line);
      room -= line.length + 1;
    }
  };
  fill(true, Math.floor(budget / 3));
  fill(false, 0);
  fill(true, 0);
  return [...lines]
    .sort(([a], [b]) => a - b)
    .map(([, line]) => line)
    .join("\n");
}
