// Reads a command's arguments as its program would: gives each a role, and finds the first reason to cancel.
import { Char, continuesName, find, findAny, isDigit } from "./characters";
import { Argument, ArgumentFlag, Cancel, Mark, Option, Outcome, Role, Syntax } from "./layout";
import { addressOf, at, field, lane, sameText, setField, setLane } from "./memory";
import { findProfile, nameAt, Profile } from "./profile-tables";

/** Stands in for an operand's role until every option has been read. */
const OPERAND = -1;

let address: usize = 0;
let count: i32 = 0;
let current: i32 = 0;
let operands: i32 = 0;
let firstRoleFilled = false;
/** The last argument that ended in an undeclared option, which may take the next word as its value. */
let undeclaredAt: i32 = 0;
/** Such an option came before `--` or before one with a value, so what looks like data may be an option after all. */
let mayBeShifted = false;

function profile(): Profile {
  return changetype<Profile>(address);
}

function cancel(cause: Cancel, start: i32, end: i32): void {
  if (lane(Outcome.Cancel) !== Cancel.None) return;
  setLane(Outcome.Cancel, cause);
  setLane(Outcome.CancelArgument, current);
  setLane(Outcome.CancelStart, start - field(current, Argument.Start));
  setLane(Outcome.CancelEnd, end - field(current, Argument.Start));
}

function cancelArgument(cause: Cancel): void {
  cancel(cause, field(current, Argument.Start), field(current, Argument.End));
}

function has(flags: i32): bool {
  return (field(current, Argument.Flags) & flags) !== 0;
}

/** The host cannot know the order of a glob's results, so any of them may land where a file is expected. */
function assign(role: i32, valueStart: i32): void {
  const movable = has(ArgumentFlag.Splits | ArgumentFlag.Globbed) && profile().syntax !== Syntax.Inert;
  if (movable && (role === Role.Script || has(ArgumentFlag.Splits))) cancelArgument(Cancel.DynamicArgument);
  setField(current, Argument.Role, movable && role !== Role.Revision ? Role.Path : role);
  setField(current, Argument.ValueStart, valueStart - field(current, Argument.Start));
}

function looksLikePath(start: i32, end: i32): bool {
  if (start === end) return false;
  if (at(start) === Char.Dot || at(start) === Char.Tilde) return true;
  return findAny(start, end, Char.Slash, Char.Backslash, Mark.Hole, Mark.Hole) < end;
}

/** Whether the argument is an option, or could become one if its variables were empty. */
function mayBeOption(): bool {
  const end = field(current, Argument.End);
  const start = field(current, Argument.Start);
  let first = start;
  while (first < end && at(first) === Mark.Hole) first++;
  if (first > start && has(ArgumentFlag.Computed)) return true;
  return first < end && at(first) === Char.Dash && end - start > 1;
}

function takeNextArgument(role: i32): void {
  if (current + 1 === count) return;
  if (undeclaredAt === current - 1) mayBeShifted = true;
  current++;
  if (has(ArgumentFlag.Globbed) && mayBeOption()) cancelArgument(Cancel.DynamicArgument);
  // Were the profile wrong about the option before it, this word would be an option itself.
  if (namesUnsafe()) cancelArgument(Cancel.UnsafeOption);
  if (mayBeShifted) checkAsOption();
  const isFileOnBsd = role === Role.Text && operands > 0 && profile().syntax === Syntax.Getopt;
  assign(isFileOnBsd ? Role.Path : role, field(current, Argument.Start));
}

