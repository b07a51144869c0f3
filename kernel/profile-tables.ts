// Read-only profiles and their options, compiled into lists. Names are taken from the input as they are added.
import { Char } from "./characters";
import { Argument, Option, Syntax } from "./layout";
import { addressOf, allocate, at, field, sameText } from "./memory";

const BUCKETS = 64;

export class Name {
  next: usize;
  text: usize;
  length: i32;
  entry: i32;
}

export class Profile {
  next: usize;
  id: i32;
  /** The words that a command starts with, last first. */
  argv: usize;
  argvLength: i32;
  syntax: Syntax;
  allowList: bool;
  roles: usize;
  roleCount: i32;
  /** The entry of each one-letter option, by its ASCII code. */
  letters: usize;
  names: usize;
  unsafeNames: usize;
}

export function nameAt(address: usize): Name {
  return changetype<Name>(address);
}

function newName(start: i32, end: i32, entry: i32, next: usize): usize {
  const name = nameAt(allocate(offsetof<Name>()));
  name.length = end - start;
  name.text = allocate(name.length << 1);
  memory.copy(name.text, addressOf(start), name.length << 1);
  name.entry = entry;
  name.next = next;
  return changetype<usize>(name);
}

/** The bucket for the program, which is the first argument. */
function bucketIn(table: usize): usize {
  let hash = 0;
  for (let index = field(0, Argument.Start); index < field(0, Argument.End); index++) hash = hash * 31 + at(index);
  return table + <usize>((hash & (BUCKETS - 1)) << 2);
}

export function createProfileTable(): usize {
  return allocate(BUCKETS << 2);
}

/** The arguments hold the profile's `argv`, then one for each role, with the role as its flags. */
export function addProfile(table: usize, id: i32, words: i32, roles: i32, syntax: Syntax, allowList: bool): usize {
  const profile = changetype<Profile>(allocate(offsetof<Profile>()));
  profile.id = id;
  profile.syntax = syntax;
  profile.allowList = allowList;
  profile.letters = allocate(128 << 2);
  profile.argvLength = words;
  for (let word = 0; word < words; word++) {
    profile.argv = newName(field(word, Argument.Start), field(word, Argument.End), 0, profile.argv);
  }
  profile.roleCount = roles;
  profile.roles = allocate(roles);
  for (let role = 0; role < roles; role++) store<u8>(profile.roles + role, field(words + role, Argument.Flags));

  let link = bucketIn(table);
  while (load<usize>(link) !== 0) link = load<usize>(link) + offsetof<Profile>("next");
  store<usize>(link, changetype<usize>(profile));
  return changetype<usize>(profile);
}

/** The arguments hold the options' names, with each one's entry as its flags. */
export function addOptions(address: usize, count: i32): void {
  const profile = changetype<Profile>(address);
  for (let option = 0; option < count; option++) {
    const start = field(option, Argument.Start);
    const end = field(option, Argument.End);
    const entry = field(option, Argument.Flags) | Option.Declared;
    const isLetter = end - start === 2 && at(start) === Char.Dash && at(start + 1) < 128;
    if (isLetter && profile.syntax !== Syntax.Words) {
      const slot = profile.letters + <usize>(at(start + 1) << 2);
      store<i32>(slot, load<i32>(slot) | entry);
    } else if (entry & Option.Unsafe) {
      profile.unsafeNames = newName(start, end, entry, profile.unsafeNames);
    } else {
      profile.names = newName(start, end, entry, profile.names);
    }
  }
}

function startsCommand(profile: Profile, count: i32): bool {
  if (profile.argvLength > count) return false;
  let word = profile.argvLength;
  for (let next = profile.argv; next !== 0; next = nameAt(next).next) {
    const start = field(--word, Argument.Start);
    const name = nameAt(next);
    if (field(word, Argument.End) - start !== name.length || field(word, Argument.Flags) !== 0) return false;
    if (!sameText(addressOf(start), name.text, name.length)) return false;
  }
  return true;
}

/** The first profile that the arguments start with, or 0. */
export function findProfile(table: usize, count: i32): usize {
  let next = load<usize>(bucketIn(table));
  while (next !== 0 && !startsCommand(changetype<Profile>(next), count)) next = changetype<Profile>(next).next;
  return next;
}
