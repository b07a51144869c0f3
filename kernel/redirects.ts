// Redirects, and the heredoc bodies that follow the line they are on.
import { Char, find, findAny, isDigit } from "./characters";
import { scanText } from "./expansions";
import { Address, Doubt, Field, Kind, Limit, Overflow, Redirection, WordFlag } from "./layout";
import { at, doubt, emit, field, overflow, recordCount, setField } from "./memory";
import { limit, pastBlanks, pastJoins, peek } from "./source";
import { Position, readWord, startsWord } from "./words";

class Heredoc {
  delimiterStart: i32;
  delimiterEnd: i32;
  expands: bool;
  stripsTabs: bool;
}

export let openHeredocs: i32 = 0;

export function resetHeredocs(): void {
  openHeredocs = 0;
}

function heredocAt(index: i32): Heredoc {
  return changetype<Heredoc>(<usize>(Address.Heredocs + (index << 4)));
}

function openHeredoc(word: i32, stripsTabs: bool): void {
  if (openHeredocs === Limit.Heredocs) {
    overflow(Overflow.Heredocs);
    return;
  }
  const flags = field(word, Field.Detail);
  // A delimiter is never expanded, so its value is not the text that ends the body.
  if (flags & WordFlag.Expands) doubt(Doubt.Syntax);
  const heredoc = heredocAt(openHeredocs++);
  heredoc.delimiterStart = field(word, Field.ValueStart);
  heredoc.delimiterEnd = field(word, Field.ValueEnd);
  heredoc.expands = (flags & WordFlag.Quoted) === 0;
  heredoc.stripsTabs = stripsTabs;
  // bash escapes these two internally, in a delimiter and in the body by different rules.
  const end = heredoc.delimiterEnd;
  if (findAny(heredoc.delimiterStart, end, Char.StartOfHeading, Char.Delete, Char.Delete, Char.Delete) < end) {
    doubt(Doubt.Syntax);
  }
}

/** To bash, digits that overflow an `int` are an ordinary word. */
export function isDescriptor(word: i32): bool {
  if (field(word, Field.Detail) !== 0) return false;
  let value: i64 = 0;
  for (let index = field(word, Field.ValueStart); index < field(word, Field.ValueEnd); index++) {
    value = value * 10 + at(index) - Char.Zero;
    if (!isDigit(at(index)) || value > i32.MAX_VALUE) return false;
  }
  return true;
}

function readTarget(start: i32, from: i32, kind: Redirection, duplicates: bool = false, stripsTabs: bool = false): i32 {
  const target = pastBlanks(from);
  // The `-` of `<&-` is a token by itself, so what touches it is the next word.
  if (duplicates && peek(target) === Char.Dash) {
    emit(Kind.Redirect, start, target, Redirection.Descriptor);
    return target + 1;
  }
  if (!startsWord(target) || at(target) === Char.Hash) {
    doubt(Doubt.Syntax);
    return target;
  }
  const redirect = recordCount();
  emit(Kind.Redirect, start, target, kind);
  const isText = kind === Redirection.Heredoc || kind === Redirection.HereString;
  const end = readWord(target, isText ? Position.Text : Position.Argument);
  const word = recordCount() - 1;
  if (kind === Redirection.Heredoc) openHeredoc(word, stripsTabs);
  const isCopy = duplicates && word === redirect + 1 && isDescriptor(word);
  if (isCopy) setField(redirect, Field.Detail, Redirection.Descriptor);
  // When the word after `>&` turns out to be a file, bash expands it a second time.
  else if (duplicates && field(word, Field.Detail) !== 0) doubt(Doubt.Reevaluation);
  return end;
}

