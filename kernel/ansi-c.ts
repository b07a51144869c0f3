// `$'…'` strings.
import { Char, isDigit } from "./characters";
import { put, putExpansion, putQuote } from "./draft";
import { Doubt } from "./layout";
import { at, doubt } from "./memory";
import { limit } from "./source";

const ESCAPES = "abeEfnrtv\\'\"?";
const MEANINGS = "\x07\b\x1b\x1b\f\n\r\t\v\\'\"?";
const LOCALE_DEPENDENT = "uUc";
const HEX_ESCAPE = 120;

function positionIn(text: string, unit: i32): i32 {
  for (let index = 0; index < text.length; index++) if (text.charCodeAt(index) === unit) return index;
  return -1;
}

function digitValue(unit: i32): i32 {
  if (isDigit(unit)) return unit - Char.Zero;
  return <u32>((unit | 32) - 97) < 6 ? (unit | 32) - 87 : 16;
}

/** How much an escape takes, and whether it cuts the string short, is then unknown too. */
function leaveUnknown(end: i32): i32 {
  putExpansion(false);
  return end;
}

/** A NUL ends the string, and a high byte is part of some encoding. */
function readNumber(start: i32, digits: i32, radix: i32, end: i32): i32 {
  const last = min(start + digits, end);
  let value = 0;
  let index = start;
  for (; index < last && digitValue(at(index)) < radix; index++) value = value * radix + digitValue(at(index));
  if (value === 0 || value > 127) return leaveUnknown(end);
  put(value);
  return index;
}

function readEscape(start: i32, end: i32): i32 {
  const unit = at(start);
  if (unit === HEX_ESCAPE) return readNumber(start + 1, 2, 16, end);
  if (digitValue(unit) < 8) return readNumber(start, 3, 8, end);
  if (positionIn(LOCALE_DEPENDENT, unit) >= 0) return leaveUnknown(end);
  const known = positionIn(ESCAPES, unit);
  if (known >= 0) {
    put(MEANINGS.charCodeAt(known));
  } else {
    put(Char.Backslash);
    put(unit);
  }
  return start + 1;
}

/** Reads from just past the opening quote to just past the closing one. */
export function readAnsiC(start: i32): i32 {
  let end = start;
  while (end < limit && at(end) !== Char.Quote) end += at(end) === Char.Backslash ? 2 : 1;
  putQuote();
  if (end >= limit) {
    doubt(Doubt.Syntax);
    return limit;
  }
  for (let index = start; index < end; ) {
    if (at(index) === Char.Backslash) index = readEscape(index + 1, end);
    else put(at(index++));
  }
  return end + 1;
}
