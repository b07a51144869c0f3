// The range of the input being read, and the spans of it that the host's grammar has recognised.
import { Char, continuesName, isDigit, startsName } from "./characters";
import { Address } from "./layout";
import { at } from "./memory";

export let limit: i32 = 0;
let spans: i32 = 0;

export function setLimit(end: i32): void {
  limit = end;
}

/** Negative until the grammar has been asked. */
export function setSpanCount(count: i32): void {
  spans = count;
}

export function hasSpans(): bool {
  return spans >= 0;
}

export function peek(index: i32): i32 {
  return index < limit ? at(index) : Char.None;
}

/** bash removes each backslash-newline before it looks for tokens. */
export function pastJoins(start: i32): i32 {
  let index = start;
  while (peek(index) === Char.Backslash && peek(index + 1) === Char.Newline) index += 2;
  return index;
}

export function pastBlanks(start: i32): i32 {
  let index = pastJoins(start);
  while (peek(index) === Char.Space || peek(index) === Char.Tab) index = pastJoins(index + 1);
  return index;
}

export function pastDigits(start: i32): i32 {
  let index = start;
  while (isDigit(peek(index))) index++;
  return index;
}

/** The end of the variable name at `start`, which is `start` when there is none. */
export function nameEnd(start: i32, end: i32): i32 {
  if (start >= end || !startsName(at(start))) return start;
  let index = start + 1;
  while (index < end && continuesName(at(index))) index++;
  return index;
}

/** The end of the span that starts here, or 0. Spans are sorted by their start. */
export function spanEnd(start: i32): i32 {
  let low = 0;
  let high = spans;
  while (low < high) {
    const middle = (low + high) >> 1;
    const span = <usize>(Address.Spans + (middle << 3));
    if (load<i32>(span) === start) return load<i32>(span, 4) <= limit ? load<i32>(span, 4) : 0;
    if (load<i32>(span) < start) low = middle + 1;
    else high = middle;
  }
  return 0;
}