/** Reads a redirect whose operator is at `operator`. It starts earlier when a descriptor or `&` comes first. */
export function readRedirect(start: i32, operator: i32): i32 {
  const second = pastJoins(operator + 1);
  const unit = peek(second);
  if (at(operator) === Char.Greater) {
    const doubled = unit === Char.Greater || unit === Char.Bar || unit === Char.Ampersand;
    // bash has `&>` and `&>>`, but no `&>|` or `&>&`.
    if (doubled && unit !== Char.Greater && at(start) === Char.Ampersand) doubt(Doubt.Syntax);
    return readTarget(start, doubled ? second + 1 : second, Redirection.Write, unit === Char.Ampersand);
  }
  if (unit === Char.Ampersand) return readTarget(start, second + 1, Redirection.Read, true);
  if (unit === Char.Greater) return readTarget(start, second + 1, Redirection.ReadWrite);
  if (unit !== Char.Less) return readTarget(start, second, Redirection.Read);
  const third = pastJoins(second + 1);
  if (peek(third) === Char.Less) return readTarget(start, third + 1, Redirection.HereString);
  const stripsTabs = peek(third) === Char.Dash;
  return readTarget(start, stripsTabs ? third + 1 : third, Redirection.Heredoc, false, stripsTabs);
}

/** In a body that expands, a backslash joins lines before bash looks for the delimiter. */
function lineEnd(start: i32, heredoc: Heredoc): i32 {
  let end = find(start, limit, Char.Newline);
  while (heredoc.expands && end < limit) {
    let backslashes = 0;
    while (end - backslashes > start && at(end - backslashes - 1) === Char.Backslash) backslashes++;
    if ((backslashes & 1) === 0) break;
    end = find(end + 1, limit, Char.Newline);
  }
  return end;
}

function nextInBody(index: i32, heredoc: Heredoc): i32 {
  return heredoc.expands ? pastJoins(index) : index;
}

/** Where the delimiter ends if the line starts with it, or -1. */
function pastDelimiter(start: i32, end: i32, heredoc: Heredoc): i32 {
  let index = nextInBody(start, heredoc);
  while (heredoc.stripsTabs && peek(index) === Char.Tab) index = nextInBody(index + 1, heredoc);
  for (let wanted = heredoc.delimiterStart; wanted < heredoc.delimiterEnd; wanted++) {
    if (index >= end || at(index) !== at(wanted)) return -1;
    index = nextInBody(index + 1, heredoc);
  }
  return index;
}

/** Whether bash joins lines or strips tabs in this part of a body, which it does before it reads what is there. */
function isRewritten(start: i32, end: i32, heredoc: Heredoc): bool {
  for (let index = find(start, end, Char.Newline); index < end; index = find(index + 1, end, Char.Newline)) {
    if (at(index - 1) === Char.Backslash || (heredoc.stripsTabs && at(index + 1) === Char.Tab)) return true;
  }
  return false;
}

function scanBody(start: i32, end: i32, heredoc: Heredoc): void {
  const first = recordCount();
  scanText(start, end);
  for (let record = recordCount() - 1; record >= first; record--) {
    if (field(record, Field.Kind) !== Kind.Substitution) continue;
    if (isRewritten(field(record, Field.Start), field(record, Field.End), heredoc)) doubt(Doubt.Syntax);
  }
}

function readBody(start: i32, heredoc: Heredoc, nested: bool): i32 {
  if (heredoc.stripsTabs && at(heredoc.delimiterStart) === Char.Tab) doubt(Doubt.Syntax);
  let line = start;
  let end = limit;
  for (; line < limit; line = end + 1) {
    end = lineEnd(line, heredoc);
    const rest = pastDelimiter(line, end, heredoc);
    if (rest === end) break;
    // Inside a substitution, bash also takes `EOF)` for the end of both.
    if (nested && rest >= 0 && find(rest, end, Char.CloseParen) < end) doubt(Doubt.Syntax);
  }
  if (line >= limit) doubt(Doubt.Syntax);
  const bodyEnd = min(line, limit);
  if (heredoc.expands) scanBody(start, bodyEnd, heredoc);
  emit(Kind.Body, start, bodyEnd, 0);
  return min(end + 1, limit);
}

/** Reads the body of each open heredoc, from the start of a line. */
export function readBodies(start: i32, nested: bool): i32 {
  let index = start;
  for (let heredoc = 0; heredoc < openHeredocs; heredoc++) index = readBody(index, heredocAt(heredoc), nested);
  openHeredocs = 0;
  return index;
}
