// Quotes, and everything that starts with `$` or a backtick. They nest in each other, so they share a file.
import { readAnsiC } from "./ansi-c";
import { findBalanced, findUnescaped } from "./brackets";
import { Char, Class, continuesName, find, findAny, is, isDigit, startsName } from "./characters";
import { mute, put, putExpansion, putQuote, putRange } from "./draft";
import { Doubt, Kind, Limit, Overflow, Substitution } from "./layout";
import { at, doubt, emit, overflow } from "./memory";
import { hasSpans, limit, nameEnd, pastDigits, pastJoins, peek, setLimit, spanEnd } from "./source";

export enum Quoting {
  None,
  Double,
  /** As in double quotes, but a double quote is an ordinary character. */
  Heredoc,
}

let depth: i32 = 0;

/** Steps past a closing character, which a range that ended too soon does not have. */
function past(closer: i32): i32 {
  if (closer < limit) return closer + 1;
  doubt(Doubt.Syntax);
  return limit;
}

export function readSingleQuoted(start: i32): i32 {
  const closer = find(start, limit, Char.Quote);
  putQuote();
  putRange(start, closer);
  return past(closer);
}

/** Returns the position of the closing quote, or the limit. */
function readQuotedText(start: i32, quoting: Quoting): i32 {
  const closer = quoting === Quoting.Double ? Char.DoubleQuote : Char.Dollar;
  let index = start;
  while (true) {
    const stop = findAny(index, limit, closer, Char.Dollar, Char.Backslash, Char.Backtick);
    putRange(index, stop);
    const unit = peek(stop);
    if (unit === Char.Dollar) {
      index = readDollar(stop, quoting);
    } else if (unit === Char.Backtick) {
      index = readBackticks(stop, quoting);
    } else if (unit === Char.Backslash) {
      const next = peek(stop + 1);
      const escapes = next === closer || next === Char.Dollar || next === Char.Backtick || next === Char.Backslash;
      if (next !== Char.Newline) put(escapes ? next : unit);
      index = escapes || next === Char.Newline ? stop + 2 : stop + 1;
    } else {
      return stop;
    }
  }
}

export function readDoubleQuoted(start: i32): i32 {
  putQuote();
  return past(readQuotedText(start, Quoting.Double));
}

/** Reports the expansions in text that is not a word. */
export function scanText(start: i32, end: i32): void {
  const outer = limit;
  setLimit(end);
  mute(1);
  readQuotedText(start, Quoting.Heredoc);
  mute(-1);
  setLimit(outer);
}

export function readBackticks(start: i32, quoting: Quoting): i32 {
  const closer = findUnescaped(start + 1, Char.Backtick);
  const kind = quoting === Quoting.Double ? Substitution.QuotedBackticks : Substitution.Backticks;
  emit(Kind.Substitution, start + 1, closer, kind);
  putExpansion(quoting === Quoting.None);
  return past(closer);
}

/** Reads `$(…)`, `<(…)` or `>(…)`. Without a span its end is a guess, which holds if the inside is read without doubt. */
export function readParenthesised(start: i32, open: i32): i32 {
  const end = spanEnd(start);
  const known = end > open + 1 && at(end - 1) === Char.CloseParen;
  if (!known) doubt(Doubt.Guess);
  // Where the grammar has failed too, taking too much for a heredoc would hide commands from the rules.
  const closer = known ? end - 1 : findBalanced(open + 1, Char.OpenParen, Char.CloseParen, !hasSpans());
  const outer = limit;
  setLimit(closer);
  if (findBalanced(open + 1, Char.OpenParen, Char.CloseParen) < closer) doubt(Doubt.OldBash);
  setLimit(outer);
  emit(Kind.Substitution, open + 1, closer, Substitution.Parentheses);
  return past(closer);
}

/** bash evaluates a variable's value in arithmetic as an expression, and a subscript there can run commands. */
function isConstant(start: i32, end: i32): bool {
  for (let index = start; index < end; index++) if (!is(at(index), Class.Arithmetic)) return false;
  return true;
}

function scanArithmetic(start: i32, end: i32): void {
  if (isConstant(start, end)) return;
  doubt(Doubt.Reevaluation);
  scanText(start, end);
}

function readDollarParenthesis(start: i32, open: i32): i32 {
  const second = pastJoins(open + 1);
  if (peek(second) === Char.OpenParen) {
    const closer = findBalanced(second + 1, Char.OpenParen, Char.CloseParen);
    if (peek(closer + 1) === Char.CloseParen) {
      scanArithmetic(second + 1, closer);
      return closer + 2;
    }
    doubt(Doubt.Syntax);
  }
  return readParenthesised(start, open);
}

