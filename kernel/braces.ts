// Brace expansion of the draft. Only well-formed groups are expanded: bash has surprising rules for the rest.
import { Char, find, isDigit, isLetter } from "./characters";
import { draftEnd, dropValuesFrom, emitWord, putExpansion, valuesEnd } from "./draft";
import { Area, Doubt, Limit, Mark } from "./layout";
import { at, doubt, dropRecordsFrom, recordCount, setAt } from "./memory";

const MOST_DIGITS = 9;
const MOST_TEXT = 4096;

let wordsLeft: i32 = 0;
let wordStart: i32 = 0;
let wordEnd: i32 = 0;

export function resetBraceBudget(): void {
  wordsLeft = Limit.BraceWords;
}

/** The next `Comma` or `Close` of the group that `start` is in, or the end of the draft. */
function alternativeEnd(start: i32): i32 {
  let depth = 0;
  for (let index = start; index < draftEnd; index++) {
    const unit = at(index);
    if (unit === Mark.Open || unit === Mark.Sequence) depth++;
    else if (unit === Mark.Close && depth-- === 0) return index;
    else if (unit === Mark.Comma && depth === 0) return index;
  }
  return draftEnd;
}

function groupEnd(start: i32): i32 {
  let index = alternativeEnd(start);
  while (index < draftEnd && at(index) === Mark.Comma) index = alternativeEnd(index + 1);
  return index;
}

function dotsIn(start: i32, end: i32): i32 {
  for (let index = start; index + 1 < end; index++) {
    if (at(index) === Char.Dot && at(index + 1) === Char.Dot) return index;
  }
  return -1;
}

/** A whole number without padding, or -1. */
function numberIn(start: i32, end: i32): i32 {
  if (end === start || end - start > MOST_DIGITS) return -1;
  const isPadded = at(start) === Char.Zero && end - start > 1;
  if (isPadded) return -1;
  let value = 0;
  for (let index = start; index < end; index++) {
    if (!isDigit(at(index))) return -1;
    value = value * 10 + at(index) - Char.Zero;
  }
  return value;
}

/** Between the two cases lie a backslash and a backtick, which bash would go on to interpret. */
function isLetterRange(start: i32, end: i32): bool {
  return end - start === 4 && isLetter(at(start)) && isLetter(at(end - 1)) && ((at(start) ^ at(end - 1)) & 32) === 0;
}

function isSequence(start: i32, end: i32): bool {
  const dots = dotsIn(start, end);
  return isLetterRange(start, end) || (numberIn(start, dots) >= 0 && numberIn(dots + 2, end) >= 0);
}

/** Braces expand before variables are read, so `$HO{ME,}` and `{$,}HOME` name a variable that the draft does not show. */
function joinsVariable(): bool {
  for (let index = <i32>Area.Draft; index + 1 < draftEnd; index++) {
    const next = at(index + 1);
    const beforeBrace = next === Mark.Open || next === Mark.Sequence || next === Mark.Comma || next === Mark.Close;
    if (beforeBrace && (at(index) === Mark.End || at(index) === Char.Dollar)) return true;
  }
  return false;
}

/** Leaves marks on expanding groups alone, and counts them. Returns -1 for a word whose expansion is not certain. */
function markGroups(): i32 {
  let groups = 0;
  let depth = 0;
  for (let index = <i32>Area.Draft; index < draftEnd; index++) {
    const unit = at(index);
    if (unit === Mark.Comma && depth === 0) setAt(index, Char.Comma);
    if (unit === Mark.Close && depth-- === 0) return -1;
    if (unit !== Mark.Open) continue;
    const end = alternativeEnd(index + 1);
    if (end === draftEnd) return -1;
    if (at(end) === Mark.Close && dotsIn(index, end) < 0) {
      if (find(index + 1, end, Mark.Open) < end) return -1;
      setAt(index, Char.OpenBrace);
      setAt(end, Char.CloseBrace);
      continue;
    }
    if (at(end) === Mark.Close) {
      if (!isSequence(index + 1, end)) return -1;
      setAt(index, Mark.Sequence);
    }
    depth++;
    if (++groups > Limit.Nesting) return -1;
  }
  return depth > 0 || (groups > 0 && joinsVariable()) ? -1 : groups;
}

function writeNumber(start: i32, value: i32): i32 {
  const last = value < 10 ? start : writeNumber(start, value / 10);
  setAt(last, Char.Zero + (value % 10));
  return last + 1;
}

function expandSequence(start: i32, written: i32): void {
  const end = groupEnd(start);
  const dots = dotsIn(start, end);
  const letters = isLetterRange(start, end);
  const first = letters ? at(start) : numberIn(start, dots);
  const last = letters ? at(end - 1) : numberIn(dots + 2, end);
  const step = last < first ? -1 : 1;
  for (let value = first; value !== last + step && wordsLeft >= 0; value += step) {
    setAt(written, value);
    expand(end + 1, letters ? written + 1 : writeNumber(written, value));
  }
}

/** Emits each way to finish the word from `start` of the draft, after what is `written` so far. */
function expand(start: i32, written: i32): void {
  let end = written;
  for (let index = start; index < draftEnd; index++) {
    const unit = at(index);
    if (unit === Mark.Sequence) {
      expandSequence(index + 1, end);
      return;
    }
    if (unit === Mark.Open) {
      for (; at(index) !== Mark.Close && wordsLeft >= 0; index = alternativeEnd(index + 1)) expand(index + 1, end);
      return;
    }
    if (unit === Mark.Comma) index = groupEnd(index + 1);
    else if (unit !== Mark.Close) setAt(end++, unit);
  }
  wordsLeft--;
  if (end > Area.Braces) emitWord(wordStart, wordEnd, Area.Braces, end, false);
}

function mayExpand(): bool {
  const open = find(Area.Draft, draftEnd, Mark.Open);
  const comma = find(open, draftEnd, Mark.Comma);
  const dots = dotsIn(open, comma);
  return find(dots < 0 ? comma : dots, draftEnd, Mark.Close) < draftEnd;
}

/** Emits the words that the draft's braces expand to. Returns false if the draft is still to be emitted as one word. */
export function expandBraces(start: i32, end: i32): bool {
  if (!mayExpand()) return false;
  const groups = draftEnd - Area.Draft > MOST_TEXT ? -1 : markGroups();
  if (groups === 0) return false;
  if (groups > 0) {
    const firstRecord = recordCount();
    const firstValue = valuesEnd;
    wordStart = start;
    wordEnd = end;
    expand(Area.Draft, Area.Braces);
    if (wordsLeft >= 0) return true;
    dropRecordsFrom(firstRecord);
    dropValuesFrom(firstValue);
  }
  for (let index = <i32>Area.Draft; index < draftEnd; index++) if (at(index) === Mark.Sequence) setAt(index, Mark.Open);
  doubt(Doubt.Expansion);
  putExpansion(true);
  return false;
}
