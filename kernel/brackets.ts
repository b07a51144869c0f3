// Finds a closing character without reading the words on the way.
import { Char, Class, continuesName, find, findAny, is } from "./characters";
import { addressOf, at, sameText } from "./memory";
import { limit, pastBlanks, peek } from "./source";

export function findUnescaped(start: i32, closer: i32): i32 {
  let index = findAny(start, limit, closer, Char.Backslash, closer, closer);
  while (peek(index) === Char.Backslash) index = findAny(index + 2, limit, closer, Char.Backslash, closer, closer);
  return index;
}

/** The end of the first line after `from` that holds only the name after this `<<`, or else the limit. */
function guessBodyEnd(operator: i32, from: i32): i32 {
  let name = pastBlanks(peek(operator + 2) === Char.Dash ? operator + 3 : operator + 2);
  if (!continuesName(peek(name))) name++;
  let length = 0;
  while (name + length < limit && !is(at(name + length), Class.Delimiter | Class.Special)) length++;
  for (let end = from; end < limit; ) {
    let line = end + 1;
    while (peek(line) === Char.Tab) line++;
    end = find(line, limit, Char.Newline);
    if (end - line === length && sameText(addressOf(line), addressOf(name), length)) return end;
  }
  return limit;
}

/** Counts brackets and knows quotes, but no comments or `case` patterns. It knows the usual heredoc, if asked to. */
export function findBalanced(start: i32, opener: i32, closer: i32, skipsHeredocs: bool = false): i32 {
  let open = 1;
  let heredoc = 0;
  for (let index = start; index < limit; index++) {
    const unit = at(index);
    if (unit === Char.Backslash) index++;
    else if (unit === Char.Quote) index = find(index + 1, limit, unit);
    else if (unit === Char.DoubleQuote || unit === Char.Backtick) index = findUnescaped(index + 1, unit);
    else if (unit === opener) open++;
    else if (unit === closer && --open === 0) return index;
    else if (skipsHeredocs && unit === Char.Less && peek(index + 1) === unit) {
      if (peek(index + 2) !== unit) heredoc = index;
      index++;
    } else if (unit === Char.Newline && heredoc > 0) {
      index = guessBodyEnd(heredoc, index);
      heredoc = 0;
    }
  }
  return limit;
}