/** Applies an option's entry. `value` is where its attached value starts, or -1. */
function apply(entry: i32, nameStart: i32, nameEnd: i32, value: i32): void {
  if (entry & Option.Unsafe) cancel(Cancel.UnsafeOption, nameStart, nameEnd);
  else if (profile().allowList && (entry & Option.Safe) === 0) cancel(Cancel.OptionNotAllowed, nameStart, nameEnd);
  setLane(Outcome.Traits, lane(Outcome.Traits) | (entry >>> Option.TraitShift));
  if (entry & Option.FillsFirst) firstRoleFilled = true;

  const role = entry & Option.RoleMask;
  if (value < 0) {
    if (entry === 0 && nameEnd === field(current, Argument.End)) undeclaredAt = current;
    if (entry & Option.Pair) takeNextArgument(Role.Text);
    if (entry & (Option.Value | Option.Pair)) takeNextArgument(role);
  } else if (role !== Role.None) {
    assign(role, value);
  } else {
    const suspect = (entry & Option.Safe) === 0 && looksLikePath(value, field(current, Argument.End));
    if (suspect) cancel(Cancel.OptionPathValue, nameStart, nameEnd);
    assign(Role.Mention, value);
  }
}

enum Relation {
  Same,
  /** The word goes on past a name that also stands for longer options. */
  Extends,
  Abbreviates,
}

/** The merged entries of the names that relate to the word in this way. */
function entryOf(names: usize, start: i32, end: i32, relation: Relation): i32 {
  const length = end - start;
  let entry = 0;
  for (let next = names; next !== 0; next = nameAt(next).next) {
    const name = nameAt(next);
    let fits = name.length === length;
    if (relation === Relation.Extends) fits = name.length <= length && (name.entry & Option.Prefix) !== 0;
    else if (relation === Relation.Abbreviates) fits = name.length > length;
    if (fits && sameText(addressOf(start), name.text, min(length, name.length))) entry |= name.entry;
  }
  return entry;
}

function namesUnsafe(): bool {
  const start = field(current, Argument.Start);
  return entryOf(profile().unsafeNames, start, field(current, Argument.End), Relation.Extends) !== 0;
}

/** Cancels if the argument would be unsafe as an option. */
function checkAsOption(): void {
  if (!mayBeOption()) return;
  const start = field(current, Argument.Start);
  const end = field(current, Argument.End);
  const nameEnd = find(start, end, Char.Equals);
  if (has(ArgumentFlag.Globbed) || find(start, nameEnd, Mark.Hole) < nameEnd) cancelArgument(Cancel.DynamicArgument);
  let entry = namesUnsafe() ? Option.Unsafe : 0;
  if (at(start + 1) !== Char.Dash) {
    for (let index = start + 1; index < end; index++) entry |= letterEntry(at(index));
  } else if (nameEnd > start + 2) {
    entry |= entryOf(profile().unsafeNames, start, nameEnd, Relation.Abbreviates);
  }
  if (entry & Option.Unsafe) cancelArgument(Cancel.UnsafeOption);
}

function letterEntry(unit: i32): i32 {
  return unit < 128 ? load<i32>(profile().letters + <usize>(unit << 2)) : 0;
}

/** The entry for a long option that is not declared under this very name. */
function inexactEntry(start: i32, end: i32, hasValue: bool): i32 {
  if (entryOf(profile().unsafeNames, start, end, Relation.Abbreviates) !== 0) return Option.Unsafe;
  const extended = entryOf(profile().names, start, end, Relation.Extends);
  if (extended !== 0) return extended & (Option.Safe | Option.RoleMask);
  // It may be an abbreviation, or an option of its own: either reading could hide a file or a search's output.
  const meant = entryOf(profile().names, start, end, Relation.Abbreviates);
  const matters =
    meant >>> Option.TraitShift !== 0 || (meant & Option.FillsFirst) !== 0 || (meant & Option.RoleMask) > Role.Text;
  if (matters || (!hasValue && meant & (Option.Value | Option.Pair))) cancel(Cancel.OptionNotAllowed, start, end);
  return 0;
}

