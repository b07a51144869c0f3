// One shell word, from the input to its records.
import { expandBraces } from "./braces";
import { Char, Class, find, is } from "./characters";
import { assignmentSign, draftEnd, emitWord, flag, mute, put, putExpansion, putQuote, startDraft } from "./draft";
import {
  Quoting,
  readBackticks,
  readDollar,
  readDoubleQuoted,
  readParenthesised,
  readSingleQuoted,
} from "./expansions";
import { Area, Doubt, Kind, Mark, WordFlag } from "./layout";
import { at, doubt, emit } from "./memory";
import { limit, nameEnd, pastBlanks, pastJoins, peek } from "./source";

export enum Position {
  /** Before the program, where `NAME=value` is an assignment. */
  Prefix,
  Argument,
  /** Where braces and globs do not expand. */
  Text,
}

export function opensProcess(index: i32): bool {
  const unit = peek(index);
  return (unit === Char.Less || unit === Char.Greater) && peek(pastJoins(index + 1)) === Char.OpenParen;
}

export function startsWord(index: i32): bool {
  return index < limit && (!is(at(index), Class.Delimiter) || opensProcess(index));
}

function marked(unit: i32): i32 {
  if (unit === Char.OpenBrace) return Mark.Open;
  if (unit === Char.Comma) return Mark.Comma;
  if (unit === Char.CloseBrace) return Mark.Close;
  return unit === Char.Tilde ? Mark.Tilde : unit;
}

function readEscaped(index: i32): i32 {
  if (index === limit) {
    doubt(Doubt.Syntax);
    return limit;
  }
  if (at(index) !== Char.Newline) {
    putQuote();
    put(at(index));
  }
  return index + 1;
}

function readProcess(wordStart: i32, start: i32): i32 {
  const end = readParenthesised(start, pastJoins(start + 1));
  putExpansion(false);
  if (start === wordStart && !startsWord(end)) flag(WordFlag.Pipe);
  return end;
}

function readParts(start: i32, globs: bool): i32 {
  let index = start;
  let inBracket = false;
  while (startsWord(index)) {
    const unit = at(index);
    if (unit === Char.Backslash) index = readEscaped(index + 1);
    else if (unit === Char.Quote) index = readSingleQuoted(index + 1);
    else if (unit === Char.DoubleQuote) index = readDoubleQuoted(index + 1);
    else if (unit === Char.Dollar) index = readDollar(index, Quoting.None);
    else if (unit === Char.Backtick) index = readBackticks(index, Quoting.None);
    else if (unit === Char.Less || unit === Char.Greater) index = readProcess(start, index);
    else {
      if (unit === Char.OpenBracket) inBracket = true;
      const wild = unit === Char.Star || unit === Char.Question || (inBracket && unit === Char.CloseBracket);
      if (wild && globs) flag(WordFlag.Glob);
      put(marked(unit));
      index++;
    }
  }
  return index;
}

/** Reads the elements of `name=(…)` for their expansions. The array's value is left unknown. */
function readArray(start: i32): i32 {
  let index = pastBlanks(start);
  mute(1);
  while (startsWord(index) || peek(index) === Char.Newline) {
    if (at(index) === Char.OpenBracket) doubt(Doubt.Reevaluation);
    if (at(index) === Char.Hash) index = find(index, limit, Char.Newline);
    else index = pastBlanks(at(index) === Char.Newline ? index + 1 : readParts(index, false));
  }
  mute(-1);
  putExpansion(false);
  if (peek(index) !== Char.CloseParen || startsWord(index + 1)) doubt(Doubt.Syntax);
  return peek(index) === Char.CloseParen ? index + 1 : index;
}

/** Emits the word at `start`, or the words that its braces expand to, and returns its end. */
export function readWord(start: i32, position: Position): i32 {
  let end = start;
  while (end < limit && !is(at(end), Class.Delimiter | Class.Special)) end++;
  if (!startsWord(end) && peek(end) !== Char.OpenParen) {
    const assigns = position === Position.Prefix && assignmentSign(start, end) >= 0;
    emit(Kind.Word, start, end, assigns ? WordFlag.Assignment : 0, start, end);
    return end;
  }

  startDraft();
  end = readParts(start, position !== Position.Text);
  const sign = assignmentSign(Area.Draft, draftEnd);
  if (sign === draftEnd - 1 && peek(end) === Char.OpenParen) end = readArray(end + 1);
  if (position === Position.Prefix) {
    if (sign >= 0) flag(WordFlag.Assignment);
    const afterName = nameEnd(Area.Draft, draftEnd);
    if (afterName > Area.Draft && afterName < draftEnd && at(afterName) === Char.OpenBracket) doubt(Doubt.Reevaluation);
  }
  const expands = position === Position.Argument || (position === Position.Prefix && sign < 0);
  if (!expands || !expandBraces(start, end)) emitWord(start, end, Area.Draft, draftEnd, position !== Position.Text);
  return end;
}