/** Reads the word after the operator in `${name…}`, and returns the position of the closing brace. */
function scanOperand(start: i32, quoting: Quoting): i32 {
  let index = start;
  mute(1);
  while (index < limit && at(index) !== Char.CloseBrace) {
    const unit = at(index);
    if (unit === Char.Dollar) index = readDollar(index, quoting);
    else if (unit === Char.Backtick) index = readBackticks(index, quoting);
    else if (unit === Char.DoubleQuote) index = readDoubleQuoted(index + 1);
    else if (unit === Char.Quote && quoting === Quoting.None) index = readSingleQuoted(index + 1);
    else index += unit === Char.Backslash ? 2 : 1;
    // What these mean here depends on the operator and on the version of bash.
    const quirky = quoting !== Quoting.None && (unit === Char.Quote || unit === Char.Backtick);
    const opensProcess = (unit === Char.Less || unit === Char.Greater) && peek(pastJoins(index)) === Char.OpenParen;
    if (quirky || opensProcess) doubt(Doubt.Expansion);
  }
  mute(-1);
  return min(index, limit);
}

function parameterEnd(start: i32): i32 {
  if (isDigit(peek(start))) return pastDigits(start);
  return is(peek(start), Class.Parameter) ? start + 1 : nameEnd(start, limit);
}

function readBraced(open: i32, quoting: Quoting): i32 {
  const first = peek(open + 1);
  const prefixed = (first === Char.Hash || first === Char.Bang) && peek(open + 2) !== Char.CloseBrace;
  const name = prefixed ? open + 2 : open + 1;
  const nameStop = parameterEnd(name);
  let splits = quoting === Quoting.None || peek(name) === Char.At;
  let index = nameStop;
  if (peek(index) === Char.OpenBracket) {
    const closer = findAny(index, limit, Char.CloseBracket, Char.CloseBrace, Char.CloseBrace, Char.CloseBrace);
    if (closer === index + 2 && at(index + 1) === Char.At) splits = true;
    else scanArithmetic(index + 1, closer);
    index = peek(closer) === Char.CloseBracket ? closer + 1 : closer;
  }

  const operator = peek(index);
  const afterColon = operator === Char.Colon ? peek(index + 1) : operator;
  const understood = operator === Char.CloseBrace || is(operator, Class.Modifier);
  if (nameStop === name || !understood || (prefixed && first === Char.Bang)) doubt(Doubt.Reevaluation);
  const named = startsName(peek(name));
  if (named) emit(Kind.Variable, name, nameStop, afterColon === Char.Equals ? 1 : 0);

  const closer = scanOperand(index, quoting);
  const defaults =
    afterColon === Char.Dash || afterColon === Char.Plus || afterColon === Char.Equals || afterColon === Char.Question;
  if (operator === Char.Colon && !defaults && !isConstant(index, closer)) doubt(Doubt.Reevaluation);
  if (named && !prefixed && closer === nameStop) putExpansion(splits, name, nameStop);
  else putExpansion(splits || find(index, closer, Char.At) < closer);
  return past(closer);
}

function readVariable(name: i32, quoting: Quoting): i32 {
  const end = nameEnd(name, limit);
  const next = peek(pastJoins(end));
  if (continuesName(next)) doubt(Doubt.Expansion);
  emit(Kind.Variable, name, end, 0);
  putExpansion(quoting === Quoting.None, name, end);
  return end;
}

function readAfterDollar(start: i32, quoting: Quoting): i32 {
  const index = pastJoins(start + 1);
  const unit = peek(index);
  const bare = quoting === Quoting.None;
  if (startsName(unit)) return readVariable(index, quoting);
  if (unit === Char.OpenBrace) return readBraced(index, quoting);
  if (bare && unit === Char.Quote) return readAnsiC(index + 1);
  if (bare && unit === Char.DoubleQuote) return readDoubleQuoted(index + 1);

  let end = index + 1;
  if (unit === Char.OpenParen) {
    end = readDollarParenthesis(start, index);
  } else if (unit === Char.OpenBracket) {
    const closer = findBalanced(index + 1, Char.OpenBracket, Char.CloseBracket);
    scanArithmetic(index + 1, closer);
    end = past(closer);
  } else if (!is(unit, Class.Parameter)) {
    put(Char.Dollar);
    return index;
  }
  putExpansion(bare || unit === Char.At);
  return end;
}

export function readDollar(start: i32, quoting: Quoting): i32 {
  if (depth === Limit.Nesting) {
    overflow(Overflow.Nesting);
    return limit;
  }
  depth++;
  const end = readAfterDollar(start, quoting);
  depth--;
  return end;
}
