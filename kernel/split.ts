// Splits text into commands. Compound commands are stepped over by the spans that the host gives;
// whatever looks like one and has no span is doubted, and read on as plain commands so that no rule is missed.
import { resetBraceBudget } from "./braces";
import { Char, find, holdsReserved } from "./characters";
import { dropValuesFrom } from "./draft";
import { scanText } from "./expansions";
import { Area, Doubt, Field, Kind, Mode, Operator, Redirection, WordFlag } from "./layout";
import {
  at,
  doubt,
  dropRecordsFrom,
  emit,
  field,
  hasOverflowed,
  overflowCause,
  recordCount,
  resetRecords,
  spells,
} from "./memory";
import { isDescriptor, openHeredocs, readBodies, readRedirect, resetHeredocs } from "./redirects";
import { limit, pastBlanks, pastDigits, pastJoins, peek, setLimit, spanEnd } from "./source";
import { Position, readWord, startsWord } from "./words";

// biome-ignore format: a list of short words
const KEYWORDS: StaticArray<string> = [
  "if", "then", "elif", "else", "fi", "for", "select", "while", "until", "do", "done",
  "case", "esac", "function", "coproc", "{", "}", "[[", "]]",
];

enum Stage {
  Empty,
  Prefix,
  Arguments,
  /** Just past a compound command, where a keyword needs no `;` before it. */
  Closed,
  ClosedAndRedirected,
}

let stage: Stage = Stage.Empty;
let commandStart: i32 = 0;
let commandEnd: i32 = 0;
let negated = false;
let awaitsCommand = false;
let piped = false;
/** Where the first word after an opening parenthesis starts, or -1. */
let openingWord: i32 = -1;

function valueIs(word: i32, text: string): bool {
  const quoted = (field(word, Field.Detail) & WordFlag.Quoted) !== 0;
  return !quoted && spells(field(word, Field.ValueStart), field(word, Field.ValueEnd), text);
}

function isKeyword(word: i32): bool {
  for (let index = 0; index < KEYWORDS.length; index++) if (valueIs(word, unchecked(KEYWORDS[index]))) return true;
  return false;
}

function extend(start: i32, end: i32, next: Stage): i32 {
  if (stage === Stage.Empty) commandStart = start;
  commandEnd = end;
  stage = next;
  return end;
}

function closeCommand(operator: Operator): void {
  if (stage === Stage.Empty) doubt(Doubt.Syntax);
  else emit(Kind.Command, commandStart, commandEnd, operator, negated ? 1 : 0);
  stage = Stage.Empty;
  negated = false;
  piped = operator === Operator.Pipe;
  awaitsCommand = operator !== Operator.Sequence && operator !== Operator.Background;
}

function readAnyRedirect(start: i32, operator: i32): i32 {
  const next = stage === Stage.Empty ? Stage.Prefix : stage === Stage.Closed ? Stage.ClosedAndRedirected : stage;
  return extend(start, readRedirect(start, operator), next);
}

function compoundEnd(start: i32): i32 {
  const unit = peek(start);
  return unit === Char.Dollar || unit === Char.Less || unit === Char.Greater ? 0 : spanEnd(start);
}

/** For a command's first word. After a pipe it is a program. */
function isTimeKeyword(word: i32): bool {
  return !piped && valueIs(word, "time");
}

/** Where `time` is no keyword, any compound command after it but `[[` is a syntax error. */
function timesCompound(word: i32, end: i32): bool {
  if (!isTimeKeyword(word)) return false;
  const next = pastBlanks(end);
  return compoundEnd(next) > next && at(next) !== Char.OpenBracket;
}

function readCommandWord(start: i32): i32 {
  if (stage >= Stage.Closed) {
    doubt(Doubt.Syntax);
    closeCommand(Operator.Sequence);
  }
  const first = recordCount();
  const end = readWord(start, stage === Stage.Arguments ? Position.Argument : Position.Prefix);
  // A heredoc's body would start in the middle of an array.
  if (openHeredocs > 0 && at(end - 1) === Char.CloseParen && find(start, end, Char.Newline) < end) doubt(Doubt.Syntax);
  if (recordCount() === first) return extend(start, end, Stage.Arguments);
  const word = recordCount() - 1;
  if (peek(end) === Char.Less || peek(end) === Char.Greater) {
    // `{name}>file` assigns a variable.
    if (at(start) === Char.OpenBrace) doubt(Doubt.Reevaluation);
    if (word === first && at(start) !== Char.OpenBrace && isDescriptor(word)) {
      dropRecordsFrom(word);
      return readAnyRedirect(start, end);
    }
  }
  if (stage === Stage.Empty && word === first) {
    const negates = valueIs(word, "!");
    const leads = negates || timesCompound(word, end);
    if (leads || isKeyword(word)) {
      dropRecordsFrom(word);
      if (negates) negated = !negated;
      // While it looks for a substitution's end, bash takes no `time` at its start for a keyword, nor what follows.
      else if (leads && start === openingWord) doubt(Doubt.Syntax);
      if (!leads) doubt(Doubt.Structure);
      awaitsCommand = leads;
      return end;
    }
    if (isTimeKeyword(word)) return extend(start, end, Stage.Prefix);
  }
  return extend(start, end, field(word, Field.Detail) & WordFlag.Assignment ? Stage.Prefix : Stage.Arguments);
}

