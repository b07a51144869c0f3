// A rehearsal, cut down to what the page shows.
import { textOf } from "../../roles/compile/messages.ts";
import type { Rehearsal } from "../../roles/compile/rehearsal.ts";
import type { Preview } from "../role-protocol.ts";

const MOST_HISTORY_SHOWN = 8;
const LONGEST_HISTORY_TEXT = 1000;

/** What the stack itself writes is shown whole. */
export function previewOf({ compilation, tools, system, messages }: Rehearsal): Preview {
  const unlisted = new Set(messages.filter((message) => !compilation.generated(message)).slice(0, -MOST_HISTORY_SHOWN));
  const listed = messages
    .filter((message) => !unlisted.has(message))
    .map((message) => {
      const [text, isGenerated] = [textOf(message), compilation.generated(message)];
      const isCut = !isGenerated && text.length > LONGEST_HISTORY_TEXT;
      return { role: message.role, text: isCut ? `${text.slice(0, LONGEST_HISTORY_TEXT)}…` : text, isGenerated };
    });
  return { system, tools, messages: listed, unlisted: unlisted.size, findings: compilation.findings };
}