function readLetters(start: i32, end: i32): void {
  for (let index = start + 1; index < end; index++) {
    const unit = at(index);
    const entry = letterEntry(unit);
    if (unit === Mark.Hole || (entry & Option.Value && index + 1 < end && at(index + 1) === Mark.Hole)) {
      cancelArgument(Cancel.DynamicArgument);
    }
    if (entry === 0 && !continuesName(unit) && index > start + 1) {
      // No program has such an option, so this is the value of one that the profile does not know.
      const value = unit === Char.Equals ? index + 1 : index;
      if (looksLikePath(value, end)) cancel(Cancel.OptionPathValue, index - 1, index);
      else if (profile().allowList) cancel(Cancel.OptionNotAllowed, index, index + 1);
    }
    if (entry === 0 && isDigit(unit) && index > start + 1) continue;
    const attached = (entry & (Option.Value | Option.Attached)) !== 0 && index + 1 < end;
    // Some programs drop the `=` of `-f=name`, so it is the name that must be judged.
    apply(entry, index, index + 1, attached ? (at(index + 1) === Char.Equals ? index + 2 : index + 1) : -1);
    if (attached) return;
  }
}

function readOption(start: i32, end: i32): void {
  const nameEnd = find(start, end, Char.Equals);
  const value = nameEnd < end ? nameEnd + 1 : -1;
  const doubleDash = at(start + 1) === Char.Dash;
  const unsafe = entryOf(profile().unsafeNames, start, end, Relation.Extends);
  const entry = unsafe !== 0 ? unsafe : entryOf(profile().names, start, nameEnd, Relation.Same);
  if (entry === 0 && !doubleDash && profile().syntax !== Syntax.Words) {
    readLetters(start, end);
    return;
  }
  if (find(start, nameEnd, Mark.Hole) < nameEnd) cancelArgument(Cancel.DynamicArgument);
  apply(entry === 0 && doubleDash ? inexactEntry(start, nameEnd, value >= 0) : entry, start, nameEnd, value);
}

function readOptions(): void {
  const syntax = profile().syntax;
  let optionsEnded = syntax === Syntax.Inert;
  for (current = profile().argvLength; current < count; current++) {
    const start = field(current, Argument.Start);
    const end = field(current, Argument.End);
    const isOption = !optionsEnded && mayBeOption();
    const certain = at(start) === Char.Dash && !has(ArgumentFlag.Splits | ArgumentFlag.Globbed);
    if (isOption && certain && end - start === 2 && at(start + 1) === Char.Dash) {
      optionsEnded = syntax !== Syntax.Words;
      if (undeclaredAt === current - 1) mayBeShifted = true;
    } else if (isOption && certain) {
      readOption(start, end);
    } else {
      if (isOption) cancelArgument(Cancel.DynamicArgument);
      if (!optionsEnded && namesUnsafe()) cancelArgument(Cancel.UnsafeOption);
      if (mayBeShifted) checkAsOption();
      setField(current, Argument.Role, OPERAND);
      operands++;
      if (syntax === Syntax.Leading) optionsEnded = true;
    }
  }
}

/** The last role takes all remaining operands. */
function assignOperands(): void {
  const roles = profile().roleCount;
  let slot = firstRoleFilled ? 1 : 0;
  for (current = profile().argvLength; current < count; current++) {
    if (field(current, Argument.Role) !== OPERAND) continue;
    const role = roles === 0 ? Role.Forbidden : <i32>load<u8>(profile().roles + min(slot++, roles - 1));
    if (role === Role.Forbidden) cancelArgument(Cancel.UnexpectedArgument);
    assign(role, field(current, Argument.Start));
    // Tells the host an operand from an option's value.
    setField(current, Argument.ValueStart, OPERAND);
  }
}

/** Checks the arguments against the first profile that fits. Returns its id, or -1, and leaves an `Outcome`. */
export function checkProfile(table: usize, argumentCount: i32): i32 {
  address = findProfile(table, argumentCount);
  if (address === 0) return -1;
  count = argumentCount;
  operands = 0;
  firstRoleFilled = false;
  undeclaredAt = -1;
  mayBeShifted = false;
  setLane(Outcome.Cancel, Cancel.None);
  setLane(Outcome.Traits, 0);
  for (let argument = 0; argument < count; argument++) setField(argument, Argument.Role, Role.None);
  readOptions();
  assignOperands();
  return profile().id;
}