function readCompound(start: i32, end: i32): i32 {
  emit(Kind.Compound, start, end, 0);
  const touchesWord = at(end - 1) !== Char.CloseParen && startsWord(pastJoins(end));
  if (touchesWord || (openHeredocs > 0 && find(start, end, Char.Newline) < end)) doubt(Doubt.Syntax);
  return extend(start, end, Stage.Closed);
}

function readOperator(start: i32): i32 {
  const unit = at(start);
  const second = pastJoins(start + 1);
  const next = peek(second);
  if (unit === Char.Less || unit === Char.Greater) return readAnyRedirect(start, start);
  if (unit === Char.Ampersand && next === Char.Greater) return readAnyRedirect(start, second);
  if (unit === Char.OpenParen || unit === Char.CloseParen) {
    doubt(Doubt.Structure);
    if (stage !== Stage.Empty) closeCommand(Operator.Sequence);
    return start + 1;
  }
  if (unit === Char.Semicolon) {
    closeCommand(Operator.Sequence);
    return start + 1;
  }
  // `|&` is short for `2>&1 |`.
  if (unit !== next && next === Char.Ampersand && stage !== Stage.Empty)
    emit(Kind.Redirect, start, start, Redirection.Descriptor);
  if (unit === Char.Ampersand) closeCommand(next === unit ? Operator.And : Operator.Background);
  else closeCommand(next === unit ? Operator.Or : Operator.Pipe);
  return next === unit || next === Char.Ampersand ? second + 1 : start + 1;
}

function readToken(start: i32, nested: bool): i32 {
  const unit = at(start);
  if (unit === Char.Newline) {
    if (stage !== Stage.Empty || negated) closeCommand(Operator.Sequence);
    return readBodies(start + 1, nested);
  }
  if (unit === Char.Hash) {
    const end = find(start, limit, Char.Newline);
    // The comment would swallow whatever closes this range.
    if (nested && end === limit) doubt(Doubt.Syntax);
    return end;
  }
  if (stage === Stage.Empty) {
    const end = compoundEnd(start);
    if (end > start) return readCompound(start, end);
  }
  if (stage >= Stage.Closed) {
    const operator = pastDigits(start);
    if (peek(operator) === Char.Less || peek(operator) === Char.Greater) return readAnyRedirect(start, operator);
  }
  return startsWord(start) ? readCommandWord(start) : readOperator(start);
}

function readCommands(start: i32, mode: Mode, nested: bool): void {
  for (let index = pastBlanks(start); index < limit && !hasOverflowed(); ) index = pastBlanks(readToken(index, nested));
  const unterminated = mode === Mode.Clause && stage !== Stage.Empty && stage !== Stage.Closed;
  if (unterminated || openHeredocs > 0 || (stage === Stage.Empty && awaitsCommand)) doubt(Doubt.Syntax);
  if (stage !== Stage.Empty) closeCommand(Operator.Sequence);
}

/** In `[[ ]]` the shell's operators only separate words. */
function readTest(start: i32): void {
  for (let index = pastBlanks(start); index < limit && !hasOverflowed(); ) {
    if (at(index) === Char.Semicolon || at(index) === Char.Hash) doubt(Doubt.Syntax);
    const isWord = startsWord(index);
    index = pastBlanks(isWord ? readWord(index, Position.Text) : index + 1);
    if (isWord && valueIs(recordCount() - 1, "]]")) doubt(Doubt.Syntax);
  }
}

/** Reads a range of the input, which is `length` long. Returns how many records it left, or an `Overflow`. */
export function split(start: i32, end: i32, length: i32, mode: Mode): i32 {
  resetRecords();
  resetHeredocs();
  resetBraceBudget();
  dropValuesFrom(Area.Values);
  setLimit(end);
  stage = Stage.Empty;
  negated = false;
  awaitsCommand = false;
  piped = false;
  openingWord = start > 0 && at(start - 1) === Char.OpenParen ? pastBlanks(start) : -1;
  if (end - start === length && holdsReserved(start, end)) doubt(Doubt.Syntax);

  if (mode === Mode.Test) readTest(start);
  else if (mode === Mode.Text) scanText(start, end);
  else readCommands(start, mode, end < length);
  if (mode === Mode.Test || mode === Mode.Text) emit(Kind.Command, start, end, Operator.Sequence);
  return hasOverflowed() ? overflowCause() : recordCount();
}
