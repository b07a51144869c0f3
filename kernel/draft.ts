// The word being read, with marks for its quotes and expansions, and how a draft becomes a word record.
import { Char, Class, is } from "./characters";
import { Area, Kind, Mark, Overflow, WordFlag } from "./layout";
import { addressOf, at, emit, overflow, sameText, setAt } from "./memory";
import { nameEnd } from "./source";

export let draftEnd: i32 = Area.Draft;
let draftFlags: i32 = 0;
export let valuesEnd: i32 = Area.Values;
let muted: i32 = 0;

export function startDraft(): void {
  draftEnd = Area.Draft;
  draftFlags = 0;
}

export function dropValuesFrom(index: i32): void {
  valuesEnd = index;
}

/** While muted, text is read for its expansions and kept out of the draft. */
export function mute(change: i32): void {
  muted += change;
}

export function flag(flags: i32): void {
  if (muted === 0) draftFlags |= flags;
}

export function put(unit: i32): void {
  if (muted > 0) return;
  if (draftEnd === Area.Braces) overflow(Overflow.Words);
  else setAt(draftEnd++, unit);
}

export function putRange(start: i32, end: i32): void {
  if (muted > 0) return;
  for (let index = start; index < end; index++) put(at(index));
}

export function putQuote(): void {
  flag(WordFlag.Quoted);
  put(Mark.Quote);
}

/** An empty name stands for a value that the command computes. */
export function putExpansion(splits: bool, nameStart: i32 = 0, nameStop: i32 = 0): void {
  flag(WordFlag.Expands);
  put(splits ? Mark.Split : Mark.Whole);
  putRange(nameStart, nameStop);
  put(Mark.End);
}

/** Where the `=` of `NAME=` or `NAME+=` is, or -1. */
export function assignmentSign(start: i32, end: i32): i32 {
  let index = nameEnd(start, end);
  if (index === start) return -1;
  if (index < end && at(index) === Char.Plus) index++;
  return index < end && at(index) === Char.Equals ? index : -1;
}

function keep(unit: i32): void {
  if (valuesEnd === Area.End) overflow(Overflow.Words);
  else setAt(valuesEnd++, unit);
}

function unmarked(unit: i32): i32 {
  if (unit === Mark.Tilde) return Char.Tilde;
  if (unit === Mark.Open) return Char.OpenBrace;
  if (unit === Mark.Comma) return Char.Comma;
  return unit === Mark.Close ? Char.CloseBrace : unit;
}

function keepExpansion(mark: Mark, name: string): void {
  keep(mark);
  for (let index = 0; index < name.length; index++) keep(name.charCodeAt(index));
  keep(Mark.End);
}

/**
 * Keeps what a `~` and the name after it stand for, and returns where they end. Only a bare `~` is known.
 * Returns -1 if part of the name is quoted or expanded, which leaves the `~` as it is.
 */
function keepTilde(start: i32, end: i32, assigns: bool): i32 {
  let index = start;
  for (; index < end && at(index) !== Char.Slash && at(index) !== Char.Colon; index++) {
    if (at(index) === Mark.Quote || at(index) === Mark.Split) return -1;
  }
  // Outside an assignment, bash may or may not expand what follows the colon.
  if (!assigns && index < end && at(index) === Char.Colon) {
    keepExpansion(Mark.Split, "");
    return end;
  }
  keepExpansion(Mark.Whole, index === start ? "HOME" : "");
  return index;
}

/** At the start of a word, and in an assignment after its sign or a colon. */
function mayExpandTilde(index: i32, from: i32, sign: i32): bool {
  return index === from || (sign >= 0 && (index === sign + 1 || at(index - 1) === Char.Colon));
}

/** Emits the word at `start` to `end` of the input, whose draft is at `from` to `to`. */
export function emitWord(start: i32, end: i32, from: i32, to: i32, mayAssign: bool): void {
  const valueStart = valuesEnd;
  const sign = mayAssign ? assignmentSign(from, to) : -1;
  let flags = draftFlags;
  for (let index = from; index < to; index++) {
    const unit = at(index);
    if (unit === Mark.Quote) continue;
    if (unit === Mark.Tilde && mayExpandTilde(index, from, sign)) {
      const prefixEnd = keepTilde(index + 1, to, sign >= 0);
      if (prefixEnd >= 0) {
        flags |= WordFlag.Expands;
        index = prefixEnd - 1;
        continue;
      }
    }
    if (is(unit, Class.Delimiter | Class.Special)) flags |= WordFlag.NeedsQuotes;
    keep(unmarked(unit));
  }
  const length = valuesEnd - valueStart;
  if (length === 0) flags |= WordFlag.NeedsQuotes;
  if ((flags & WordFlag.Quoted) === 0) flags &= ~WordFlag.NeedsQuotes;

  // The host can slice a value out of its own string faster than it can decode one.
  const inInput = flags & WordFlag.Quoted ? start + 1 : start;
  if (inInput + length <= end && sameText(addressOf(inInput), addressOf(valueStart), length)) {
    valuesEnd = valueStart;
    emit(Kind.Word, start, end, flags, inInput, inInput + length);
  } else {
    emit(Kind.Word, start, end, flags, valueStart, valuesEnd);
  }
}
