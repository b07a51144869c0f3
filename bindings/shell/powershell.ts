// PowerShell is only cut into pieces for the rules to match; what it does is never known.

const QUOTED = /'[^']*'|"(?:[^"`]|`.)*"|`./.source;
const STAGE = new RegExp(`(?:${QUOTED}|>&|[^;|&\\r\\n])+`, "gs");
const WORD = new RegExp(`(?:${QUOTED}|[^\\s,<>])+`, "gs");

export interface Stage {
  readonly text: string;
  /** The words of the stage and of each block or subexpression in it, without quotes. */
  readonly commands: readonly (readonly string[])[];
}

function wordsOf(text: string): string[] {
  return (text.match(WORD) ?? []).map((word) => word.replace(/['"`]/g, ""));
}

/** The statements and pipeline stages of a script. */
export function stagesOf(script: string): Stage[] {
  const texts = (script.match(STAGE) ?? []).map((text) => text.trim()).filter((text) => text !== "");
  return texts.map((text) => ({
    text,
    commands: text
      .split(/[{}()]|\s=\s/)
      .map(wordsOf)
      .filter((words) => words.length > 0),
  }));
}
