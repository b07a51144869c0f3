// Characters by name and by class, and scans that test eight at a time.
import { Mark } from "./layout";
import { addressOf } from "./memory";

export enum Char {
  None = -1,
  StartOfHeading = 1,
  Tab = 9,
  Newline = 10,
  Space = 32,
  Bang = 33,
  DoubleQuote = 34,
  Hash = 35,
  Dollar = 36,
  Ampersand = 38,
  Quote = 39,
  OpenParen = 40,
  CloseParen = 41,
  Star = 42,
  Plus = 43,
  Comma = 44,
  Dash = 45,
  Dot = 46,
  Slash = 47,
  Zero = 48,
  Colon = 58,
  Semicolon = 59,
  Less = 60,
  Equals = 61,
  Greater = 62,
  Question = 63,
  At = 64,
  OpenBracket = 91,
  Backslash = 92,
  CloseBracket = 93,
  Underscore = 95,
  Backtick = 96,
  OpenBrace = 123,
  Bar = 124,
  CloseBrace = 125,
  Tilde = 126,
  Delete = 127,
}

export enum Class {
  /** Ends a word. */
  Delimiter = 1,
  /** Makes a word more than its own text. */
  Special = 2,
  Arithmetic = 4,
  /** `$?` and its kin. */
  Parameter = 8,
  /** Starts the operator in `${name…}`. */
  Modifier = 16,
}

const classes = memory.data(128);

function classify(members: string, flag: Class): void {
  for (let index = 0; index < members.length; index++) {
    const entry = classes + <usize>members.charCodeAt(index);
    store<u8>(entry, load<u8>(entry) | <u8>flag);
  }
}

classify(" \t\n|&;()<>", Class.Delimiter);
classify("\\'\"$`*?[{~", Class.Special);
classify("0123456789 \t\n+-*/%()<>=!&|^~?:,", Class.Arithmetic);
classify("0123456789?$#!@*-", Class.Parameter);
classify(":-+=?#%/^,", Class.Modifier);

export function is(unit: i32, wanted: i32): bool {
  return <u32>unit < 128 && (<i32>load<u8>(classes + <usize>unit) & wanted) !== 0;
}

export function isDigit(unit: i32): bool {
  return <u32>(unit - Char.Zero) < 10;
}

export function isLetter(unit: i32): bool {
  return <u32>((unit | 32) - 97) < 26;
}

export function startsName(unit: i32): bool {
  return isLetter(unit) || unit === Char.Underscore;
}

export function continuesName(unit: i32): bool {
  return startsName(unit) || isDigit(unit);
}

function equalTo(units: v128, unit: i32): v128 {
  return i16x8.eq(units, i16x8.splat(<i16>unit));
}

/** The first of up to four characters in a range, or `end`. */
export function findAny(start: i32, end: i32, a: i32, b: i32, c: i32, d: i32): i32 {
  for (let index = start; index < end; index += 8) {
    const units = v128.load(addressOf(index));
    const either = v128.or(equalTo(units, a), equalTo(units, b));
    const hits = i16x8.bitmask(v128.or(either, v128.or(equalTo(units, c), equalTo(units, d))));
    if (hits !== 0) return min(index + ctz(hits), end);
  }
  return end;
}

export function find(start: i32, end: i32, unit: i32): i32 {
  return findAny(start, end, unit, unit, unit, unit);
}

/** Whether a range holds a NUL, which no shell can be given, or one of the kernel's own marks. */
export function holdsReserved(start: i32, end: i32): bool {
  const firstMark = i16x8.splat(<i16>Mark.Split);
  const markRange = i16x8.splat(<i16>(Mark.Last - Mark.Split));
  for (let index = start; index < end; index += 8) {
    const units = v128.load(addressOf(index));
    const hits = i16x8.bitmask(v128.or(equalTo(units, 0), i16x8.le_u(i16x8.sub(units, firstMark), markRange)));
    if (hits !== 0) return index + ctz(hits) < end;
  }
  return false;
}
