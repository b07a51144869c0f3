// PowerShell is only cut into pieces for the rules to match; what it does is never known.
import { LimitError } from "../kernel/kernel.ts";

/** The patterns below need stack in proportion to the text. */
const LONGEST_SCRIPT = 2 ** 20;
const HERE_STRING = /@'\r?\n.*?(?:\n'@|$)|@"\r?\n.*?(?:\n"@|$)/s.source;
const QUOTED = `${HERE_STRING}|${/'[^']*'|"(?:[^"`]|`.)*"|`\r\n|`./.source}`;
const COMMENT = /<#.*?(?:#>|$)|(?<![^\s;|&(){}])#[^\r\n]*/s.source;
const STAGE = new RegExp(`(?:${QUOTED}|${COMMENT}|>&|[^;|&\\r\\n])+`, "gs");
const UNREAD = new RegExp(`\`\\r?\\n|${COMMENT}|(${QUOTED})`, "gs");
const WORD = new RegExp(`(?:${QUOTED}|[^\\s,<>])+`, "gs");
/** A command also starts in a block, in a subexpression, and after an assignment. */
const COMMAND_START = /[{}()]|\s=\s|(?<=\$[\w:]{1,64})\s?\+?=/;

export interface Stage {
  readonly text: string;
  /** The words of the stage and of each block or subexpression in it, without quotes. */
  readonly commands: readonly (readonly string[])[];
}

function wordsOf(text: string): string[] {
  const words = (text.match(WORD) ?? []).map((word) => word.replace(/['"`]/g, ""));
  return words[0] === "." ? words.slice(1) : words;
}

/** The statements and pipeline stages of a script. */
export function stagesOf(script: string): Stage[] {
  if (script.length > LONGEST_SCRIPT) throw new LimitError(`it is longer than ${LONGEST_SCRIPT} characters`);
  // PowerShell reads typographic quotes as straight ones.
  const straight = script.replace(/[\u2018-\u201b]/g, "'").replace(/[\u201c-\u201e]/g, '"');
  const texts = (straight.match(STAGE) ?? []).map((text) => text.trim()).filter((text) => text !== "");
  return texts.map((text) => ({
    text,
    commands: text
      .replace(UNREAD, (_, quoted?: string) => quoted ?? " ")
      .split(COMMAND_START)
      .map(wordsOf)
      .filter((words) => words.length > 0),
  }));
}
